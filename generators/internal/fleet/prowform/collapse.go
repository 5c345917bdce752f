package prowform

import (
	"regexp"
	"slices"
	"strings"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Collapse is the inverse of job.Expand. It takes the tree apart as it goes.
func Collapse(prowForm *tree.Node) *tree.Node {
	fields := unnamed(prowForm)
	fields.Delete("spec")
	if fields.Get("cluster") == nil {
		fields.Set(&tree.Node{Kind: tree.String, Key: "cluster", Text: prowapi.DefaultClusterAlias, Pos: fields.Pos})
	}
	dropRestatedDefaults(fields)
	for _, field := range fields.Get("decoration_config").Each() {
		if field.Key == "timeout" || field.Key == "grace_period" {
			field.Text = zeroUnits.ReplaceAllString(field.Text, "$1$2")
		}
	}
	for _, key := range job.BranchFields {
		for i, expression := range fields.Get(key).Each() {
			branch := job.Branch(expression.Text)
			branch.Pos, branch.Comments = expression.Pos, expression.Comments
			fields.Get(key).Children[i] = branch
		}
	}
	if pod := prowForm.Get("spec"); pod != nil {
		collapsePod(fields, pod)
	}
	return fields
}

// Tools write 2h as "2h0m0s".
var zeroUnits = regexp.MustCompile(`^(\d+h)0m0s$|^((?:\d+h)?\d+m)0s$`)

// dropRestatedDefaults removes what Prow would fill in, and what would go stale on a rename.
func dropRestatedDefaults(job *tree.Node) {
	if job.Get("context").Value() == job.Key {
		job.Delete("context")
	}
	if job.Get("agent").Value() == string(prowapi.KubernetesAgent) {
		job.Delete("agent")
	}
	if job.Get("trigger").Value() == config.DefaultTriggerFor(job.Key) && job.Get("rerun_command").Value() == config.DefaultRerunCommandFor(job.Key) {
		job.Delete("trigger", "rerun_command")
	}
}

func collapsePod(job, pod *tree.Node) {
	containers := pod.Get("containers")
	job.Set(keyedByName(pod.Get("volumes")))
	rest := pod.Without("containers", "volumes")
	if len(rest.Children) > 0 || len(containers.Each()) == 0 {
		job.Set(rest)
		rest = nil
	}
	if len(containers.Each()) == 0 {
		return
	}
	first := collapseContainer(containers.Children[0])
	for _, field := range first.Children {
		if field.Key == "name" {
			field.Key = "containerName"
		}
		job.Set(field)
	}
	image := job.Get("image")
	image.Comments = slices.Concat(containers.Comments, first.Comments, image.Comments)
	if rest != nil {
		image.Comments = slices.Concat(rest.Comments, image.Comments)
	}
	if len(containers.Children) > 1 {
		extras := tree.NewMap("extraContainers")
		for _, container := range containers.Children[1:] {
			extras.Children = append(extras.Children, unnamed(collapseContainer(container)))
		}
		job.Set(extras)
	}
}

func collapseContainer(container *tree.Node) *tree.Node {
	if container.Get("image") == nil {
		// Prow accepts this, and we accept it only when it is spelled out.
		container.Set(tree.NewString("image", ""))
	}
	collapseLists(container)
	CollapseResources(container)
	return container
}

// CollapseResources writes a container's resources as a size, if that says the same.
func CollapseResources(container *tree.Node) {
	resources := container.Get("resources")
	resources.Walk(func(amount *tree.Node) {
		ofClaim := amount.Key == "name" || amount.Key == "request"
		if amount.Kind == tree.String && !ofClaim && smallNumber.MatchString(amount.Text) {
			amount.Kind = tree.Number
		}
	})
	requests := resources.Get("requests")
	onlyEqualAmounts := len(resources.Each()) == 2 && len(requests.Each()) > 0 && tree.Equal(requests, resources.Get("limits"))
	if onlyEqualAmounts && job.Form().Size.Rule(requests) == nil {
		size := requests.Uncommented().As("size")
		size.Comments = distinct(tree.CommentsIn(resources))
		container.Delete("resources")
		container.Set(size)
	}
}

var smallNumber = regexp.MustCompile(`^[1-9]\d{0,2}$`)

func distinct(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	})
}

func collapseLists(owner *tree.Node) {
	for _, key := range job.NamedLists {
		owner.Set(keyedByName(owner.Get(key)))
	}
}

// unnamed moves a struct's name to its key.
func unnamed(entry *tree.Node) *tree.Node {
	out := entry.Without("name").As(entry.Get("name").Value())
	out.Comments = slices.Concat(out.Comments, tree.CommentsIn(entry.Get("name")))
	return out
}

func keyedByName(list *tree.Node) *tree.Node {
	if list == nil {
		return nil
	}
	entries := list.Holding(tree.Map)
	for _, item := range list.Children {
		entry := unnamed(item)
		switch {
		case list.Key == "env" && entry.Get("valueFrom") == nil:
			entry = &tree.Node{Kind: tree.String, Key: entry.Key, Text: entry.Get("value").Value(), Pos: entry.Pos, Comments: tree.CommentsIn(entry)}
		case list.Key == "volumeMounts":
			name := entry.Key
			entry.Key = paths.Unique(name, "@", func(key string) bool {
				// What follows the last @ of a key is not part of the name.
				wouldBeCut := key == name && strings.Contains(name, "@")
				return wouldBeCut || entries.Get(key) != nil
			})
		}
		// refuseRepeats has reported a repeated variable or volume.
		entries.Set(entry)
	}
	return entries
}

// CollapsePreset is the inverse of job.ExpandPreset. The key is a suggestion.
func CollapsePreset(preset *tree.Node) *tree.Node {
	collapseLists(preset)
	switch labels := preset.Get("labels"); {
	case len(labels.Each()) == 0:
		preset.Key = "every-job"
		preset.Set(tree.NewMap("labels"))
	case len(labels.Children) == 1 && labels.Children[0].Text == "true":
		preset.Key = labels.Children[0].Key
		preset.Comments = slices.Concat(preset.Comments, tree.CommentsIn(labels))
		preset.Delete("labels")
	default:
		preset.Key = labels.Children[0].Key + "-" + labels.Children[0].Text
	}
	return preset
}
