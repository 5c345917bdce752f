// Package controllers renders the revival and removal controllers.
package controllers

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// HasConfigMap reports whether a controller's policy is in a ConfigMap of this name on the cluster.
func HasConfigMap(model *fleet.Fleet, cluster *fleet.Cluster, namespace, name string) bool {
	switch name {
	case names.Removal:
		return cluster.Autoscaled() && namespace == names.RemovalNamespace
	case names.Revival:
		return model.Revival != nil && cluster.RunsProw() && namespace == model.ProwNamespace()
	}
	return false
}

func controllerMeta(name, namespace string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: namespace, Labels: k8s.Labels(name, "bowsprit")}
}

// early has Argo CD apply an object before the pods that need it.
func early(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.Annotations = map[string]string{k8s.WaveAnnotation: k8s.WaveSettings}
	return meta
}

// policyConfigMap is mounted by controllerPod. The controller reads it again when it changes.
func policyConfigMap(meta metav1.ObjectMeta, policy *tree.Node) (*corev1.ConfigMap, error) {
	text, err := policy.YAML()
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: early(meta), Data: map[string]string{names.PolicyKey: string(text)},
	}, err
}

// controllerPod starts a pod for one of bowsprit-controller's commands. Its replicas prefer different nodes.
func controllerPod(model *fleet.Fleet, cluster *fleet.Cluster, meta metav1.ObjectMeta, command string) *k8s.PodBuilder {
	probe := func(path string, periodSeconds int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString("health")}},
			PeriodSeconds: periodSeconds, TimeoutSeconds: 5, FailureThreshold: 3,
		}
	}
	b := &k8s.PodBuilder{Container: corev1.Container{
		Image: model.ControllerImage,
		Args: []string{
			command, "--namespace=" + meta.Namespace,
			"--metrics-address=:" + strconv.Itoa(k8s.MetricsPort), "--health-address=:" + strconv.Itoa(k8s.HealthPort),
		},
		Env:           []corev1.EnvVar{{Name: "AWS_REGION", Value: cluster.Region}},
		Ports:         []corev1.ContainerPort{{Name: "metrics", ContainerPort: k8s.MetricsPort}, {Name: "health", ContainerPort: k8s.HealthPort}},
		LivenessProbe: probe("/healthz", 20), ReadinessProbe: probe("/readyz", 5),
	}}
	b.TopologySpreadConstraints = k8s.SpreadOverNodes(meta.Labels)
	b.Mount("policy", names.PolicyDir, k8s.FromConfigMap(meta.Name), "--policy="+names.PolicyFile)
	return b
}
