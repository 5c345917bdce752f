package rules

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Sized are the resources that every container must state.
var Sized = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// Amount is a field for an amount, as a person would write it.
func Amount(resource corev1.ResourceName, text string) *tree.Node {
	if strings.Trim(text, "0123456789") == "" {
		return &tree.Node{Kind: tree.Number, Key: string(resource), Text: text}
	}
	return tree.NewString(string(resource), text)
}

func (j *Job) containers() []corev1.Container {
	if spec := j.Final.Base().Spec; spec != nil {
		return spec.Containers
	}
	return nil
}

// whose names a container only where there are several.
func (j *Job) whose(c corev1.Container, text string) string {
	if len(j.containers()) > 1 {
		return c.Name + "'s " + text
	}
	return text
}

func equalResources(j *Job) []Violation {
	var faults []string
	for _, c := range j.containers() {
		for _, name := range Sized {
			request, limit := c.Resources.Requests[name], c.Resources.Limits[name]
			switch what := j.whose(c, string(name)); {
			case request.IsZero() && limit.IsZero():
				faults = append(faults, what+" has no request or limit")
			case request.IsZero():
				faults = append(faults, what+" has no request")
			case limit.IsZero():
				faults = append(faults, what+" has no limit")
			case !request.Equal(limit):
				faults = append(faults, fmt.Sprintf("%s has the request %s and the limit %s", what, &request, &limit))
			}
		}
	}
	if !j.On.Autoscaled() || faults == nil {
		return nil
	}
	return []Violation{{What: strings.Join(faults, ", and "), field: []string{"resources"}}}
}

func sizeCap(j *Job) (found []Violation) {
	for _, most := range j.checker.fleet.Rules.MaxSize.Each() {
		limit := resource.MustParse(strings.TrimSpace(most.Text))
		name := corev1.ResourceName(most.Key)
		for _, c := range j.containers() {
			amount := c.Resources.Limits[name]
			if request := c.Resources.Requests[name]; request.Cmp(amount) >= 0 {
				amount = request
			}
			if amount.Cmp(limit) > 0 {
				part := j.whose(c, most.Key)
				what := fmt.Sprintf("%s is %s, and rules.maxSize allows %s", part, &amount, most.Text)
				found = append(found, Violation{About: part, What: what, field: []string{"size"}, aboutPart: true})
			}
		}
	}
	return found
}
