package prow

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
)

// CreatesNamespace reports whether Prow's installation brings this namespace to the cluster.
func CreatesNamespace(model *fleet.Fleet, cluster *fleet.Cluster, namespace string) bool {
	return model.Installation != nil && cluster.RunsProw() && namespace == model.ProwNamespace()
}

// Installation returns Prow's namespace, and a file for each of its programs.
func Installation(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	manifestFile := func(name string, objects []runtime.Object) encode.File {
		return encode.File{Path: encode.ClusterPath(cluster, name+".yaml"), Encode: func() ([]byte, error) {
			return encode.Manifests(encode.Header(model.Installation.Pos.File), objects...)
		}}
	}
	var files []encode.File
	if objects := k8s.Namespace(model.ProwNamespace()); objects != nil {
		files = append(files, manifestFile("namespace", objects))
	}
	for _, c := range componentsOf(model) {
		files = append(files, manifestFile(c.name, c.objects(model, cluster)))
	}
	if model.Ingress() != nil {
		files = append(files, manifestFile("ingress", ingress(model)))
	}
	return files
}

func (c component) objects(model *fleet.Fleet, cluster *fleet.Cluster) []runtime.Object {
	settings := model.Installation.Components[c.name]
	meta := metav1.ObjectMeta{Name: c.name, Namespace: model.ProwNamespace(), Labels: k8s.Labels(c.name, "prow")}
	program := c.program(model)
	objects := []runtime.Object{k8s.ServiceAccount(meta, program.Identity)}
	if c.rules != nil {
		objects = append(objects, k8s.Grant(meta, c.rules, k8s.AccountSubject(meta))...)
	}
	if c.name == hook {
		objects = append(objects, updaterRoles(model, meta)...)
	}
	if c.serves != 0 {
		objects = append(objects, &corev1.Service{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta,
			Spec: corev1.ServiceSpec{Selector: meta.Labels, Ports: []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromString("http")}}},
		})
	}
	pod := c.pod(model, cluster, program)
	if c.schedule != "" {
		return append(objects, cronJob(meta, c.schedule, k8s.PodTemplate(meta, program.Identity, pod)))
	}
	if c.serves != 0 && !fleet.RunsAlone(c.name) {
		// GitHub does not resend a webhook, and a load balancer is slow to notice that a pod has gone.
		pod.TopologySpreadConstraints, pod.Containers[0].Lifecycle = k8s.SpreadOverNodes(meta.Labels), k8s.ServeOn(20)
	}
	deployment := k8s.Deployment(meta, program.Identity, settings.Replicas, pod)
	if fleet.RunsAlone(c.name) {
		// Two at once would both start jobs, merge or report.
		deployment.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	}
	return append(objects, deployment)
}

func cronJob(meta metav1.ObjectMeta, schedule string, pod corev1.PodTemplateSpec) *batchv1.CronJob {
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.CronJob{
		TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "CronJob"}, ObjectMeta: meta,
		Spec: batchv1.CronJobSpec{
			Schedule: schedule, ConcurrencyPolicy: batchv1.ForbidConcurrent,
			JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: pod}},
		},
	}
}
