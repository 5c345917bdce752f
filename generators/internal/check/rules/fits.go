package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podresource "k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/pods"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// fitsNode judges the job's first pod, and then each that revival could make of it.
func fitsNode(j *Job) []Violation {
	if len(j.On.NodeGroups)+len(j.On.NodePools) == 0 {
		return nil
	}
	pod := podToSchedule(j)
	if pod == nil {
		return nil
	}
	misfit := j.misfit(pod, j.Capacity())
	if misfit == "" && j.Capacity() == placement.SpotFirst {
		misfit = prefixed("after a spot loss it runs on demand, where ", j.misfit(pod, placement.OnDemand))
	}
	if misfit == "" && j.raiseMemory(pod) {
		misfit = prefixed("with the memory that revival.retryMemoryUpTo allows a further run, ", j.misfit(pod, j.Capacity()))
	}
	if misfit == "" {
		return nil
	}
	return []Violation{{What: misfit}}
}

func prefixed(when, misfit string) string {
	if misfit == "" {
		return ""
	}
	return when + misfit
}

// Cores is what the job's own containers request.
func (j *Job) Cores() (cores float64) {
	for _, container := range j.containers() {
		cores += cmp.Or(container.Resources.Requests.Cpu().AsApproximateFloat64(), container.Resources.Limits.Cpu().AsApproximateFloat64())
	}
	return cores
}

// FitsSpot reports whether one of the cluster's spot groups or pools can run the job.
func (j *Job) FitsSpot() bool {
	pod := podToSchedule(j)
	return pod != nil && len(j.On.NodeGroups)+len(j.On.NodePools) > 0 && j.misfit(pod, placement.SpotOnly) == ""
}

// RevivalPolicy is what the controller will work out for a run of the job.
func (j *Job) RevivalPolicy() revivalpolicy.Policy {
	return j.checker.fleet.RevivalPolicy(new(j.Final.Run()))
}

// raiseMemory does to the pod what revival would, were all its tests killed.
func (j *Job) raiseMemory(pod *corev1.Pod) (raised bool) {
	if j.checker.fleet.Revival == nil || !j.checker.fleet.Revival.RetriesMemory {
		return false
	}
	most := j.RevivalPolicy().RetryMemoryUpTo
	for i := range j.containers() {
		raised = placement.RaiseMemory(&pod.Spec.Containers[i], most) != nil || raised
	}
	return raised
}

// misfit says why no node of the capacity can take the pod, or is empty.
func (j *Job) misfit(pod *corev1.Pod, capacity placement.Capacity) string {
	var obstacles []string
	for _, source := range j.On.NodeSources() {
		obstacle := obstacleTo(pod, source, capacity)
		if obstacle == "" {
			return ""
		}
		obstacles = append(obstacles, source.Name+" "+obstacle)
	}
	return fmt.Sprintf("it fits no %s of %s: %s", j.On.SourceNoun(), j.On.Name, strings.Join(obstacles, "; "))
}

func fitsLifetime(j *Job) []Violation {
	decoration := j.Final.Base().DecorationConfig
	if decoration == nil || len(j.On.NodePools) == 0 {
		return nil
	}
	timeout := decoration.Timeout.Get()
	for _, source := range j.On.NodeSources() {
		if source.LongestJob == 0 || timeout <= source.LongestJob {
			continue
		}
		if pod := podToSchedule(j); pod != nil && obstacleTo(pod, source, j.Capacity()) == "" {
			return []Violation{{What: fmt.Sprintf("its timeout is %s, and a node of the pool %s lasts at most %s", timeout, source.Name, source.LongestJob)}}
		}
	}
	return nil
}

// podToSchedule returns nil for a job that has no pod, or one that pod-valid reports.
func podToSchedule(j *Job) *corev1.Pod {
	if j.containers() == nil {
		return nil
	}
	pod, err := pods.Of(j.Final)
	if err != nil {
		return nil
	}
	// The API server gives a container that has only a limit the same request.
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			requests := corev1.ResourceList{}
			maps.Copy(requests, containers[i].Resources.Limits)
			maps.Copy(requests, containers[i].Resources.Requests)
			containers[i].Resources.Requests = requests
		}
	}
	return pod
}

func obstacleTo(pod *corev1.Pod, source fleet.NodeSource, capacity placement.Capacity) string {
	if source.Closed != "" {
		return source.Closed
	}
	selection := selectionOf(&pod.Spec, source.MayHaveAny)
	requests := podresource.PodRequests(pod, podresource.PodResourcesOptions{})
	var firstShortage string
	otherwise := "has no " + string(capacity) + " nodes"
	for kind := range source.Kinds {
		if spot := placement.IsSpot(kind.Labels); capacity == placement.SpotOnly && !spot || capacity == placement.OnDemand && spot {
			continue
		}
		otherwise = "lacks the labels that it selects"
		if matches, _ := selection.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: kind.Labels}}); !matches {
			continue
		}
		if taint := fleet.Untolerated(pod.Spec.Tolerations, source.Taints); taint != "" {
			return "has the taint " + taint
		}
		lack := shortage(requests, kind.Room)
		if lack == "" {
			return ""
		}
		firstShortage = cmp.Or(firstShortage, lack)
	}
	return cmp.Or(firstShortage, otherwise)
}

// selectionOf leaves out what the pod asks of the labels that may have any value.
func selectionOf(spec *corev1.PodSpec, mayHaveAny func(key string) bool) nodeaffinity.RequiredNodeAffinity {
	selector, affinity := maps.Clone(spec.NodeSelector), spec.Affinity.DeepCopy()
	maps.DeleteFunc(selector, func(key, _ string) bool { return mayHaveAny(key) })
	if affinity != nil && affinity.NodeAffinity != nil && affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		for _, term := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			for i, requirement := range term.MatchExpressions {
				if mayHaveAny(requirement.Key) {
					term.MatchExpressions[i] = corev1.NodeSelectorRequirement{Key: corev1.LabelOSStable, Operator: corev1.NodeSelectorOpExists}
				}
			}
		}
	}
	return nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: corev1.PodSpec{NodeSelector: selector, Affinity: affinity}})
}

func shortage(requests, room corev1.ResourceList) string {
	for _, resource := range slices.Sorted(maps.Keys(room)) {
		if asked, has := requests[resource], room[resource]; asked.Cmp(has) > 0 {
			return fmt.Sprintf("has %s of %s, and with Prow's containers it requests %s", &has, resource, &asked)
		}
	}
	return ""
}
