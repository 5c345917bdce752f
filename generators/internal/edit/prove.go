package edit

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

type identity struct {
	folder string
	kind   job.Kind
	key    string
}

// Jobs in YAML have no keys, so there the place tells two of one name apart.
func identify(job *fleet.Job) identity {
	if job.YAML != nil {
		return identity{job.Pos.String(), job.Kind, job.Repo() + " " + job.Name}
	}
	return identity{job.Scope.Dir, job.Kind, job.Own.Key}
}

func (id identity) as(key string) identity { return identity{id.folder, id.kind, key} }

// intent is what one job should be afterwards, and the present job that it comes from.
type intent struct {
	origin *fleet.Job
	want   *tree.Node
	chosen bool
}

// intents has every job that the fleet should have afterwards.
type intents map[identity]intent

// prove wants exactly the intended jobs. The text alone cannot tell, as another job may refer to an edited one.
func (all intents) prove(after *fleet.Fleet, follows *strings.Replacer) (findings diag.List) {
	present := map[identity]bool{}
	for _, job := range after.Jobs {
		present[identify(job)] = true
		in, intended := all[identify(job)]
		report := findings.About(diag.Job(job.Name))
		if !intended {
			report.Errorf(job.Pos, "", "the edit would leave this job in the fleet, and should not; make it by hand")
			continue
		}
		where := statedDifference(sizesAsResources(in.want, in.origin.Scope), sizesAsResources(job.Stated(), job.Scope), follows)
		switch {
		case where == nil:
		case in.chosen:
			report.Errorf(in.origin.Pos, where.String(), "this would not come out as intended; make the edit by hand")
		default:
			report.Errorf(in.origin.Pos, where.String(), "this job was not chosen, and would change too, as it refers to one that was; make the edit by hand")
		}
	}
	for id, in := range all {
		if !present[id] {
			findings.About(diag.Job(in.origin.Name)).Errorf(in.origin.Pos, "", "the edit would remove this job; make it by hand")
		}
	}
	return findings
}

// sizesAsResources returns a copy in which each size is the resources that it stands for. A named
// size can refer to an edited job, and so change under a job whose own text does not.
func sizesAsResources(stated *tree.Node, scope *fleet.Scope) *tree.Node {
	stated = stated.Clone()
	for _, container := range job.Containers(stated) {
		size := container.Get("size")
		if size.Is(tree.String) {
			size = scope.Sizes[size.Text]
		}
		if size != nil {
			container.Delete("size")
			fromSize := tree.NewMap("", tree.NewMap("resources", size.As("requests"), size.As("limits")))
			own := tree.NewMap("", container.Get("resources"))
			container.Set(job.Merge(fromSize, own).Get("resources"))
		}
	}
	return stated
}

// statedDifference also minds the order of variables and the like. A string may differ by the
// replacements in follows: that is a variable which an image shares with something else.
func statedDifference(want, got *tree.Node, follows *strings.Replacer) tree.Path {
	if tree.Equal(want, got) && slices.Equal(orderIn(want), orderIn(got)) {
		return nil
	}
	want, got = want.Clone(), got.Clone()
	for _, side := range []*tree.Node{want, got} {
		side.Walk(func(n *tree.Node) { n.Text = follows.Replace(n.Text) })
	}
	if where := tree.Difference(want, got); where != nil || slices.Equal(orderIn(want), orderIn(got)) {
		return where
	}
	return tree.Path{}
}

func orderIn(fields *tree.Node) (keys []string) {
	job.InReadingOrder(fields.As("")).Walk(func(n *tree.Node) { keys = append(keys, n.Key) })
	return keys
}

// provePresets reports the first that differs.
func provePresets(before, after *fleet.Fleet, follows *strings.Replacer) (findings diag.List) {
	for i := range max(len(before.Presets), len(after.Presets)) {
		var changed *fleet.Preset
		switch {
		case i >= len(before.Presets):
			changed = after.Presets[i]
		case i >= len(after.Presets), statedDifference(before.Presets[i].ProwForm, after.Presets[i].ProwForm, follows) != nil:
			changed = before.Presets[i]
		default:
			continue
		}
		findings.About(diag.Subject{Kind: "preset", Name: changed.Name}).Errorf(changed.Pos, "", "this would change too, as it refers to what is edited; make the edit by hand")
		break
	}
	return findings
}
