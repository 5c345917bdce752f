package fleet

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
)

// SkipContainers is the annotation that lists the containers to which EKS gives no role.
const SkipContainers = "eks.amazonaws.com/skip-containers"

// firstMutatingPolicies is the minor version of Kubernetes from which MutatingAdmissionPolicy is always on.
const firstMutatingPolicies = 36

// JobIdentity is the role with which jobs upload their logs.
func (c *Cluster) JobIdentity() Identity { return c.Identity("jobs", c.JobRoleARN) }

// WantsRoleKeptFromTests reports whether only Prow's containers in a job's pod should get that role.
func (f *Fleet) WantsRoleKeptFromTests(cluster *Cluster) bool {
	return !ptr.Deref(cluster.JobRoleInTests, f.Format < load.WholeProwFormat)
}

// KeepsRoleFromTests reports whether the cluster sees to that by itself.
func (f *Fleet) KeepsRoleFromTests(cluster *Cluster) bool {
	return f.WantsRoleKeptFromTests(cluster) && Minor(cluster.Version) >= firstMutatingPolicies
}

// JobsWithTheRole returns a cluster's jobs whose own containers get the role for logs.
func (f *Fleet) JobsWithTheRole(cluster *Cluster) []*Job {
	if !cluster.Autoscaled() || cluster.JobIdentity().ARN == "" || f.KeepsRoleFromTests(cluster) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Jobs), func(job *Job) bool {
		account := job.Fields.Get("spec", "serviceAccountName").Value()
		hasOwnAccount := account != "" && account != JobServiceAccount
		return job.Cluster() != cluster.Name || !job.runsInPod() || hasOwnAccount || job.Fields.Get("annotations", SkipContainers) != nil
	})
}
