package revival

import (
	"slices"
	"testing"
	"time"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

func TestFailedReleasesBackOff(t *testing.T) {
	var h holds
	expiry := time.Now()
	h.extend("job", decide.Hold{Pod: "pod"}, expiry, 0)
	var tries []int
	for second := 1; second < 200; second++ {
		if now := expiry.Add(time.Duration(second) * time.Second); len(h.due(now)) > 0 {
			tries = append(tries, second)
			h.backOff("pod", now)
		}
	}
	if want := []int{1, 2, 4, 8, 16, 32, 64, 124, 184}; !slices.Equal(tries, want) {
		t.Errorf("it tried after %v s, want %v", tries, want)
	}
}
