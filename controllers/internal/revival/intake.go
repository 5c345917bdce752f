package revival

import (
	"context"
	"encoding/json"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// takeIn sees a new ProwJob before Plank does. It gives a rerun the pod spec that the first run began with,
// and keeps a spot-first job off spot during a storm. It never refuses one.
func (c *Controller) takeIn(ctx context.Context, request admission.Request) admission.Response {
	var job prowv1.ProwJob
	if err := json.Unmarshal(request.Object.Raw, &job); err != nil {
		log.FromContext(ctx).Error(err, "Leaving a new job as it is")
		return admission.Allowed("")
	}
	if job.Status.BuildID != "" {
		return admission.Allowed("") // It has run already, and comes from a backup.
	}
	// The patch is between two encodings of ours, so that fields which a newer Prow has added stay.
	before, _ := json.Marshal(job) // It has just been decoded.
	if answers, isProbe := job.Annotations[names.ProbeAnnotation]; isProbe && ptr.Deref(request.DryRun, false) {
		job.Annotations[names.ProbeAnnotation] = answers + names.ProbeAnswer
	}
	wasChanged := job.Annotations[v1alpha1.OriginalSpecAnnotation] != ""
	placement.Restore(&job)
	cluster, policy := job.ClusterAlias(), c.policyFor(&job)
	inStorm := time.Now().Before(c.storms.of(cluster, c.Policy().Clusters[cluster].SpotStorm).until)
	if next := placement.SpecOf(&job.Spec); inStorm && next != nil && capacityOf(&job) == placement.SpotFirst && policy.Off == "" && !policy.ObserveOnly {
		placement.OnDemand.Apply(next, policy.SpotLabels)
		placement.Replace(&job, next)
		// The second door sees the first one's work.
		if !wasChanged && !ptr.Deref(request.DryRun, false) {
			diverted.WithLabelValues(cluster).Inc()
		}
	}
	after, _ := json.Marshal(job)
	return admission.PatchResponseFromRaw(before, after)
}
