package migrate

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The Kubernetes project gives a range for each kind of job. These are the tops, since too little memory breaks a job.
var guesses = []struct {
	kind    string
	matches *regexp.Regexp
	amounts map[corev1.ResourceName]string
}{
	{"lint", regexp.MustCompile(`lint`), map[corev1.ResourceName]string{"cpu": "4", "memory": "8G"}},
	{"verify", regexp.MustCompile(`verify`), map[corev1.ResourceName]string{"cpu": "2", "memory": "2G"}},
	{"build or test", regexp.MustCompile(``), map[corev1.ResourceName]string{"cpu": "4", "memory": "4G"}},
}

// resize adds to fields what makes each container's limits equal its requests, and reports whether it had to guess.
func resize(job *rules.Job, fields *tree.Node, report diag.Reporter) (guessed bool) {
	if job.Waiver(rules.Resources) != nil {
		return false
	}
	for _, c := range job.Final.Base().Spec.Containers {
		sizes, guess := resizeContainer(job.Name, c, report, job.Pos)
		guessed = guessed || guess
		if sizes == nil {
			continue
		}
		if job.Fields.Get("extraContainers", c.Name) == nil {
			fields.Set(sizes)
			continue
		}
		extras := tree.NewMap("extraContainers", fields.Get("extraContainers").Each()...)
		extras.Set(tree.NewMap(c.Name, sizes))
		fields.Set(extras)
	}
	return guessed
}

func resizeContainer(name string, c corev1.Container, report diag.Reporter, at diag.Pos) (sizes *tree.Node, guessed bool) {
	// The name decides if it can, and then the command.
	guess := guesses[len(guesses)-1]
	for _, text := range []string{strings.Join(slices.Concat(c.Command, c.Args), " "), name} {
		for _, g := range slices.Backward(guesses[:len(guesses)-1]) {
			if g.matches.MatchString(text) {
				guess = g
			}
		}
	}
	mark := []string{"A guess for a " + guess.kind + " job. Check it against what the job uses."}
	requests, limits := tree.NewMap("requests"), tree.NewMap("limits")
	for _, resource := range rules.Sized {
		request, limit := c.Resources.Requests[resource], c.Resources.Limits[resource]
		switch {
		case request.IsZero() && limit.IsZero():
			guessed = true
			requests.Set(rules.Amount(resource, guess.amounts[resource]))
			limits.Set(rules.Amount(resource, guess.amounts[resource]))
		case request.IsZero():
			requests.Set(rules.Amount(resource, limit.String()))
		case !request.Equal(limit):
			limits.Set(rules.Amount(resource, request.String()))
			if limit.Cmp(request) > 0 {
				report.Warnf(at, "", "its %s limit falls from %s to its request of %s; raise both if it uses more", resource, &limit, &request)
			}
		}
	}
	sizes = tree.NewMap("resources", slices.DeleteFunc([]*tree.Node{requests, limits}, func(n *tree.Node) bool { return len(n.Children) == 0 })...)
	if len(c.Resources.Requests)+len(c.Resources.Limits) == 0 {
		sizes = requests.As("size")
	}
	if guessed {
		sizes.Comments = mark
	}
	if len(sizes.Children) == 0 {
		return nil, false
	}
	return sizes, guessed
}
