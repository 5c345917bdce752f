package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// deployments returns those that are rendered for a cluster, with a replica or more.
func (d *Doctor) deployments(cluster *fleet.Cluster) (all []*unstructured.Unstructured) {
	for _, name := range d.Files.Paths() {
		if paths.Within(name, encode.ClusterDir(cluster)) {
			objects, _ := kube.Objects(d.Files[name]) // We have just encoded them.
			all = append(all, objects...)
		}
	}
	return slices.DeleteFunc(all, func(object *unstructured.Unstructured) bool {
		replicas, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "replicas")
		return object.GetKind() != "Deployment" || fmt.Sprint(replicas) == "0"
	})
}

func (d *Doctor) checkPrograms(ctx context.Context, cluster *fleet.Cluster, live *kube.Cluster) {
	c, roles := d.check("programs", cluster), d.check("roles", cluster)
	err := live.Get(ctx, client.ObjectKey{Name: "pod-identity-webhook"}, &admissionv1.MutatingWebhookConfiguration{})
	givesRoles, withRole := err == nil, 0
	var absent []string
	rendered := d.deployments(cluster)
	for _, object := range rendered {
		var deployment appsv1.Deployment
		var pods corev1.PodList
		err := live.Get(ctx, client.ObjectKeyFromObject(object), &deployment)
		if err == nil {
			err = live.List(ctx, &pods, client.InNamespace(deployment.Namespace), client.MatchingLabels(deployment.Spec.Template.Labels))
		}
		if c.isMissing(err) {
			absent = append(absent, object.GetName())
		}
		if err != nil {
			continue
		}
		pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed })
		d.judgeDeployment(c, cluster, &deployment, pods.Items)
		if role := deployment.Spec.Template.Annotations[k8s.PodRoleAnnotation]; role != "" && givesRoles {
			withRole++
			d.judgeRole(roles, cluster, &deployment, pods.Items, role)
		}
	}
	if absent != nil {
		c.fail(d.sync(cluster), "there is no Deployment of %s", strings.Join(absent, ", "))
	}
	if len(rendered) == 0 {
		return
	}
	c.pass("%s are ready", diag.Count(len(rendered), "Deployment"))
	if !givesRoles {
		roles.skip("it shows no webhook of EKS's that gives pods their roles")
	} else if withRole == 0 {
		roles.skip("no Deployment says which role its pods should have")
	}
	roles.pass("the pods of %s have theirs", diag.Count(withRole, "Deployment"))
}

func (d *Doctor) judgeDeployment(c *check, cluster *fleet.Cluster, deployment *appsv1.Deployment, pods []corev1.Pod) {
	if *deployment.Spec.Replicas == 0 {
		c.fail(d.sync(cluster), "%s has been scaled to no replica", deployment.Name)
		return
	}
	kubectl := fmt.Sprintf("kubectl --context %s -n %s ", cluster.Name, deployment.Namespace)
	for _, pod := range pods {
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
				c.fail("give the cluster a node for it, or change its nodeSelector and tolerations", "no node suits %s: %s", deployment.Name, condition.Message)
				return
			}
		}
		for _, container := range pod.Status.ContainerStatuses {
			switch waiting := cmp.Or(container.State.Waiting, &corev1.ContainerStateWaiting{}); {
			case strings.Contains(waiting.Reason, "Image") && container.Image == d.Fleet.ControllerImage:
				repository := container.Image[:strings.LastIndex(container.Image, ":")]
				c.fail("in Bowsprit's source, run make publish REPOSITORY="+strings.TrimSuffix(repository, "@sha256"), "%s cannot pull %s", deployment.Name, container.Image)
			case strings.Contains(waiting.Reason, "Image"):
				c.fail(kubectl+"describe pod "+pod.Name, "%s cannot pull %s", deployment.Name, container.Image)
			case waiting.Reason == "CrashLoopBackOff":
				c.fail(kubectl+"logs --previous "+pod.Name, "%s keeps crashing", deployment.Name)
			default:
				continue
			}
			return
		}
	}
	if ready := deployment.Status.ReadyReplicas; ready < *deployment.Spec.Replicas {
		c.fail(kubectl+"describe pods -l app.kubernetes.io/name="+deployment.Labels["app.kubernetes.io/name"], "%s has %d of %d replicas ready", deployment.Name, ready, *deployment.Spec.Replicas)
	}
}

// judgeRole goes by the variables that EKS adds to a new pod. Those of Pod Identity do not name the role.
func (d *Doctor) judgeRole(c *check, cluster *fleet.Cluster, deployment *appsv1.Deployment, pods []corev1.Pod, role string) {
	for _, pod := range pods {
		if !slices.ContainsFunc(pod.Spec.Containers[0].Env, func(v corev1.EnvVar) bool {
			return v.Name == "AWS_CONTAINER_CREDENTIALS_FULL_URI" || v.Name == "AWS_ROLE_ARN" && v.Value == role
		}) {
			restart := fmt.Sprintf("kubectl --context %s -n %s rollout restart deployment %s", cluster.Name, deployment.Namespace, deployment.Name)
			c.fail(d.inAWS("see that the role trusts its service account")+", and then "+restart, "a pod of %s was made without the role %s", deployment.Name, role)
			return
		}
	}
}
