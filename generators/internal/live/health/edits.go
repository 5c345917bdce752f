package health

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// Edits are the report's proposals, but for those that have an obstacle or are InYAML.
func (r Report) Edits() []edit.Edit { return slices.Concat(r.sizeEdits, r.otherEdits) }

// InYAML returns the jobs that would have an edit, were they in CUE.
func (r Report) InYAML() []*fleet.Job { return r.inYAML }

// draft gathers one job's proposals, each of which is judged on top of those before it.
type draft struct {
	checker *rules.Checker
	job     *rules.Job

	sizes              []Size
	optional, capacity *tree.Node
}

func (d draft) edit() edit.Edit {
	fields := sizeFields(d.job, d.sizes)
	fields.Set(d.optional)
	fields.Set(d.capacity)
	return edit.Edit{Job: d.job.Job, Fields: fields}
}

// addSize takes the proposal, or says what is in its way.
func (d *draft) addSize(size Size) (obstacle string) {
	next := *d
	next.sizes = append(slices.Clip(d.sizes), size)
	if _, obstacle := next.try(); obstacle != "" {
		return obstacle
	}
	*d = next
	return ""
}

// addCapacity takes the proposal, or says what is in its way.
func (d *draft) addCapacity(capacity placement.Capacity) (obstacle string) {
	next := *d
	next.capacity = tree.NewString("capacity", string(capacity))
	changed, obstacle := next.try()
	if obstacle != "" {
		return obstacle
	}
	if capacity == placement.SpotFirst && !changed.FitsSpot() {
		return "its cluster: no spot group or pool there can run it"
	}
	*d = next
	return ""
}

// addBlocking takes the proposal, or says what is in its way.
func (d *draft) addBlocking(b Blocking, policy merging.Policy) (obstacle string) {
	next := *d
	next.optional = &tree.Node{Kind: tree.Bool, Key: "optional", Text: strconv.FormatBool(b.Proposal == makeOptional)}
	changed, obstacle := next.try()
	if obstacle != "" {
		return obstacle
	}
	presubmit := changed.Final.Presubmit
	if list, found := policy.Contradiction(presubmit); found {
		return fmt.Sprintf("Tide's settings: they make the context %q %s", presubmit.Context, list)
	}
	if b.Proposal == makeOptional && presubmit.RunBeforeMerge {
		return "run_before_merge: Tide waits for such a job even if it is optional"
	}
	if b.Proposal == makeOptional && blocksOnAny(b.branches, policy, presubmit) {
		return fmt.Sprintf("branch protection: it requires the context %q", presubmit.Context)
	}
	*d = next
	return ""
}

// try returns the job as the draft leaves it, or a rule that it would newly break.
func (d draft) try() (changed *rules.Job, obstacle string) {
	copied := *d.job.Job
	copied.Fields = job.Merge(d.job.Written, d.edit().Fields)
	changed, err := d.checker.Prepare(&copied)
	if err != nil {
		return nil, err.Error()
	}
	for _, v := range changed.ViolationsSince(d.job) {
		if v.IsNew() {
			return nil, fmt.Sprintf("%s: %s", v.Rule.Name, v.What)
		}
	}
	return changed, ""
}

// sizeFields says the sizes in the form that the job uses: as size, or as resources.
func sizeFields(job *rules.Job, sizes []Size) *tree.Node {
	fields, extras := tree.NewMap(""), tree.NewMap("extraContainers")
	pod := job.Final.Base().Spec
	if pod == nil {
		return fields
	}
	for i, c := range pod.Containers {
		own := slices.DeleteFunc(slices.Clone(sizes), func(s Size) bool { return s.Container != containerName(pod, i) })
		switch extra := job.Written.Get("extraContainers", c.Name); {
		case len(own) == 0:
		case extra == nil:
			fields.Set(containerFields(job.Written, c.Resources, own))
		default:
			extras.Set(tree.NewMap(c.Name, containerFields(extra, c.Resources, own)))
		}
	}
	if len(extras.Children) > 0 {
		fields.Set(extras)
	}
	return fields
}

func containerFields(written *tree.Node, has corev1.ResourceRequirements, sizes []Size) *tree.Node {
	amounts, limits := tree.NewMap("requests"), tree.NewMap("limits")
	if written.Get("size") != nil && written.Get("resources") == nil {
		amounts = written.Get("size").Without()
	}
	for _, size := range sizes {
		amount := rules.Amount(size.Resource, size.Proposed.String())
		amounts.Set(amount)
		if _, limited := has.Limits[size.Resource]; limited {
			limits.Set(amount)
		}
	}
	if amounts.Key == "size" {
		return amounts
	} else if len(limits.Children) == 0 {
		limits = nil
	}
	return tree.NewMap("resources", amounts, limits)
}
