package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
)

func (d *Doctor) checkSecrets(ctx context.Context, cluster *fleet.Cluster, live *kube.Cluster) {
	c := d.check("Secrets", cluster)
	var found []string
	for _, wanted := range d.Fleet.Secrets(cluster) {
		key := client.ObjectKey{Namespace: wanted.Namespace, Name: wanted.Name}
		var secret corev1.Secret
		err := live.Get(ctx, key, &secret)
		lacking := slices.DeleteFunc(slices.Clone(wanted.Keys), func(key string) bool { return len(secret.Data[key]) > 0 })
		if c.isMissing(err) {
			c.fail(d.provide(cluster, wanted, false, wanted.Keys), "the Secret %s does not exist", key)
		} else if err == nil && len(lacking) > 0 {
			c.fail(d.provide(cluster, wanted, true, lacking), "the Secret %s lacks the key %s", key, strings.Join(lacking, " and the key "))
		}
		found = append(found, key.String())
	}
	for _, name := range slices.Sorted(maps.Keys(cluster.Offers.ServiceAccounts)) {
		key := client.ObjectKey{Namespace: d.Fleet.PodNamespace(), Name: name}
		if cluster.Autoscaled() && c.isMissing(live.Get(ctx, key, &corev1.ServiceAccount{})) {
			c.fail("add it in clusters/"+cluster.Name+"/", "the service account %s, which the cluster offers to jobs, does not exist", key)
		}
	}
	if found != nil {
		c.pass("it has %s", strings.Join(found, ", "))
	}
}

// provide is the advice for a Secret that is missing, or lacks keys.
func (d *Doctor) provide(cluster *fleet.Cluster, secret fleet.Secret, exists bool, keys []string) string {
	var fields, flags []string
	for _, key := range keys {
		fields, flags = append(fields, fmt.Sprintf(`%q: "..."`, key)), append(flags, "--from-file="+key+"=FILE")
	}
	kubectl := fmt.Sprintf("kubectl --context %s -n %s ", cluster.Name, secret.Namespace)
	var fix string
	switch {
	case secret.Remote != "":
		fix = fmt.Sprintf("give %s in Secrets Manager the JSON {%s}; if it has that, see %sdescribe externalsecret %s", secret.Remote, strings.Join(fields, ", "), kubectl, secret.Name)
	case exists:
		fix = fmt.Sprintf(`%spatch secret %s --patch '{"stringData": {%s}}'`, kubectl, secret.Name, strings.Join(fields, ", "))
	default:
		fix = strings.TrimSpace(kubectl + "create secret generic " + secret.Name + " " + strings.Join(flags, " "))
	}
	if !exists && slices.Contains(keys, fleet.AppIDKey) {
		return connectGitHub + "; or for an App that you have, " + fix
	}
	return fix
}
