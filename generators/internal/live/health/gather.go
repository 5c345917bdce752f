package health

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
)

// Request says which jobs to judge, and from what.
type Request struct {
	Jobs []string
	// Snapshots are files and URLs. Without any, or if Cluster is set, the cluster is read too.
	Snapshots  []string
	Cluster    kube.Target
	Prometheus []string
	// Headers are sent to each Prometheus.
	Headers http.Header
	// SpotDiscount is in percent. With 0, no capacity is proposed.
	SpotDiscount float64
}

// Examine gathers the evidence and judges it. A Prometheus that fails is one of the report's
// Problems, as the rest of the report stands without it.
func Examine(ctx context.Context, built *workspace.Built, request Request) (Report, error) {
	for _, name := range request.Jobs {
		if _, err := built.Fleet.JobNamed(name); err != nil {
			return Report{}, err
		}
	}
	checker, err := rules.NewChecker(built.Fleet, built.Prow)
	if err != nil {
		return Report{}, err
	}
	var evidence gathered
	if evidence.Runs, err = request.readRuns(ctx, built.Prow.ProwJobNamespace); err != nil {
		return Report{}, err
	}
	var spans []span
	for _, run := range evidence.Runs {
		spans = append(spans, span{Start: run.Start, End: run.End})
	}
	var notes, problems []string
	for _, address := range request.Prometheus {
		used, unmeasured, err := readUsage(ctx, address, request.Headers, built.Prow.PodNamespace, spans)
		switch {
		case err != nil:
			problems = append(problems, err.Error())
		case evidence.Usage == nil:
			evidence.Usage = used
		default:
			maps.Copy(evidence.Usage, used)
		}
		if len(unmeasured) > 0 {
			notes = append(notes, fmt.Sprintf("A Prometheus has no %s, so throttling does not show there.", strings.Join(unmeasured, " or ")))
		}
	}
	if len(request.Prometheus) == 0 {
		notes = append(notes, "Without --prometheus, a size is judged only by runs that were killed for lack of memory.")
	}
	report := assess(checker, built.Prow, request, evidence)
	report.Notes = append(report.Notes, notes...)
	report.Problems = append(report.Problems, problems...)
	return report, checker.Err()
}

func (r Request) readRuns(ctx context.Context, namespace string) (all []jobRun, err error) {
	if len(r.Snapshots) == 0 || r.Cluster != (kube.Target{}) {
		cluster, err := r.Cluster.Connect()
		if err != nil {
			return nil, fmt.Errorf("%w; or give run history with --runs", err)
		}
		if all, err = runsInCluster(ctx, cluster, namespace); err != nil {
			return nil, fmt.Errorf("reading the ProwJobs in the namespace %s of %s, which must be the service cluster: %w", namespace, cluster.Name, err)
		}
	}
	for _, source := range r.Snapshots {
		runs, err := readRuns(ctx, source)
		if err != nil {
			return nil, err
		}
		all = append(all, runs...)
	}
	if len(all) == 0 {
		return nil, errors.New("the history is empty: it has no run that has finished")
	}
	return mergeRuns(all), nil
}
