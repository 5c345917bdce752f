package nodes

import (
	"context"
	"fmt"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// Forecast prints what removing the nodes would take. It fails if any would be refused.
func Forecast(ctx context.Context, s kube.Session, choice Choice) error {
	existing, err := removals(ctx, s)
	if err != nil {
		return err
	}
	nodes, err := choice.nodes(ctx, s)
	if err != nil {
		return err
	}
	cluster, err := drainplan.Load(ctx, s)
	if err != nil {
		return explain(s, err)
	}
	refused := 0
	for _, plan := range cluster.Preview(nodes...) {
		if plan.Refusal != nil {
			refused++
		}
		printPlan(s.Results, cluster.State, plan)
		if removal := existing[plan.Node.Name]; removal != nil && !removal.Status.Phase.Finished() {
			s.Notes.Linef("%s: its removal has already been requested", removal.Name)
		}
	}
	if refused > 0 {
		return fmt.Errorf("%d of %s would be refused", refused, diag.Count(len(nodes), "node"))
	}
	return nil
}

func printPlan(p *kube.Printer, state drainplan.State, plan drainplan.Plan) {
	if plan.Refusal != nil {
		p.Linef("%s: would be refused: %s", plan.Node.Name, plan.Refusal.Message)
		return
	}
	policy := plan.Policy
	p.Linef("%s: %s", plan.Node.Name, capacity(state, plan))
	if policy.Suspend {
		p.Linef("  It would not start while drain.suspend is set.")
	} else if len(policy.Windows) > 0 {
		p.Linef("  It would start only in one of drain.windows.")
	}
	var rows [][]string
	for _, pod := range plan.Pods {
		if pod.Fate != drainplan.Stays {
			rows = append(rows, []string{"", pod.Pod.Namespace + "/" + pod.Pod.Name, fate(pod)})
		}
	}
	p.Table(rows)
}

func capacity(state drainplan.State, plan drainplan.Plan) string {
	var needs []string
	if plan.Homeless > 0 {
		needs = append(needs, "no present node has room for "+diag.Count(plan.Homeless, "pod"))
	}
	if plan.BelowMinimum {
		needs = append(needs, fmt.Sprintf("the group %s would fall below its minimum of %d", plan.Group.Name, state.Minimum(plan.Group)))
	}
	why := strings.Join(needs, ", and ")
	switch {
	case why == "":
		return "no node would be added"
	case plan.AddsNode:
		return "a node would be added first: " + why
	case plan.CannotGrow:
		return fmt.Sprintf("a node is needed but no group or pool for it can grow, so drain.withoutCapacity (%s) would apply: %s", plan.Policy.WithoutCapacity, why)
	case !plan.Policy.Surge:
		return "no node would be added first, as drain.surge is off, though " + why
	}
	return "no node would be added first, as this one is not Ready, though " + why
}

func fate(pod drainplan.PodPlan) string {
	switch {
	case pod.Fate == drainplan.Finishes:
		return "is a job, and may finish first"
	case pod.Fate == drainplan.Ends:
		return "is evicted, and has no controller to replace it"
	case pod.Fate == drainplan.Leaving:
		return "is already terminating"
	case pod.To != "":
		return "moves; " + pod.To + " has room"
	}
	return "moves; no room is found for it"
}
