package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Need is a named thing, and where the job asks for it.
type Need struct{ Name, Source string }

// Needs are a job's, after its presets.
type Needs struct {
	Secrets, ServiceAccounts, BoskosPools []Need
	// UnnamedPool is the evidence for a job that uses Boskos and does not say for what.
	UnnamedPool string
	// GCP is evidence that the job depends on GCP, and MaybeGCP evidence that only calls for a look.
	GCP, MaybeGCP []string
}

// passage is a command line, or a variable as NAME=value.
type passage struct{ value, source string }

// needsOf takes a job as Prow will run it, its fields as written, and the presets that it takes. What Prow's
// default decoration needs is left out: that is the cluster's concern, whichever jobs run there.
func needsOf(job *config.JobBase, fields *tree.Node, presets []*fleet.Preset, pools []string) Needs {
	var n Needs
	spec := job.Spec
	if spec == nil {
		return n
	}
	// from tells a preset's entry from the job's own, as Prow allows no name in both.
	from := func(list, noun, name string) string {
		for _, preset := range presets {
			if slices.ContainsFunc(preset.ProwForm.Get(list).Each(), func(entry *tree.Node) bool { return entry.Get("name").Value() == name }) {
				return "preset " + preset.Name
			}
		}
		return noun + " " + name
	}
	var texts []passage
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		// A flag and its value may be two arguments, or on two lines of a script.
		line := strings.ReplaceAll(strings.Join(slices.Concat(c.Command, c.Args), " "), "\\\n", " ")
		texts = append(texts, passage{strings.Join(strings.Fields(line), " "), "its command"})
		for _, v := range c.Env {
			source := from("env", "variable", v.Name)
			texts = append(texts, passage{v.Name + "=" + v.Value, source})
			if v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil {
				n.addSecret(v.ValueFrom.SecretKeyRef.Name, v.ValueFrom.SecretKeyRef.Optional, source)
			}
		}
		for _, all := range c.EnvFrom {
			if all.SecretRef != nil {
				n.addSecret(all.SecretRef.Name, all.SecretRef.Optional, "envFrom")
			}
		}
	}
	for _, volume := range spec.Volumes {
		n.addVolume(volume, from("volumes", "volume", volume.Name))
	}
	for _, secret := range spec.ImagePullSecrets {
		n.addSecret(secret.Name, nil, "spec.imagePullSecrets")
	}
	decoration := fields.Get("decoration_config")
	for _, name := range append([]*tree.Node{
		decoration.Get("gcs_credentials_secret"), decoration.Get("s3_credentials_secret"), decoration.Get("cookiefile_secret"),
		decoration.Get("oauth_token_secret", "name"), decoration.Get("github_app_private_key_secret", "name"),
	}, decoration.Get("ssh_key_secrets").Each()...) {
		n.addSecret(name.Value(), nil, "decoration_config")
	}
	account := cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, decoration.Get("default_service_account_name").Value())
	if account != "" && account != "default" {
		n.ServiceAccounts = []Need{{account, "its pod"}}
	}
	n.findBoskos(texts, pools)
	n.findGCP(job, texts)
	return n
}

func addNeed(list []Need, need Need) []Need {
	if need.Name == "" || slices.ContainsFunc(list, func(other Need) bool { return other.Name == need.Name }) {
		return list
	}
	return append(list, need)
}

func (n *Needs) addSecret(name string, optional *bool, source string) {
	if !ptr.Deref(optional, false) {
		n.Secrets = addNeed(n.Secrets, Need{name, source})
	}
}

func (n *Needs) addVolume(volume corev1.Volume, source string) {
	if volume.Secret != nil {
		n.addSecret(volume.Secret.SecretName, volume.Secret.Optional, source)
	}
	for _, part := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		if part.Secret != nil {
			n.addSecret(part.Secret.Name, part.Secret.Optional, source)
		}
	}
}

func quoteFrom(match, source string) string {
	return fmt.Sprintf("%q in %s", strings.TrimSpace(match), source)
}
