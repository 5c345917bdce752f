package observe

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowclient "sigs.k8s.io/prow/pkg/client/clientset/versioned/typed/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// Jobs watches ProwJobs. It keeps each one's cluster, state and record: enough to tell whether
// the whole is worth fetching.
type Jobs struct {
	cache.Controller
	store     cache.Store
	namespace string
}

// NewJobs calls changed for each version of a job that exists.
func NewJobs(client prowclient.ProwJobInterface, namespace string, changed func(*prowv1.ProwJob)) *Jobs {
	jobs := &Jobs{namespace: namespace}
	jobs.store, jobs.Controller = source[*prowv1.ProwJob, *prowv1.ProwJobList]{
		client: client, example: &prowv1.ProwJob{}, slim: slimJob, reached: func(error) {},
		changed: func(job *prowv1.ProwJob, gone bool) {
			if !gone {
				changed(job)
			}
		},
	}.informer()
	return jobs
}

// Get returns nil for an unknown job.
func (j *Jobs) Get(name string) *prowv1.ProwJob {
	object, _, _ := j.store.GetByKey(j.namespace + "/" + name)
	job, _ := object.(*prowv1.ProwJob)
	return job
}

func slimJob(job *prowv1.ProwJob) *prowv1.ProwJob {
	slim := &prowv1.ProwJob{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: job.Namespace, Name: job.Name, UID: job.UID, ResourceVersion: job.ResourceVersion,
			Annotations: only(job.Annotations, v1alpha1.RevivalsAnnotation, v1alpha1.SpotBuildAnnotation),
		},
		Spec:   prowv1.ProwJobSpec{Cluster: job.Spec.Cluster},
		Status: prowv1.ProwJobStatus{State: job.Status.State, CompletionTime: job.Status.CompletionTime},
	}
	if metav1.HasAnnotation(job.ObjectMeta, v1alpha1.OriginalSpecAnnotation) {
		metav1.SetMetaDataAnnotation(&slim.ObjectMeta, v1alpha1.OriginalSpecAnnotation, "")
	}
	if metav1.HasAnnotation(slim.ObjectMeta, v1alpha1.RevivalsAnnotation) {
		// Revivals are counted by repo.
		slim.Spec.Job, slim.Spec.Refs, slim.Spec.ExtraRefs = job.Spec.Job, job.Spec.Refs, job.Spec.ExtraRefs
	}
	return slim
}
