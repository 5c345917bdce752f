package job

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/envorder"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var (
	// Schedules are the fields that say when a periodic runs.
	Schedules = []string{"cron", "interval", "minimum_interval"}
	// Exclusive lists the groups of fields of which Prow allows a job only one.
	Exclusive = [][]string{{"always_run", "run_if_changed", "skip_if_only_changed"}, Schedules}
)

// InEffect reports whether a field is set to something that counts: true, or some text.
func InEffect(field *tree.Node) bool {
	return field.True() || field.Is(tree.String) && field.Text != ""
}

// Inherit lays a layer of defaults over base: first its common fields, then those for the kind.
func Inherit(base, defaults *tree.Node, kind Kind) *tree.Node {
	common := defaults.Without(string(Presubmit), string(Postsubmit), string(Periodic))
	return Merge(Merge(base, common), defaults.Get(string(kind)))
}

// Merge lays the fields of a job or container over those it inherits. Structs merge by key, other
// values replace, and null drops. Neither argument is changed, and either may be nil.
func Merge(base, over *tree.Node) *tree.Node {
	if over == nil || over.Kind == tree.Null {
		return base
	}
	if over.Kind == tree.Invalid {
		return over.Holding(tree.Map, append(slices.Clone(base.Each()), over)...)
	}
	merged := over.Holding(tree.Map, base.Each()...)
	for _, field := range over.Children {
		merged.Delete(Displaced(field)...)
	}
	return mergeFields(merged, over, mergeJobField)
}

// Displaced returns the inherited fields that setting this one drops.
func Displaced(field *tree.Node) []string {
	if field.Key == "size" && field.Kind != tree.Null {
		return []string{"size", "resources"}
	}
	for _, group := range Exclusive {
		if slices.Contains(group, field.Key) && InEffect(field) {
			return group
		}
	}
	return nil
}

func mergeJobField(base, over *tree.Node) *tree.Node {
	if over.Kind != tree.Map {
		return over
	}
	switch over.Key {
	case "env":
		return orderByReference(mergeNamed(base, over), over)
	case "volumes", "volumeMounts":
		return mergeNamed(base, over)
	case "extraContainers":
		return mergeFields(base, over, Merge)
	}
	return mergeDeep(base, over)
}

func mergeDeep(base, over *tree.Node) *tree.Node {
	if over.Kind != tree.Map {
		return over
	}
	return mergeFields(base, over, mergeDeep)
}

func mergeFields(base, over *tree.Node, mergeField func(base, over *tree.Node) *tree.Node) *tree.Node {
	merged := over.Holding(tree.Map)
	if base.Is(tree.Map) {
		merged.Children = slices.Clone(base.Children)
	}
	for _, field := range over.Children {
		if field.Kind == tree.Null {
			merged.Delete(field.Key)
		} else {
			merged.Set(mergeField(base.Get(field.Key), field))
		}
	}
	return merged
}

// mergeNamed merges what Kubernetes keeps as a list. An entry replaces its namesake whole, since
// half a hostPath and half an emptyDir is no volume, and a layer's entries keep the layer's order.
func mergeNamed(base, over *tree.Node) *tree.Node {
	merged := over.Holding(tree.Map, base.Without(over.Keys()...).Each()...)
	for _, entry := range over.Children {
		if entry.Kind != tree.Null {
			merged.Children = append(merged.Children, entry)
		}
	}
	return merged
}

// orderByReference moves a variable ahead of one from another layer that uses it as $(NAME),
// because Kubernetes expands only variables that came earlier. Within a layer, a reference to a
// later variable stays as it was written.
func orderByReference(env, own *tree.Node) *tree.Node {
	if len(env.Children) == 0 || own.Get(env.Children[0].Key) != nil {
		return env
	}
	return envorder.Sorted(env, func(used, user *tree.Node) bool { return (own.Get(user.Key) == nil) != (own.Get(used.Key) == nil) })
}
