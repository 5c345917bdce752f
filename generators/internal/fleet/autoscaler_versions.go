package fleet

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The minor versions, of 1.x, whose flags are known.
const (
	OldestAutoscaler = 32
	NewestAutoscaler = 36
)

// defaultAutoscalers has, for each of them, the newest release whose image is known to be published.
var defaultAutoscalers = map[int]string{32: "1.32.5", 33: "1.33.4", 34: "1.34.3", 35: "1.35.0", 36: "1.36.1"}

// Minor returns x of the autoscaler's version 1.x.y.
func (a Autoscaler) Minor() int { return Minor(a.Version) }

// checkAutoscalerRelease reports what is known to be wrong with one release. It returns false after an error.
func checkAutoscalerRelease(autoscaler Autoscaler, written *tree.Node, report diag.Reporter) bool {
	const lateFlag = "force-delete-failed-nodes"
	better := defaultAutoscalers[autoscaler.Minor()]
	if flag := autoscaler.Flags.Get(lateFlag); flag != nil && flag.Kind != tree.Null && slices.Contains([]string{"1.32.0", "1.33.0"}, autoscaler.Version) {
		report.Errorf(flag.Pos, "autoscaler.flags."+lateFlag, "cluster-autoscaler %s has no such flag, and would not start; use %s", autoscaler.Version, better)
		return false
	}
	if slices.Contains([]string{"1.32.0", "1.33.0", "1.34.0"}, autoscaler.Version) {
		report.ByRule(SettingsAgree).Warnf(written.Get("version").Pos, "autoscaler.version", "cluster-autoscaler %s is known to crash; remove this to get %s", autoscaler.Version, better)
	}
	return true
}
