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

// StateOf returns a ProwJob's state, with its description if it has one.
func StateOf(job *prowv1.ProwJob) string {
	return strings.TrimSuffix(string(job.Status.State)+": "+job.Status.Description, ": ")
}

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
		if state := StateOf(job); state != shown {
			shown = state
			notes.Linef("The job %s is in the state %s", job.Name, state)
		}
		return job.Complete(), nil
	})
}
