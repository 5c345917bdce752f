package decide

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// A placeholder has done its work once it is bound, so it does not matter if this cannot be pulled.
const defaultImage = "registry.k8s.io/pause:3.10"

const avoidsQueueAnnotation = "bowsprit.dev/avoids-queued-nodes"

// Names are fixed, so that a repeated step makes no second placeholder.
func placeholderName(removal *v1alpha1.NodeRemoval, pod *corev1.Pod) string {
	return "room-" + string(removal.UID) + "-" + string(pod.UID)
}

func spareName(removal *v1alpha1.NodeRemoval) string { return "spare-" + string(removal.UID) }

func newPlaceholder(c *drainplan.Cluster, name string, requests corev1.ResourceList) *corev1.Pod {
	// Devices and huge pages must have a limit equal to their request.
	limits := maps.Clone(requests)
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		delete(limits, name)
	}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: names.RemovalNamespace},
		Spec: corev1.PodSpec{
			PriorityClassName: names.PlaceholderClass, TerminationGracePeriodSeconds: new(int64(0)),
			AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false), Affinity: &corev1.Affinity{},
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(65535)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: []corev1.Container{{
				Name: "pause", Image: cmp.Or(c.Config.PlaceholderImage, defaultImage), Resources: corev1.ResourceRequirements{Requests: requests, Limits: limits},
				SecurityContext: &corev1.SecurityContext{
					AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				},
			}},
		},
	}
}

// ownedBy does not make the removal the pod's controller: the autoscaler keeps the node of a pod that has none.
func ownedBy(removal *v1alpha1.NodeRemoval, placeholder *corev1.Pod) *corev1.Pod {
	metav1.SetMetaDataLabel(&placeholder.ObjectMeta, names.PlaceholderLabel, string(removal.UID))
	placeholder.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "NodeRemoval", Name: removal.Name, UID: removal.UID,
	}}
	return placeholder
}

// placeholderFor returns a pod that fits where the given pod's successor would.
func (d *decision) placeholderFor(pod *corev1.Pod, firm bool) *corev1.Pod {
	pod = pod.DeepCopy()
	p := newPlaceholder(d.Cluster, placeholderName(d.Removal, pod), drainplan.Requests(pod))
	p.Spec.NodeSelector, p.Spec.Tolerations = pod.Spec.NodeSelector, pod.Spec.Tolerations
	if affinity := pod.Spec.Affinity; affinity != nil {
		p.Spec.Affinity.NodeAffinity = affinity.NodeAffinity
		if near := affinity.PodAffinity; near != nil {
			p.Spec.Affinity.PodAffinity = &corev1.PodAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: borrow(pod, near.RequiredDuringSchedulingIgnoredDuringExecution, false),
			}
		}
		if apart := affinity.PodAntiAffinity; apart != nil {
			p.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: borrow(pod, apart.RequiredDuringSchedulingIgnoredDuringExecution, true),
			}
		}
	}
	// An EBS volume stays in its zone.
	claims := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil })
	if zone := d.node.Labels[corev1.LabelTopologyZone]; claims && zone != "" {
		require(p, corev1.LabelTopologyZone, corev1.NodeSelectorOpIn, zone)
	}
	if firm {
		p.Spec.PriorityClassName = names.FirmPlaceholderClass
	} else {
		d.keepSpread(p, pod) // It is only a guess, and may be why the last placeholder found no room.
	}
	d.keepFromPorts(p, pod)
	if d.avoidsQueue(firm) {
		metav1.SetMetaDataAnnotation(&p.ObjectMeta, avoidsQueueAnnotation, "true")
		d.provider.keepOff(p, drainplan.IsQueued)
	}
	if drainplan.Tolerates(pod, cordonTaint) {
		d.provider.keepOff(p, func(node *corev1.Node) bool { return node.Name == d.node.Name || closed(node) })
	}
	return ownedBy(d.Removal, p)
}

var cordonTaint = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// borrow adapts a pod's terms to a placeholder, which has another namespace and other labels.
// Anti-affinity wider than a node is dropped: the pod itself would keep its placeholder out of its zone.
func borrow(pod *corev1.Pod, terms []corev1.PodAffinityTerm, onlyByNode bool) (borrowed []corev1.PodAffinityTerm) {
	for _, term := range terms {
		if len(term.Namespaces) == 0 && term.NamespaceSelector == nil {
			term.Namespaces = []string{pod.Namespace}
		}
		term.MatchLabelKeys, term.MismatchLabelKeys = nil, nil // The API server has merged them into the selector.
		if !onlyByNode || term.TopologyKey == corev1.LabelHostname {
			borrowed = append(borrowed, term)
		}
	}
	return borrowed
}

// spareFor returns a tiny pod that only a new node of the group can take.
func spareFor(c *drainplan.Cluster, group *drainplan.Group, name string) *corev1.Pod {
	p := newPlaceholder(c, name, corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1m")})
	p.Spec.NodeSelector = maps.Clone(group.Labels)
	for _, taint := range group.Taints {
		p.Spec.Tolerations = append(p.Spec.Tolerations, corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists})
	}
	members := c.Members(group)
	// Another group may have all of this one's labels. Keep off it by what it has besides.
	for _, other := range c.Groups {
		for _, key := range slices.Sorted(maps.Keys(other.Labels)) {
			has := func(node *corev1.Node) bool { return node.Labels[key] == other.Labels[key] }
			if _, selected := group.Labels[key]; !selected && !slices.ContainsFunc(members, has) {
				require(p, key, corev1.NodeSelectorOpNotIn, other.Labels[key])
			}
		}
	}
	// A member that is still starting may take it: that is the node which it asks for.
	barFrom(p, c.Nodes, func(node *corev1.Node) bool {
		startingMember := !drainplan.Ready(node) && slices.Contains(members, node)
		return drainplan.Selects(p, node) && !startingMember
	})
	return p
}

func barFrom(pod *corev1.Pod, nodes []*corev1.Node, barred func(*corev1.Node) bool) {
	var hosts []string
	for _, node := range nodes {
		if host := node.Labels[corev1.LabelHostname]; host != "" && barred(node) {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	if len(hosts) > 0 {
		require(pod, corev1.LabelHostname, corev1.NodeSelectorOpNotIn, hosts...)
	}
}

// require adds to each of the pod's alternatives.
func require(pod *corev1.Pod, key string, operator corev1.NodeSelectorOperator, values ...string) {
	if pod.Spec.Affinity.NodeAffinity == nil {
		pod.Spec.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	required := &pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if *required == nil {
		*required = &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{}}}
	}
	for i := range (*required).NodeSelectorTerms {
		term := &(*required).NodeSelectorTerms[i]
		term.MatchExpressions = append(term.MatchExpressions, corev1.NodeSelectorRequirement{Key: key, Operator: operator, Values: values})
	}
}

func closed(node *corev1.Node) bool {
	return node.Spec.Unschedulable || drainplan.ReadyCondition(node).Status == corev1.ConditionUnknown
}

// useless reports whether a placeholder has ended, or holds room where no pod can go.
func useless(c *drainplan.Cluster, placeholder *corev1.Pod) bool {
	ended := drainplan.Finished(placeholder) || placeholder.DeletionTimestamp != nil
	return ended || slices.ContainsFunc(c.Nodes, func(node *corev1.Node) bool { return node.Name == placeholder.Spec.NodeName && closed(node) })
}

// host returns the Ready node that the placeholder is bound to, or nil.
func host(c *drainplan.Cluster, placeholder *corev1.Pod) *corev1.Node {
	if i := slices.IndexFunc(c.Nodes, func(node *corev1.Node) bool { return node.Name == placeholder.Spec.NodeName }); i >= 0 && drainplan.Ready(c.Nodes[i]) {
		return c.Nodes[i]
	}
	return nil
}

func unschedulable(pod *corev1.Pod) bool {
	return pod.Status.NominatedNodeName == "" && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}
