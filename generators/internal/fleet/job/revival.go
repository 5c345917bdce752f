package job

import (
	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// annotateOwnFields tells the controllers of a job's own settings. Prow has no such fields, but copies
// annotations to each run.
func annotateOwnFields(prowForm, job *tree.Node) {
	annotate := func(key, value string) {
		annotations := tree.NewMap("annotations", prowForm.Get("annotations").Each()...)
		annotations.Set(tree.NewString(key, value))
		prowForm.Set(annotations)
	}
	if policy := job.Get("revival"); len(policy.Each()) > 0 {
		annotate(v1alpha1.RevivalPolicyAnnotation, string(InReadingOrder(policy).JSON()))
	}
	if capacity := job.Get("capacity").Value(); capacity != "" {
		annotate(v1alpha1.CapacityAnnotation, capacity)
	}
	if rehearse := job.Get("rehearse"); rehearse.Is(tree.Bool) {
		annotate(names.RehearseAnnotation, rehearse.Text)
	}
}
