package revivalpolicy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Rule opts out the jobs that meet all of its conditions.
type Rule struct {
	Labels      map[string]string `json:"labels,omitempty"`
	NamePattern *regexp.Regexp    `json:"namePattern,omitempty"`
	BoskosPool  string            `json:"boskosPool,omitempty"`
	Trusted     *bool             `json:"trusted,omitempty"`
}

// Matches takes whether the job's cluster is trusted.
func (r Rule) Matches(job Job, trusted bool) bool {
	for key, want := range r.Labels {
		if value, ok := job.Labels[key]; !ok || value != want {
			return false
		}
	}
	if r.Trusted != nil && *r.Trusted != trusted {
		return false
	}
	// What must not run twice must not when it is tried either, under another name.
	realName := cmp.Or(job.Annotations[names.TrialAnnotation], job.Spec.Job)
	if r.NamePattern != nil && !r.NamePattern.MatchString(job.Spec.Job) && !r.NamePattern.MatchString(realName) {
		return false
	}
	return r.BoskosPool == "" || mentions(job.Spec.PodSpec, r.BoskosPool)
}

// mentions looks for a whole word in the commands, arguments and variables. Each test tool has a
// flag of its own for the pool, and a needless match costs only a revival.
func mentions(pod *corev1.PodSpec, word string) bool {
	if pod == nil {
		return false
	}
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	for _, container := range pod.Containers {
		texts := slices.Concat(container.Command, container.Args)
		for _, variable := range container.Env {
			texts = append(texts, variable.Value)
		}
		for _, text := range texts {
			// A shell's ${POOL:-name} names a pool too.
			if slices.Contains(strings.FieldsFunc(strings.ReplaceAll(text, ":-", " "), separates), word) {
				return true
			}
		}
	}
	return false
}
