package jobdiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// grant is a secret or privilege, worded to follow "gains".
type grant string

// The starts of grants that have a name.
const (
	secret         = "the secret"
	serviceAccount = "the service account"
	capability     = "the capability"
	nodePath       = "the node's path"
	writeAccess    = "write access to "
)

func keyOfSecret(key string) string { return "the key " + key + " of " + secret }

func (g grant) isCapability() bool { return strings.HasPrefix(string(g), capability) }

// isAmong also finds a key within its whole secret, and a path within a folder.
func (g grant) isAmong(grants []grant) bool {
	return slices.ContainsFunc(grants, func(other grant) bool {
		isKeyOf := strings.HasPrefix(string(other), secret+" ") && strings.HasSuffix(string(g), " of "+string(other))
		isBelow := strings.Contains(string(other), nodePath) && strings.HasPrefix(string(g), strings.TrimSuffix(string(other), "/")+"/")
		return g == other || isKeyOf || isBelow
	})
}

// gained compares jobs as wholes.
func gained(before, after *tree.Node) []grant {
	had := grantsOf(before)
	gains := slices.DeleteFunc(grantsOf(after), func(g grant) bool { return slices.Contains(had, g) })
	if keptFromRoot(before) && !keptFromRoot(after) && after.Get("spec") == nil {
		gains = append(gains, rightToRoot)
	}
	if before.Get("decoration_config", "censor_secrets").True() && !after.Get("decoration_config", "censor_secrets").True() {
		gains = append(gains, "logs in which secrets are not censored")
	}
	return gains
}

func keptFromRoot(job *tree.Node) (kept bool) {
	job.Walk(func(n *tree.Node) {
		switch n.Key {
		case "runAsNonRoot":
			kept = kept || n.True()
		case "runAsUser", "run_as_user":
			isOtherUser := n.Is(tree.Number) && n.Text != "0"
			kept = kept || isOtherUser
		}
	})
	return kept
}

// grantsOf leaves a pod's security contexts to its containers. It has those in Tekton's specs, whose pods are not known.
func grantsOf(job *tree.Node) (grants []grant) {
	for _, part := range job.Each() {
		if part.Key == "decoration_config" || strings.HasSuffix(part.Key, "spec") {
			grants = append(grants, grantsIn(part)...)
		}
		if strings.HasSuffix(part.Key, "_spec") {
			grants = append(grants, privilegesIn(part)...)
		}
	}
	grants = append(grants, named(serviceAccount, cmp.Or(
		job.Get("spec", "serviceAccountName"), job.Get("spec", "serviceAccount"), job.Get("decoration_config", "default_service_account_name"),
	), job.Get("pipeline_run_spec", "taskRunTemplate", "serviceAccountName"), job.Get("tekton_pipeline_run_spec", "v1beta1", "taskRunTemplate", "serviceAccountName"))...)
	slices.Sort(grants)
	return slices.Compact(grants)
}

func named(what string, names ...*tree.Node) (grants []grant) {
	for _, name := range names {
		if name.Value() != "" {
			grants = append(grants, grant(what+" "+name.Text))
		}
	}
	return grants
}

// grantsIn goes by the names of fields, at any depth, and so covers every kind of volume.
// Unlike rules.Needs, it counts optional secrets.
func grantsIn(part *tree.Node) (grants []grant) {
	add := func(what string, names ...*tree.Node) { grants = append(grants, named(what, names...)...) }
	part.Walk(func(n *tree.Node) {
		switch n.Key {
		case "secretName", "gcs_credentials_secret", "s3_credentials_secret", "cookiefile_secret":
			add(secret, n)
		case "secret", "secretRef", "nodePublishSecretRef", "oauth_token_secret", "github_app_private_key_secret":
			add(secret, n.Get("name"))
		case "secretKeyRef":
			add(keyOfSecret(n.Get("key").Value()), n.Get("name"))
		case "ssh_key_secrets":
			add(secret, n.Each()...)
		case "imagePullSecrets":
			for _, reference := range n.Each() {
				add(secret, reference.Get("name"))
			}
		case "secretProviderClass":
			add("the secrets of the provider class", n)
		case "serviceAccountToken":
			grants = append(grants, grant("a token for "+cmp.Or(n.Get("audience").Value(), "the API server")))
		case "hostPath":
			add(nodePath, n.Get("path"))
		case "hostPort":
			add("the node's port", n)
		case "hostNetwork", "hostPID", "hostIPC", "shareProcessNamespace", "automountServiceAccountToken":
			if n.True() {
				add("the privilege "+n.Key+":", n)
			}
		}
	})
	return grants
}

func privilegesIn(part *tree.Node) (grants []grant) {
	part.Walk(func(n *tree.Node) {
		isOn := n.True() && (n.Key == "privileged" || n.Key == "allowPrivilegeEscalation")
		isRoot := n.Key == "runAsUser" && n.Text == "0"
		isProfile := n.Key == "seccompProfile" || n.Key == "appArmorProfile"
		switch {
		case n.Key == "capabilities":
			grants = append(grants, named(capability, n.Get("add").Each()...)...)
		case isOn, isRoot:
			grants = append(grants, named("the privilege "+n.Key+":", n)...)
		case isProfile && n.Get("type").Value() == "Unconfined":
			grants = append(grants, named("the privilege "+n.Key+":", n.Get("type"))...)
		}
	})
	return grants
}
