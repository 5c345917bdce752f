// Package trial makes a run of a job that Prow does not take for one of the job's own.
package trial

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/pjutil"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Target is the code to test, in the job's own repo. A periodic keeps its refs where these are empty.
type Target struct {
	Branch, Commit string
	Pull           *prowv1.Pull
}

// New takes a job that Prow has finalized. Horologium, max_concurrency and a job's history go by the name, and
// Tide by the context, so both get the prefix.
func New(job prowjob.Job, prefix string, target Target) *prowv1.ProwJob {
	base := job.Base()
	spec := new(job.Run().Spec).DeepCopy()
	spec.Job, spec.Context = prefix+base.Name, prefix+base.Name
	spec.RerunCommand, spec.RerunAuthConfig = "", nil
	Silence(spec)
	refs := spec.Refs
	if refs == nil && len(spec.ExtraRefs) > 0 {
		refs = &spec.ExtraRefs[0]
	}
	if refs != nil && (target.Branch != "" || target.Pull != nil) {
		refs.BaseRef, refs.BaseSHA, refs.Pulls = cmp.Or(target.Branch, refs.BaseRef), target.Commit, nil
		if target.Pull != nil {
			refs.Pulls = []prowv1.Pull{*target.Pull}
		}
	}
	if spec.Type == prowv1.PresubmitJob && target.Pull == nil {
		withoutPull(spec)
	}
	annotations := harmless(base.Annotations)
	annotations[names.TrialAnnotation] = base.Name
	return new(pjutil.NewProwJob(*spec, harmless(base.Labels), annotations))
}

// Silence has a run report nowhere. Slack's reporter ignores spec.Report, and has a switch of its own.
func Silence(spec *prowv1.ProwJobSpec) {
	spec.Report = false
	spec.ReporterConfig = &prowv1.ReporterConfig{Slack: &prowv1.SlackReporterConfig{Report: new(false)}}
}

// withoutPull is needed since Prow cannot make the pod of such a presubmit. As a postsubmit, its script might
// publish. So it becomes a periodic, and gets from us the variables that Prow gives only to the other kinds.
func withoutPull(spec *prowv1.ProwJobSpec) {
	variables := func(kind prowv1.ProwJobType) map[string]string {
		spec.Type = kind
		env, _ := downwardapi.EnvForSpec(downwardapi.NewJobSpec(*spec, "", "")) // It only encodes the spec.
		return env
	}
	ofRefs, given := variables(prowv1.PostsubmitJob), variables(prowv1.PeriodicJob)
	for _, name := range slices.Sorted(maps.Keys(ofRefs)) {
		if _, isGiven := given[name]; isGiven || spec.PodSpec == nil {
			continue
		}
		for i := range spec.PodSpec.Containers {
			container := &spec.PodSpec.Containers[i]
			container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: ofRefs[name]})
		}
	}
}

// harmless drops what reporters and controllers would act on, such as a topic to publish to or a pod spec to restore.
func harmless(metadata map[string]string) map[string]string {
	kept := map[string]string{}
	maps.Copy(kept, metadata)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		isRead := slices.ContainsFunc([]string{"prow.k8s.io/", "bowsprit.dev/", "testgrid-", "created-by-"}, func(start string) bool { return strings.HasPrefix(key, start) })
		return isRead && key != v1alpha1.RevivalPolicyAnnotation && key != v1alpha1.CapacityAnnotation
	})
	return kept
}

// Branch returns one that a presubmit or postsubmit runs on: the first of the usual ones, or else one that it names.
// It is "" if none is known.
func Branch(job prowjob.Job, usual ...string) string {
	branches := slices.Concat(usual, prowjob.PlainBranches(job.Brancher().Branches))
	if i := slices.IndexFunc(branches, job.Brancher().ShouldRun); i >= 0 {
		return branches[i]
	}
	return ""
}

// IsActive reports whether a run has neither ended nor been told to.
func IsActive(run *prowv1.ProwJob) bool {
	return !run.Complete() && run.Status.State != prowv1.AbortedState
}

// Abort has Plank end a run, unless it has a result. It updates run.
func Abort(ctx context.Context, cluster client.Client, run *prowv1.ProwJob, why string) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := cluster.Get(ctx, client.ObjectKeyFromObject(run), run); err != nil || !IsActive(run) {
			return err
		}
		patch := client.MergeFromWithOptions(run.DeepCopy(), client.MergeFromWithOptimisticLock{})
		run.Status.State, run.Status.Description = prowv1.AbortedState, why
		return cluster.Patch(ctx, run, patch)
	}))
}
