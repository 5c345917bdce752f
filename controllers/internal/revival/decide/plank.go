package decide

import (
	"slices"
	"strings"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// These are how Plank describes a pod that has failed or is going. Its timeouts are not among them:
// Plank deletes the pod first, so refusing one would restart the job for ever.
var reactions = []string{"Job failed.", "Pod got deleted unexpectedly", "Job pod was evicted", "Job pod reached max revivals", "Job pod was OOM killed"}

// IsRed reports whether a status shows as a failed check.
func IsRed(status prowv1.ProwJobStatus) bool {
	return status.State == prowv1.FailureState || status.State == prowv1.ErrorState
}

// ReactsToPod reports whether a status is one that Plank could give a job that has lost its pod.
func ReactsToPod(status prowv1.ProwJobStatus) bool {
	return IsRed(status) && slices.ContainsFunc(reactions, func(reaction string) bool { return strings.HasPrefix(status.Description, reaction) })
}

// madePodTwice reports whether Plank ends a job because its pod exists. It does so when its cache is more than
// ten seconds behind, as after an API server's restart.
func madePodTwice(status prowv1.ProwJobStatus) bool {
	return status.State == prowv1.ErrorState && strings.HasPrefix(status.Description, "Pod can not be created") && strings.HasSuffix(status.Description, "already exists")
}
