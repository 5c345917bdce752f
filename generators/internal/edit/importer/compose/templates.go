package compose

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	// A job with more templates than this is hard to piece together.
	mostTemplates = 3
	mostFromOrg   = 2
	// What it costs a reader to look a template up from a job, and to have one more of them, in bytes of CUE.
	costOfExtending = 45
	costOfTemplate  = 60
)

// template holds only values that every one of its heirs has.
type template struct {
	name   string
	fields *tree.Node
	heirs  []*unit
}

func (u *unit) extend(t *template) {
	u.extends = append(u.extends, t)
	u.inherited = job.Inherit(u.inherited, t.fields, u.kind)
}

// extendPresent lets jobs use the templates that their folder can see already, where they have all that those hold.
func extendPresent(units []*unit, present map[string]*tree.Node) {
	type candidate struct {
		*template
		traits []trait
	}
	byKind := map[job.Kind][]candidate{}
	for _, name := range slices.Sorted(maps.Keys(present)) {
		for _, kind := range job.Kinds {
			layer := present[name].Without(string(job.Presubmit), string(job.Postsubmit), string(job.Periodic))
			for _, field := range present[name].Get(string(kind)).Each() {
				layer = overlaid(layer, field)
			}
			if traits := traitsOf(layer, kind); sizeOf(traits) > costOfExtending {
				byKind[kind] = append(byKind[kind], candidate{&template{name: name, fields: present[name]}, traits})
			}
		}
	}
	for _, candidates := range byKind {
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(sizeOf(b.traits), sizeOf(a.traits)) })
	}
	for _, u := range units {
		for len(byKind[u.kind]) > 0 && len(u.extends) < mostFromOrg {
			has := map[string]bool{}
			for _, t := range u.traits() {
				has[t.id] = true
			}
			best := slices.IndexFunc(byKind[u.kind], func(c candidate) bool {
				return !slices.ContainsFunc(c.traits, func(t trait) bool { return !has[t.id] })
			})
			if best < 0 {
				break
			}
			u.extend(byKind[u.kind][best].template)
		}
	}
}

func spansFolders(heirs []*unit) bool {
	const fewest = 3
	dirs := map[string]bool{}
	for _, u := range heirs {
		dirs[u.group.Dir] = true
	}
	return len(dirs) >= fewest
}

// miner finds the sets of traits that many jobs have.
type miner struct {
	units []*unit
	most  int
	// A trait's number is its place in sizes and holders. Holders may have lost it since.
	numbers map[string]int
	sizes   []int
	holders [][]int
	// traits and numbered are by unit, and empty once it has the most templates.
	traits   [][]trait
	numbered [][]int
	// queue is by gain, the highest last. Gains only fall, so the last is worked out again before it is taken.
	queue []proposal
}

// proposal is the best template that has the trait seed.
type proposal struct {
	seed, gain    int
	heirs, shared []int
}

// findTemplates takes the most useful template again and again, until none is worth having. The heirs extend it.
func findTemplates(units []*unit, most int, allowed func(heirs []*unit) bool) (found []*template) {
	m := &miner{units: units, most: most, numbers: map[string]int{}, traits: make([][]trait, len(units)), numbered: make([][]int, len(units))}
	everyone := make([]int, len(units))
	for i := range everyone {
		everyone[i] = i
	}
	m.index(everyone)
	for len(m.queue) > 0 {
		promised := m.queue[len(m.queue)-1]
		m.queue = m.queue[:len(m.queue)-1]
		p := m.propose(promised.seed)
		if p.gain < promised.gain {
			m.enqueue(p)
			continue
		}
		if t := m.templateOf(p); allowed == nil || allowed(t.heirs) {
			found = append(found, t)
			for _, u := range t.heirs {
				u.extend(t)
			}
			m.index(p.heirs)
			m.enqueue(m.propose(p.seed))
		}
	}
	return found
}

// index works out what the units still state themselves.
func (m *miner) index(changed []int) {
	gained := map[int]bool{}
	for _, u := range changed {
		had := m.numbered[u]
		m.traits[u], m.numbered[u] = nil, nil
		if len(m.units[u].extends) >= m.most {
			continue
		}
		m.traits[u] = m.units[u].traits()
		for _, t := range m.traits[u] {
			n, known := m.numbers[t.id]
			if !known {
				n = len(m.sizes)
				m.numbers[t.id], m.sizes, m.holders = n, append(m.sizes, t.size), append(m.holders, nil)
			}
			if m.numbered[u] = append(m.numbered[u], n); !slices.Contains(had, n) {
				m.holders[n] = append(m.holders[n], u)
				gained[n] = true
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(gained)) {
		m.enqueue(m.propose(n))
	}
}

func (m *miner) enqueue(p proposal) {
	if p.gain > 0 {
		at, _ := slices.BinarySearchFunc(m.queue, p, func(a, b proposal) int { return cmp.Compare(a.gain, b.gain) })
		m.queue = slices.Insert(m.queue, at, proposal{seed: p.seed, gain: p.gain})
	}
}

func gain(heirs, size int) int { return heirs*(size-costOfExtending) - size - costOfTemplate }

// propose starts from all that have the seed, and asks for one more trait for as long as the heirs could be enough.
func (m *miner) propose(seed int) proposal {
	best := proposal{seed: seed}
	heirs := slices.Compact(slices.Sorted(slices.Values(m.holders[seed])))
	for required := seed; required >= 0; {
		heirs = slices.DeleteFunc(slices.Clone(heirs), func(u int) bool { return !slices.Contains(m.numbered[u], required) })
		if len(heirs) < 2 {
			break
		}
		counts := map[int]int{}
		for _, u := range heirs {
			for _, n := range m.numbered[u] {
				counts[n]++
			}
		}
		shared, size := slices.DeleteFunc(slices.Clone(m.numbered[heirs[0]]), func(n int) bool { return counts[n] < len(heirs) }), 0
		for _, n := range shared {
			size += m.sizes[n]
		}
		if g := gain(len(heirs), size); g > best.gain {
			best.gain, best.heirs, best.shared = g, heirs, shared
		}
		required = -1
		bestNext := 0
		for n, count := range counts {
			next := count * (size + m.sizes[n])
			if count > 1 && count < len(heirs) && (next > bestNext || next == bestNext && n < required) {
				required, bestNext = n, next
			}
		}
	}
	return best
}

func (m *miner) templateOf(p proposal) *template {
	t := &template{fields: tree.NewMap("")}
	for _, u := range p.heirs {
		t.heirs = append(t.heirs, m.units[u])
	}
	for _, n := range p.shared {
		var values []*tree.Node
		var keys []string
		for _, u := range p.heirs {
			own := m.traits[u][slices.Index(m.numbered[u], n)]
			values, keys = append(values, own.value), own.keys
		}
		t.fields = overlaid(t.fields, tree.Under(withUsualComments(values), keys...))
	}
	return t
}
