package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// What counts as a large change in requested CPU. docs/pull-requests.md states these.
const (
	jobCPUFactor       = 2
	jobCPUMillis       = 2_000
	clusterCPUFraction = 10
	clusterCPUMillis   = 10_000
)

// findRisks has each risk once, with all the jobs that it is true of.
func findRisks(before, after *Snapshot, pairs []*jobdiff.Pair) []report.Risk {
	ofJobs := func(find func(*jobdiff.Pair) []string) (risks []report.Risk) {
		jobs := map[string][]report.Job{}
		for _, p := range pairs {
			for _, message := range find(p) {
				jobs[message] = append(jobs[message], reported(p))
			}
		}
		for _, message := range slices.Sorted(maps.Keys(jobs)) {
			subject := "1 job"
			if len(jobs[message]) > 1 {
				subject = "each of " + diag.Count(len(jobs[message]), "job")
			}
			risks = append(risks, report.Risk{Message: subject + " " + message, Jobs: jobs[message]})
		}
		return risks
	}
	return slices.Concat(
		ofJobs(func(p *jobdiff.Pair) []string { return blockingRisks(before.prow, after.prow, p) }),
		clusterRisks(before, after),
		poolRisks(before, after),
		awsRisks(before, after),
		spotRisks(before, after),
		trustRuleRisks(before, after),
		ofJobs(func(p *jobdiff.Pair) []string { return trustRisks(before, after, p) }),
		ofJobs(waiverRisks),
		ofJobs(func(p *jobdiff.Pair) []string { return p.Gains }),
		ofJobs(func(p *jobdiff.Pair) []string { return p.Limits }),
		clusterCPURisks(before, after),
		ofJobs(jobCPURisks),
	)
}

// spotRisks tells of the fleet's first capacity, which reaches the jobs that have none.
func spotRisks(before, after *Snapshot) []report.Risk {
	hasCapacity := func(j prowjob.Job) bool { return j.Base().Annotations[v1alpha1.CapacityAnnotation] != "" }
	if len(before.jobs) == 0 || slices.ContainsFunc(before.jobs, hasCapacity) || !slices.ContainsFunc(after.jobs, hasCapacity) {
		return nil
	}
	message := "the fleet starts to use capacity, so autoscalers try spot groups first"
	if others := len(slices.DeleteFunc(slices.Clone(after.jobs), hasCapacity)); others > 0 {
		message += fmt.Sprintf(", also for the %s with none", diag.Count(others, "job"))
	}
	return []report.Risk{{Message: message + "; give the groups their new tags before you merge"}}
}

func jobCPURisks(p *jobdiff.Pair) []string {
	if p.Before == nil || p.After == nil {
		return nil
	}
	was, is := cpuMillis(p.Before), cpuMillis(p.After)
	if less, more := min(was, is), max(was, is); more < less*jobCPUFactor || more-less < jobCPUMillis {
		return nil
	}
	return []string{fmt.Sprintf("goes from %s to %s requested CPUs", cores(was), cores(is))}
}

func clusterCPURisks(before, after *Snapshot) (risks []report.Risk) {
	totals := map[string][2]int64{}
	for side, s := range []*Snapshot{before, after} {
		for _, j := range s.jobs {
			total := totals[j.Base().Cluster]
			total[side] += cpuMillis(&j)
			totals[j.Base().Cluster] = total
		}
	}
	for _, cluster := range slices.Sorted(maps.Keys(totals)) {
		was, is := totals[cluster][0], totals[cluster][1]
		if change := max(was, is) - min(was, is); change >= clusterCPUMillis && change*clusterCPUFraction >= was {
			risks = append(risks, report.Risk{Message: fmt.Sprintf("one run of every job on %s goes from %s to %s requested CPUs", cluster, cores(was), cores(is))})
		}
	}
	return risks
}

// cpuMillis takes a limit for the request where there is none, as Kubernetes does.
func cpuMillis(j *prowjob.Job) (total int64) {
	spec := j.Base().Spec
	if spec == nil {
		return 0
	}
	request := func(r corev1.ResourceRequirements) int64 {
		return cmp.Or(r.Requests.Cpu().MilliValue(), r.Limits.Cpu().MilliValue())
	}
	for _, container := range spec.Containers {
		total += request(container.Resources)
	}
	if spec.Resources != nil {
		return cmp.Or(request(*spec.Resources), total)
	}
	return total
}

func cores(millis int64) string { return fmt.Sprintf("%.12g", float64(millis)/1000) }
