package autoscaler

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// rank puts the groups in the order of the expander "priority", if that is the first.
func (a *autoscaler) rank(ctx context.Context, expanders []string) error {
	if len(expanders) == 0 || !strings.HasPrefix(expanders[0], "priority") {
		return nil
	}
	var settings corev1.ConfigMap
	if err := a.cluster.Cached.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: names.AutoscalerPriorities}, &settings); err != nil {
		return client.IgnoreNotFound(err)
	}
	var patterns map[int][]*regexp.Regexp
	if err := yaml.Unmarshal([]byte(settings.Data["priorities"]), &patterns); err != nil {
		return err
	}
	priorityOf := func(g *group) (highest int) {
		for priority, list := range patterns {
			if slices.ContainsFunc(list, func(pattern *regexp.Regexp) bool { return pattern.MatchString(g.name) }) {
				highest = max(highest, priority)
			}
		}
		return highest
	}
	slices.SortStableFunc(a.groups, func(x, y *group) int { return cmp.Compare(priorityOf(y), priorityOf(x)) })
	return nil
}
