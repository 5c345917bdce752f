package kube

import (
	"context"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// Follow updates a ProwJob until it is complete, and tells of each state. It bears with a minute of failed calls.
func (c *Cluster) Follow(ctx context.Context, job *prowv1.ProwJob, notes *Printer) error {
	var shown string
	answered := time.Now()
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		if err := c.Get(ctx, client.ObjectKeyFromObject(job), job); err == nil {
			answered = time.Now()
		} else if apierrors.IsNotFound(err) || time.Since(answered) > time.Minute {
			return false, err
		}
		if state := strings.TrimSuffix(string(job.Status.State)+": "+job.Status.Description, ": "); state != shown {
			shown = state
			notes.Linef("The job %s is in the state %s", job.Name, state)
		}
		return job.Complete(), nil
	})
}
