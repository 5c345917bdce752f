package treediff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const unmatched = -1

func (d *differ) compareLists(field string, before, after []*tree.Node) {
	// A job's only container is the same one, whether or not it has a name.
	if strings.HasSuffix(field, "containers") && len(before) == 1 && len(after) == 1 {
		d.compare(field+"[0]", before[0], after[0])
		return
	}
	named := !slices.ContainsFunc(slices.Concat(before, after), func(item *tree.Node) bool { return !item.Get("name").Is(tree.String) })
	identity := Canonical
	if named {
		identity = func(item *tree.Node) string { return item.Get("name").Text }
	}
	source, gone, come := match(before, after, identity)
	if named {
		at := func(item *tree.Node) string { return field + "[" + identity(item) + "]" }
		for _, i := range gone {
			d.add(at(before[i]), before[i].Without("name"), nil)
		}
		for j, i := range source {
			if i == unmatched {
				d.add(at(after[j]), nil, after[j].Without("name"))
			} else {
				d.compare(at(after[j]), before[i], after[j])
			}
		}
	} else if len(gone) == len(come) {
		// As many go as come, so take them for edits.
		for k, j := range come {
			if i := gone[k]; before[i].Is(tree.Map) && after[j].Is(tree.Map) {
				d.compare(field+"["+strconv.Itoa(j)+"]", before[i], after[j])
				source[j] = i
			} else {
				d.add(field+"[]", before[i], after[j])
			}
		}
	} else {
		for _, i := range gone {
			d.add(field+"[]", before[i], nil)
		}
		for _, j := range come {
			d.add(field+"[]", nil, after[j])
		}
	}
	d.compareOrder(field, before, source, named)
}

// match returns the index in before of each item of after, and the indexes that each side has left.
func match(before, after []*tree.Node, identity func(*tree.Node) string) (source, gone, come []int) {
	waiting := map[string][]int{}
	for i, item := range before {
		id := identity(item)
		waiting[id] = append(waiting[id], i)
	}
	for j, item := range after {
		if id := identity(item); len(waiting[id]) > 0 {
			source = append(source, waiting[id][0])
			waiting[id] = waiting[id][1:]
		} else {
			source = append(source, unmatched)
			come = append(come, j)
		}
	}
	for _, left := range waiting {
		gone = append(gone, left...)
	}
	slices.Sort(gone)
	return source, gone, come
}

// compareOrder reports the stretch in which the items that both lists have change places.
func (d *differ) compareOrder(field string, before []*tree.Node, source []int, named bool) {
	now := slices.DeleteFunc(source, func(i int) bool { return i == unmatched })
	was := slices.Sorted(slices.Values(now))
	for len(now) > 0 && now[0] == was[0] {
		now, was = now[1:], was[1:]
	}
	for last := len(now) - 1; last >= 0 && now[last] == was[last]; last-- {
		now, was = now[:last], was[:last]
	}
	items := func(indexes []int) *tree.Node {
		list := tree.NewList("")
		for _, i := range indexes {
			item := before[i]
			if named {
				item = item.Get("name")
			}
			list.Children = append(list.Children, item)
		}
		return list
	}
	if len(now) > 0 {
		d.add(field+" (order)", items(was), items(now))
	}
}
