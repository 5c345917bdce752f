package revival

import (
	"context"
	"encoding/json"
	"path"
	"strings"
	"time"

	"github.com/GoogleCloudPlatform/testgrid/metadata"
	"github.com/sirupsen/logrus"
	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/gcsupload"
	prowio "sigs.k8s.io/prow/pkg/io"
	"sigs.k8s.io/prow/pkg/io/providers"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

// storageTimeout is short, since a revival waits for it.
const storageTimeout = 3 * time.Second

// lostBuilds writes to the folders of builds whose pods were lost. Crier knows only a job's latest.
type lostBuilds struct {
	open func() (prowio.Opener, error)
}

// closeBuild never holds up a revival: a build that it cannot mark only shows as unfinished.
func (c *Controller) closeBuild(ctx context.Context, job *prowv1.ProwJob, lost v1alpha1.PodLoss) {
	decoration := job.Spec.DecorationConfig
	if decoration == nil || decoration.GCSConfiguration == nil || lost.BuildID == "" || lost.BuildID == lost.NextBuildID {
		return
	}
	if err := c.builds.finish(ctx, job, lost); err != nil {
		_ = c.emit(ctx, job, lost.PodUID, corev1.EventTypeWarning, "BuildNotMarked", "Build "+lost.BuildID+" gets no finished.json: "+err.Error())
	}
}

// finish writes finished.json. It keeps the metadata in one that the sidecar had time to write.
func (b lostBuilds) finish(ctx context.Context, job *prowv1.ProwJob, lost v1alpha1.PodLoss) error {
	ctx, cancel := context.WithTimeout(ctx, storageTimeout)
	defer cancel()
	storage, err := b.open()
	if err != nil {
		return err
	}
	layout, build := job.Spec.DecorationConfig.GCSConfiguration, downwardapi.NewJobSpec(job.Spec, lost.BuildID, job.Name)
	_, dir, _ := gcsupload.PathsForJob(layout, &build, "")
	file, err := providers.StoragePath(layout.Bucket, path.Join(dir, prowv1.FinishedStatusFile))
	if err != nil {
		return err
	}
	logger := logrus.WithField("prowjob", job.Name)
	var finished metadata.Finished
	if text, err := prowio.ReadContent(ctx, logger, storage, file); err == nil {
		_ = json.Unmarshal(text, &finished) // What cannot be read is replaced.
	}
	if finished.Metadata == nil {
		finished.Metadata = metadata.Metadata{}
	}
	finished.Timestamp, finished.Passed, finished.Result = new(lost.Time.Unix()), new(false), "ABORTED"
	finished.Metadata["lost"], finished.Metadata["next-build"] = decide.Phrase(lost.Cause), lost.NextBuildID
	if strings.Contains(job.Status.URL, lost.NextBuildID) {
		finished.Metadata["next-build-url"] = job.Status.URL
	}
	text, err := json.Marshal(finished)
	if err != nil {
		return err
	}
	return prowio.WriteContent(ctx, logger, storage, file, text, prowio.WriterOptions{PreconditionDoesNotExist: new(false)})
}
