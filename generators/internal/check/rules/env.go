package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/envorder"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/pods"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var (
	// Anything else in $(...) is more likely a command, for a shell that reads the value later.
	variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	// The kubelet knows these for each Service.
	serviceVariable = regexp.MustCompile(`_SERVICE_HOST$|_PORT($|_)`)
)

func envOrder(j *Job) (found []Violation) {
	for c, at := range j.eachContainer() {
		for i, variable := range c.Env {
			for _, name := range envorder.Uses(variable.Value) {
				if why := j.whyUnexpanded(c, i, name); why != "" {
					found = addOnce(found, at(tree.Key("env"), tree.Index(i)).violation(fmt.Sprintf("it uses $(%s), %s", name, why)))
				}
			}
		}
	}
	return found
}

// whyUnexpanded returns "" if the container's variable at user can use the name.
func (j *Job) whyUnexpanded(c *corev1.Container, user int, name string) string {
	hasName := func(v corev1.EnvVar) bool { return v.Name == name }
	switch used := slices.IndexFunc(c.Env, hasName); {
	case used >= 0 && used < user:
		return ""
	case used > user:
		if source := j.placeOfEntry(place{}, "env", used, name, nil).source; strings.HasPrefix(source, "preset ") {
			return "which " + source + " sets later"
		}
		return "which comes later"
	case len(c.EnvFrom) > 0:
		return "" // It may be among those, and they come first.
	case used == user:
		return "which is itself; the image's variables cannot be used here"
	case !variableName.MatchString(name), serviceVariable.MatchString(name):
		return ""
	}
	if pod, err := pods.Of(j.Final); err == nil && slices.ContainsFunc(pod.Spec.Containers[0].Env, hasName) {
		return "which Prow sets after the job's own variables"
	}
	return "which the pod does not set"
}
