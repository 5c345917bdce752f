package prow

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Prow clones repositories here.
const scratchPath = "/var/tmp"

// jobsVolume is one flat folder, because Prow watches only the top one. No shard is optional: a
// pod waits rather than start with some of its jobs.
func jobsVolume(shards int) corev1.VolumeSource {
	projected := &corev1.ProjectedVolumeSource{}
	for shard := 1; shard <= shards; shard++ {
		projected.Sources = append(projected.Sources, corev1.VolumeProjection{
			ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: shardName(shard, shards)}},
		})
	}
	return corev1.VolumeSource{Projected: projected}
}

func (c component) pod(model *fleet.Fleet, cluster *fleet.Cluster, program Program) corev1.PodSpec {
	installation := model.Installation
	settings := installation.Components[c.name]
	b := &k8s.PodBuilder{Container: corev1.Container{
		Image:     installation.ImageRepository + "/" + c.name + ":" + installation.Version,
		Env:       []corev1.EnvVar{{Name: "HOME", Value: scratchPath}, {Name: "TMPDIR", Value: scratchPath}, {Name: "AWS_REGION", Value: cluster.Region}},
		Resources: settings.Resources(),
	}}
	b.NodeSelector = labels.Merge(installation.NodeSelector, labels.Set{corev1.LabelArchStable: "amd64"})
	b.Tolerations = installation.Tolerations
	switch fleet.Feature(c.name) {
	case fleet.Artifacts:
		b.Container.Image, b.Container.Args = model.ControllerImage, []string{"artifacts", "--bucket=" + installation.Bucket, "--address=:8888"}
	case fleet.Rehearse:
		b.Container.Image, b.Container.Args = model.ControllerImage, rehearsalArgs(model)
	}
	for _, arg := range c.args {
		b.Container.Args = append(b.Container.Args, strings.Replace(arg, "BUCKET", "s3://"+installation.Bucket+"/"+names.StateFolder, 1))
	}
	b.Mount("scratch", scratchPath, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	if c.needs.has(needsConfig) {
		b.Mount("config", "/etc/config", k8s.FromConfigMap(configMapName), "--config-path=/etc/config/config.yaml", "--cache-dir-base="+scratchPath)
		b.Mount("jobs", "/etc/job-config", jobsVolume(model.JobShards), "--job-config-path=/etc/job-config")
	}
	if c.needs.has(needsPlugins) {
		b.Mount("plugins", "/etc/plugins", k8s.FromConfigMap(pluginsMapName), "--plugin-config=/etc/plugins/plugins.yaml")
	}
	c.addSecrets(b, model)
	if c.name == hook {
		// It finishes the events that it has accepted for up to three minutes, after its preStop.
		b.TerminationGracePeriodSeconds = new(int64(200))
	}
	if program.KubeconfigSecret != "" {
		b.Mount("kubeconfigs", "/etc/kubeconfigs", k8s.FromSecret(program.KubeconfigSecret), "--kubeconfig-dir=/etc/kubeconfigs")
	}
	if c.rules == nil {
		b.AutomountServiceAccountToken = new(false)
	}
	for _, arg := range settings.Args {
		b.Container.Args = append(b.Container.Args, k8s.AsText(arg))
	}
	c.addPortsAndProbes(&b.Container)
	return b.Build()
}

func (c component) addSecrets(b *k8s.PodBuilder, model *fleet.Fleet) {
	app := model.Installation.GitHubSecret
	if c.needs.has(needsGitHub) {
		b.Container.Env = append(b.Container.Env, corev1.EnvVar{Name: "GITHUB_APP_ID", ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: app}, Key: fleet.AppIDKey},
		}})
		b.Mount("github", "/etc/github", k8s.FromSecret(app, fleet.PrivateKey), "--github-app-id=$(GITHUB_APP_ID)", "--github-app-private-key-path=/etc/github/"+fleet.PrivateKey)
	}
	if c.needs.has(needsBotToken) {
		b.Mount("github", "/etc/github", k8s.FromSecret(fleet.BotSecret, fleet.TokenKey), "--github-token-path=/etc/github/"+fleet.TokenKey)
	}
	if c.needs.has(needsGitHub | needsBotToken) {
		// The second endpoint serves while ghproxy is away.
		b.Container.Args = append(b.Container.Args, "--github-endpoint=http://ghproxy", "--github-endpoint=https://api.github.com", "--github-graphql-endpoint=http://ghproxy/graphql")
	}
	if c.needs.has(needsWebhookSecret) {
		b.Mount("webhook", "/etc/webhook", k8s.FromSecret(app, fleet.HMACKey), "--hmac-secret-file=/etc/webhook/"+fleet.HMACKey)
	}
	if c.needs.has(needsSlack) {
		b.Mount("slack", "/etc/slack", k8s.FromSecret(fleet.SlackSecret, fleet.TokenKey), "--slack-token-file=/etc/slack/"+fleet.TokenKey)
	}
	if c.needs.has(needsSignIn) {
		b.Mount("sign-in", "/etc/sign-in", k8s.FromSecret(app, fleet.OAuthKey, fleet.CookieKey),
			"--oauth-url=/github-login", "--github-oauth-config-file=/etc/sign-in/"+fleet.OAuthKey, "--cookie-secret=/etc/sign-in/"+fleet.CookieKey)
	}
}

func (c component) addPortsAndProbes(container *corev1.Container) {
	if c.serves != 0 {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: "http", ContainerPort: c.serves})
	}
	if c.probePort == 0 {
		return
	}
	if !c.optional { // Those serve no metrics.
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: "metrics", ContainerPort: k8s.MetricsPort})
	}
	probe := func(path string, periodSeconds, failures int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: cmp.Or(c.probePath, path), Port: intstr.FromInt32(c.probePort)}},
			PeriodSeconds: periodSeconds, TimeoutSeconds: 5, FailureThreshold: failures,
		}
	}
	// A start can take minutes: some programs first list every ProwJob and pod.
	container.StartupProbe = probe("/healthz", 5, 120)
	container.LivenessProbe = probe("/healthz", 20, 6)
	container.ReadinessProbe = probe("/healthz/ready", 5, 3)
}
