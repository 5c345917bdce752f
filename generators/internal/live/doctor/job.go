package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/gcsupload"
	"sigs.k8s.io/prow/pkg/pjutil"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/trial"
)

const (
	jobName  = "bowsprit-doctor"
	greeting = "The fleet runs jobs."
	// Plank ends a job whose pod does not start. This is for a Plank that does nothing.
	longestJob = 45 * time.Minute
)

// RunJob follows an Await that found no failure. It starts a small job, and adds how that went to the report.
func (d *Doctor) RunJob(ctx context.Context, notes *kube.Printer) Report {
	service := d.reached[d.Fleet.Service()]
	clusters := slices.DeleteFunc(d.Fleet.Rendered(), func(c *fleet.Cluster) bool { return !c.Autoscaled() })
	if service == nil || len(clusters) == 0 {
		d.check("job", nil).fail("declare both in clusters/", "it takes a cluster that runs Prow, and one that runs jobs")
		return d.report
	}
	cluster := clusters[max(0, slices.IndexFunc(clusters, func(c *fleet.Cluster) bool { return !c.Trusted }))]
	c := d.check("job", cluster)
	job, err := d.newJob(cluster)
	if err == nil {
		err = service.Create(ctx, job)
	}
	if err != nil {
		c.fail("see to the default decoration in prow/, and to your own right to create ProwJobs", "it could not be started: %v", err)
		return d.report
	}
	describe := fmt.Sprintf("kubectl --context %s -n %s describe pod %s", cluster.Name, d.Fleet.PodNamespace(), job.Name)
	patient, cancel := context.WithTimeout(ctx, longestJob)
	defer cancel()
	if err := service.Follow(patient, job, notes); err != nil {
		c.fail(describe, "it is still %s: %v", job.Status.State, err)
	} else if job.Status.State != prowv1.SuccessState {
		c.fail(describe, "it ended in %s: %s", job.Status.State, job.Status.Description)
	}
	c.pass("it passed: %s", job.Status.URL)
	if !c.isFlawed {
		d.checkLog(ctx, cluster, job)
	}
	return d.report
}

// newJob is decorated as the fleet's own are, and reports nowhere.
func (d *Doctor) newJob(cluster *fleet.Cluster) (*prowv1.ProwJob, error) {
	size := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("64Mi")}
	periodic := &config.Periodic{Interval: "24h", JobBase: config.JobBase{
		Name: jobName, Cluster: cluster.Name, UtilityConfig: config.UtilityConfig{Decorate: new(true)},
		Spec: &corev1.PodSpec{Containers: []corev1.Container{{
			Image: "public.ecr.aws/docker/library/busybox:1.37", Command: []string{"echo", greeting}, Resources: corev1.ResourceRequirements{Requests: size, Limits: size},
		}}},
	}}
	if err := prowloader.NewFinalizer(d.Prow, nil).Finalize(prowjob.Job{Periodic: periodic}); err != nil {
		return nil, err
	}
	job := pjutil.NewProwJob(pjutil.PeriodicSpec(*periodic), nil, nil, pjutil.RequireScheduling(d.Prow.Scheduler.Enabled))
	job.Namespace = d.Fleet.ProwNamespace()
	trial.Silence(&job.Spec)
	return &job, nil
}

func (d *Doctor) checkLog(ctx context.Context, cluster *fleet.Cluster, job *prowv1.ProwJob) {
	const longestLog = 1 << 20
	c, layout := d.check("job's log", cluster), job.Spec.DecorationConfig.GCSConfiguration
	bucket, inS3 := strings.CutPrefix(layout.Bucket, "s3://")
	if d.account == nil || !inS3 {
		c.skip("reading it takes AWS credentials, and a bucket in S3")
		return
	}
	build := downwardapi.NewJobSpec(job.Spec, job.Status.BuildID, job.Name)
	_, dir, _ := gcsupload.PathsForJob(layout, &build, "")
	key := path.Join(dir, "build-log.txt")
	var text []byte
	object, err := s3.NewFromConfig(d.account.In(d.Fleet.Home())).GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(object.Body, longestLog))
		err = errors.Join(err, object.Body.Close())
	}
	if fix := fmt.Sprintf("kubectl --context %s -n %s logs %s -c sidecar", cluster.Name, d.Fleet.PodNamespace(), job.Name); err != nil {
		c.fail(fix, "s3://%s/%s cannot be read: %v", bucket, key, err)
	} else if !strings.Contains(string(text), greeting) {
		c.fail(fix, "s3://%s/%s lacks what the job printed", bucket, key)
	}
	c.pass("s3://%s/%s says %q", bucket, key, greeting)
}
