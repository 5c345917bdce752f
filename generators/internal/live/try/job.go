// Package try runs a job as the working tree defines it.
package try

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/pod-utils/decorate"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/trial"
)

// Request says what to run. Only Job is needed.
type Request struct {
	Job, Branch, Cluster string
	Pull                 int
}

// usualBranches stand for a repo's default one, which only GitHub knows.
var usualBranches = []string{"main", "master"}

// ProwJob returns the run that the request means.
func (r Request) ProwJob(built *workspace.Built) (*prowv1.ProwJob, error) {
	job, err := r.find(built)
	if err != nil {
		return nil, err
	}
	target := trial.Target{Branch: r.Branch}
	if r.Pull != 0 {
		target.Pull = &prowv1.Pull{Number: r.Pull}
	}
	switch {
	case job.Target() == "" && (r.Branch != "" || r.Pull != 0):
		return nil, fmt.Errorf("%s clones no repo, so it takes no --branch or --pull", r.Job)
	case job.Postsubmit != nil && r.Pull != 0:
		return nil, fmt.Errorf("%s is a postsubmit, so it takes no --pull", r.Job)
	case job.Periodic == nil:
		if target.Branch = cmp.Or(r.Branch, trial.Branch(job, usualBranches...)); target.Branch == "" {
			return nil, fmt.Errorf("%s has only patterns for its branches; choose one with --branch", r.Job)
		}
	}
	run := trial.New(job, "try-", target)
	run.Namespace = built.Fleet.ProwNamespace()
	return run, nil
}

// find takes, of several jobs of one name, the one for the branch.
func (r Request) find(built *workspace.Built) (none prowjob.Job, _ error) {
	if _, err := built.Fleet.JobNamed(r.Job); err != nil {
		return none, err
	}
	var jobs, onBranch []prowjob.Job
	var places []string
	for _, written := range built.Fleet.Jobs {
		if !written.IsNamed(r.Job) {
			continue
		}
		job, err := r.finalize(built, *written)
		if err != nil {
			return none, err
		}
		jobs, places = append(jobs, job), append(places, written.ID())
		if job.Brancher().ShouldRun(r.Branch) || r.Branch == "" && slices.ContainsFunc(usualBranches, job.Brancher().ShouldRun) {
			onBranch = append(onBranch, job)
		}
	}
	if len(jobs) == 1 {
		return jobs[0], nil
	} else if len(onBranch) == 1 {
		return onBranch[0], nil
	}
	return none, fmt.Errorf("%d jobs are called %s; choose one with --branch, or by its folder: %s", len(jobs), r.Job, strings.Join(places, ", "))
}

// finalize moves the job first, since Prow's default decoration depends on the cluster.
func (r Request) finalize(built *workspace.Built, written fleet.Job) (prowjob.Job, error) {
	if r.Cluster != "" {
		var known []string
		for _, cluster := range built.Fleet.Clusters {
			if cluster.Role != fleet.RoleService {
				known = append(known, cluster.Name)
			}
		}
		if !slices.Contains(known, r.Cluster) {
			return prowjob.Job{}, fmt.Errorf("no cluster that runs jobs is called %q; %s", r.Cluster, diag.Suggest(r.Cluster, known, "add it in clusters/"))
		}
		written.Fields = written.Fields.Without()
		written.Fields.Set(tree.NewString("cluster", r.Cluster))
	}
	return prowloader.AsProwRunsIt(built.Prow, &written)
}

// CheckTrust keeps a slip from running a job that publishes or deploys.
func (r Request) CheckTrust(model *fleet.Fleet, run *prowv1.ProwJob) error {
	name := run.Spec.Cluster
	if r.Cluster == "" && slices.ContainsFunc(model.Clusters, func(c *fleet.Cluster) bool { return c.Name == name && c.Trusted }) {
		return fmt.Errorf("%s runs on the trusted cluster %s, with its credentials; if you mean that, add --cluster %[2]s", r.Job, name)
	}
	return nil
}

// YAML returns the run, or with asPod the pod that Plank would make of it.
func YAML(run *prowv1.ProwJob, asPod bool) ([]byte, error) {
	var object runtime.Object = run
	if asPod {
		started := *run
		started.Status.BuildID = "1"
		pod, err := decorate.ProwJobToPod(started)
		if err != nil {
			return nil, fmt.Errorf("no pod can be made of the job: %w", err)
		}
		pod.Namespace = run.Spec.Namespace
		pod.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Pod"))
		object = pod
	}
	return yaml.Marshal(object)
}
