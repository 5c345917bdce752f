package revival

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

func lossAt(pod types.UID, ago time.Duration) v1alpha1.PodLoss {
	return v1alpha1.PodLoss{PodUID: pod, Time: metav1.NewTime(time.Now().Add(-ago))}
}

func TestLedgerCountsEachPodOfTheLastHourOnce(t *testing.T) {
	var l ledger
	limits := &revivalpolicy.Config{MaxPerHour: 2}
	l.note(lossAt("old", 61*time.Minute), "a")
	l.note(lossAt("recent", 59*time.Minute), "a")
	l.note(lossAt("recent", 59*time.Minute), "a")
	first := lossAt("first", 0)
	if l.reserve(first, "b", limits) != "" || !strings.Contains(l.reserve(lossAt("second", 0), "c", limits), "(maxPerHour)") {
		t.Fatalf("one of two should be left: %v", l.entries)
	}
	l.release(first)
	if l.reserve(lossAt("second", 0), "c", limits) != "" {
		t.Fatal("a write that failed still counts")
	}
}

func TestOneRepoGetsHalfOfTheHour(t *testing.T) {
	var l ledger
	limits := &revivalpolicy.Config{MaxPerHour: 3}
	l.note(lossAt("first", time.Minute), "greedy")
	if l.reserve(lossAt("second", 0), "greedy", limits) != "" || !strings.Contains(l.reserve(lossAt("third", 0), "greedy", limits), "its repo has had its 2 ") {
		t.Fatalf("it should have had two of three: %v", l.entries)
	}
	if reached := l.reserve(lossAt("other", 0), "modest", limits); reached != "" {
		t.Errorf("for another repo, %s", reached)
	}
}
