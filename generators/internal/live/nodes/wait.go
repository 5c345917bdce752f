package nodes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

const (
	pollInterval = time.Second
	// silenceLimit is how long the controller may take to notice a request before the user is told.
	silenceLimit = 20 * time.Second
	// outageLimit is how long a wait, which can last hours, bears with an API server that is out of reach.
	outageLimit = 5 * time.Minute
)

// tally reports on one command's removals. A failure for one node does not stop the others.
type tally struct {
	kube.Session
	wait   bool
	wanted v1alpha1.RemovalPhase

	accepted      []*v1alpha1.NodeRemoval
	total, failed int
}

// record takes what was done for one node, and the removal to follow, if any.
func (t *tally) record(name string, removal *v1alpha1.NodeRemoval, done string, err error) {
	t.total++
	if err != nil {
		t.failed++
		t.Notes.Linef("%s: %v", name, explain(t.Session, err))
		return
	}
	to := t.Results
	if removal != nil {
		t.accepted = append(t.accepted, removal)
		if t.wait {
			to = t.Notes // The result is still to come.
		}
	}
	to.Linef("%s: %s", name, done)
}

// finish waits, if that was asked for, and says of how many nodes the failure is true.
func (t *tally) finish(ctx context.Context, failure string) error {
	if t.wait && len(t.accepted) > 0 {
		t.Notes.Linef("Waiting. If you interrupt this, the controller carries on.")
		if err := t.follow(ctx); err != nil {
			return fmt.Errorf("gave up waiting, though the controller carries on: %w", err)
		}
	}
	if t.failed > 0 {
		return fmt.Errorf("%d of %s %s", t.failed, diag.Count(t.total, "node"), failure)
	}
	return nil
}

// follow polls, which unlike a watch needs no care across dropped connections and expired tokens.
func (t *tally) follow(ctx context.Context) error {
	began := time.Now()
	shown := map[string]string{}
	var outage time.Time
	return wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		current, err := removals(ctx, t.Session)
		if err != nil {
			if outage.IsZero() {
				outage = time.Now()
				t.Notes.Linef("Cannot read the removals; trying again for %s: %v", outageLimit, err)
			} else if time.Since(outage) > outageLimit {
				return false, err
			}
			return false, nil
		}
		outage = time.Time{}
		t.accepted = slices.DeleteFunc(t.accepted, func(ours *v1alpha1.NodeRemoval) bool {
			removal := current[ours.Name]
			if removal == nil || removal.UID != ours.UID || removal.Status.Phase.Finished() {
				t.conclude(ours, removal)
				return true
			}
			if line := progress(removal, time.Since(began)); line != shown[ours.Name] {
				shown[ours.Name] = line
				t.Notes.Linef("%s %s: %s", time.Now().Format(time.TimeOnly), ours.Name, line)
			}
			return false
		})
		return len(t.accepted) == 0, nil
	})
}

func (t *tally) conclude(ours, current *v1alpha1.NodeRemoval) {
	if current == nil || current.UID != ours.UID {
		t.failed++
		t.Results.Linef("%s: the NodeRemoval was deleted before its outcome was seen", ours.Name)
		return
	}
	if current.Status.Phase != t.wanted {
		t.failed++
	}
	t.Results.Linef("%s: %s", ours.Name, describe(current.Status))
}

func progress(removal *v1alpha1.NodeRemoval, waited time.Duration) string {
	switch {
	case removal.Status.Phase != "":
		return describe(removal.Status)
	case waited > silenceLimit:
		return "the controller has not seen the request; is it running?"
	}
	return ""
}

func describe(status v1alpha1.NodeRemovalStatus) string {
	if status.Message == "" {
		return string(status.Phase)
	}
	return fmt.Sprintf("%s: %s", status.Phase, status.Message)
}
