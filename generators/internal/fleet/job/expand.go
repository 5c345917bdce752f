package job

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// NameOf returns the name in the key of a job or mount. Two of one name are told apart by a
// suffix that starts with @.
func NameOf(key string) string {
	if at := strings.LastIndexByte(key, '@'); at >= 0 {
		return key[:at]
	}
	return key
}

// OwnFields are the settings of a job that Prow has no field for.
var OwnFields = []string{"capacity", "revival", "rehearse", "waive", "setGOMAXPROCS"}

// Expand turns a merged job, whose sizes are all written out, into Prow's form.
func Expand(name string, job *tree.Node) *tree.Node {
	out := tree.NewMap("", tree.NewString("name", name))
	pod, first := tree.NewMap("spec", job.Get("spec").Each()...), tree.NewMap("")
	for _, field := range job.Children {
		switch {
		case field.Key == "spec", field.Key == "extraContainers", field.Key == "repo", slices.Contains(OwnFields, field.Key):
		case field.Key == "volumes":
			pod.Set(namedList(field))
		case field.Key == "containerName":
			first.Set(field.As("name"))
		case Form().Container.Fields[field.Key] != nil:
			first.Set(field)
		case slices.Contains(BranchFields, field.Key):
			expressions := field.Holding(tree.List)
			for _, branch := range field.Children {
				expressions.Children = append(expressions.Children, tree.NewString("", BranchRegexp(branch)))
			}
			out.Set(expressions)
		default:
			out.Set(field)
		}
	}
	annotateOwnFields(out, job)
	containers := tree.NewList("containers")
	if len(first.Children) > 0 {
		containers.Children = append(containers.Children, expandContainer(first))
	}
	for _, extra := range job.Get("extraContainers").Each() {
		containers.Children = append(containers.Children, expandContainer(named(extra.Key, extra)))
	}
	if len(containers.Children) > 0 {
		pod.Set(containers)
	}
	if len(pod.Children) > 0 || job.Get("spec") != nil {
		out.Set(pod)
	}
	return out
}

func expandContainer(container *tree.Node) *tree.Node {
	out := expandLists(container.Without("size"))
	if size := container.Get("size"); size != nil {
		fromSize := tree.NewMap("resources", size.As("requests"), size.As("limits"))
		out.Set(mergeDeep(fromSize, cmp.Or(container.Get("resources"), fromSize)))
	}
	return out
}

// ExpandPreset turns a preset into Prow's form. One that states no labels is taken by the jobs
// that have its name as a label, set to "true".
func ExpandPreset(preset *tree.Node) *tree.Node {
	out := expandLists(Merge(nil, preset.Without("order")))
	if out.Get("labels") == nil {
		out.Set(tree.NewMap("labels", tree.NewString(preset.Key, "true")))
	} else if len(out.Get("labels").Children) == 0 {
		out.Delete("labels")
	}
	return out
}

// NamedLists are the fields that users write as structs and Kubernetes as lists.
var NamedLists = []string{"env", "volumes", "volumeMounts"}

func expandLists(owner *tree.Node) *tree.Node {
	for _, key := range NamedLists {
		if entries := owner.Get(key); entries != nil {
			owner.Set(namedList(entries))
		}
	}
	return owner
}

func namedList(entries *tree.Node) *tree.Node {
	list := entries.Holding(tree.List)
	for _, entry := range entries.Children {
		name := entry.Key
		if entries.Key == "volumeMounts" {
			name = NameOf(name)
		}
		if entry.Kind == tree.String {
			entry = tree.NewMap("", entry.As("value"))
		}
		list.Children = append(list.Children, named(name, entry))
	}
	return list
}

func named(name string, entry *tree.Node) *tree.Node {
	return tree.NewMap("", append([]*tree.Node{tree.NewString("name", name)}, entry.Children...)...)
}
