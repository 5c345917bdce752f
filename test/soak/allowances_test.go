package soak

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
)

// The allowances.
const (
	misdirected = "sent to a removed node"
	collected   = "hit by the pod collector"
	untolerated = "evicted for a taint"
)

// excuse counts a loss that Kubernetes brought about.
func (s *soak) excuse(job *prowv1.ProwJob, loss v1alpha1.PodLoss) bool {
	revivals := v1alpha1.RevivalsOf(job).Revivals
	hadEarlierPod := len(revivals) > 0 && revivals[0].PodUID != loss.PodUID
	switch {
	case s.sentToARemovedNode(loss):
		s.tally.excused[misdirected]++
	case hadEarlierPod && loss.Cause == v1alpha1.CauseVanished && s.kubernetesDeleted(podCollection, job, loss):
		s.tally.excused[collected]++
	case s.IsPool && loss.Cause == v1alpha1.CauseNodeLost && s.kubernetesDeleted(taintEviction, job, loss):
		s.tally.excused[untolerated]++
	default:
		return false
	}
	return true
}

// sentToARemovedNode is the scheduler's doing: its cache can be a minute old after the API server has restarted.
// The pod never ran. If our own watch missed it too, that is all that is known.
func (s *soak) sentToARemovedNode(loss v1alpha1.PodLoss) bool {
	var removal v1alpha1.NodeRemoval
	if s.Build.Client.Get(s.t.Context(), client.ObjectKey{Name: loss.Node}, &removal) != nil || removal.Status.TerminationRequestedAt == nil {
		return false
	}
	bound, seen := s.bound[loss.PodUID]
	return seen && !bound.Before(removal.Status.TerminationRequestedAt.Time) || !seen && loss.Seconds == 0
}

// How kube-controller-manager logs a deletion.
const (
	// It deletes the pod of a lost node by name, and so can hit the next one.
	podCollection = `"PodGC is force deleting Pod"`
	// After the API server has restarted, its cache may still show the NoExecute taint that Karpenter's new nodes begin with.
	taintEviction = `"Deleting pod" controller="taint-eviction-controller"`
)

// kubernetesDeleted reports whether it went for the pod's name in the minute before the loss, unless the test had failed.
func (s *soak) kubernetesDeleted(how string, job *prowv1.ProwJob, loss v1alpha1.PodLoss) bool {
	log, err := os.ReadFile(filepath.Join(s.Options.Dir, "logs", lab.Build, "kube-controller-manager.log"))
	must(s.t, err)
	deletions := regexp.MustCompile(`(?m)^I(\d{4} \S+) .*`+how+`.*/`+job.Name+`"`).FindAllSubmatch(log, -1)
	return s.failed[loss.PodUID].IsZero() && slices.ContainsFunc(deletions, func(line [][]byte) bool {
		at, err := time.ParseInLocation("2006 0102 15:04:05", loss.Time.Local().Format("2006 ")+string(line[1]), time.Local)
		must(s.t, err)
		return at.After(loss.Time.Add(-time.Minute)) && at.Before(loss.Time.Add(rounding))
	})
}
