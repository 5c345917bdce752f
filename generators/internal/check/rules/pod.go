package rules

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/util/parsers"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/pods"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func podValid(j *Job) (found []Violation) {
	if j.containers() == nil {
		return nil
	}
	pod, err := pods.Of(j.Final)
	if err != nil {
		return []Violation{{What: fmt.Sprintf("Prow cannot make its pod: %v", err)}}
	}
	for _, refusal := range pods.Refusals(pod) {
		if followsFromVolume(refusal, pod) {
			continue
		}
		value := pods.ValueOf(refusal)
		at, _ := j.placeOf(&pod.Spec, pods.PathOf(refusal)).holding(value)
		if at.pos == j.Pos {
			at.pos = cmp.Or(j.suppliedAt(value), j.Pos)
		}
		what := pods.Describe(refusal)
		if isResource := strings.HasSuffix(refusal.Field, "["+value+"]") && strings.Contains(refusal.Field, ".resources."); isResource {
			if err := job.CheckResourceName(value); err != nil {
				what = err.Error()
			}
		}
		found = addOnce(found, at.violation(what))
	}
	return found
}

// Kubernetes forgets a volume that it refuses, and then complains of each mount too.
func followsFromVolume(refusal *field.Error, pod *corev1.Pod) bool {
	isMount := strings.Contains(refusal.Field, ".volumeMounts[") || strings.Contains(refusal.Field, ".volumeDevices[")
	return isMount && refusal.Type == field.ErrorTypeNotFound &&
		slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == pods.ValueOf(refusal) })
}

// addOnce keeps one violation a field. A preset's field is in each container, and may be wrong in several ways.
func addOnce(found []Violation, v Violation) []Violation {
	if slices.ContainsFunc(found, func(other Violation) bool { return other.About == v.About }) {
		return found
	}
	return append(found, v)
}

// placer finds where a field of one container is written.
type placer func(path ...tree.Step) place

// eachContainer yields the job's own containers, those under initContainers too.
func (j *Job) eachContainer() iter.Seq2[*corev1.Container, placer] {
	return func(yield func(*corev1.Container, placer) bool) {
		spec := j.Final.Base().Spec
		if spec == nil {
			return
		}
		each := func(key string, list []corev1.Container) bool {
			for i := range list {
				if !yield(&list[i], func(path ...tree.Step) place {
					return j.placeOf(spec, append(tree.Path{tree.Key("spec"), tree.Key(key), tree.Index(i)}, path...))
				}) {
					return false
				}
			}
			return true
		}
		if each("containers", spec.Containers) {
			each("initContainers", spec.InitContainers)
		}
	}
}

var leastMemory = resource.MustParse("4Mi")

// podStarts finds what the API server accepts, and the kubelet or the runtime then refuses.
func podStarts(j *Job) (found []Violation) {
	for c, at := range j.eachContainer() {
		if limit := c.Resources.Limits[corev1.ResourceMemory]; limit.Sign() > 0 && limit.Cmp(leastMemory) < 0 {
			found = append(found, at(tree.Key("resources"), tree.Key("limits"), tree.Key("memory")).violation(
				limit.String()+` is too little to start in; a bare number is bytes and m is thousandths, so write "4Gi" or "512Mi"`))
		}
		// pod-valid reports an image that is empty, or has space around it.
		if c.Image != "" && c.Image == strings.TrimSpace(c.Image) && !j.checker.images.valid(c.Image) {
			found = append(found, at(tree.Key("image")).violation(fmt.Sprintf("%q is not an image; write REGISTRY/NAME:TAG, with the name in lower case", c.Image)))
		}
		own, shared := ptr.Deref(c.SecurityContext, corev1.SecurityContext{}), ptr.Deref(j.Final.Base().Spec.SecurityContext, corev1.PodSecurityContext{})
		if ptr.Deref(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), false) && ptr.Deref(cmp.Or(own.RunAsUser, shared.RunAsUser), -1) == 0 {
			found = append(found, at(tree.Key("securityContext")).violation("runAsUser is 0, which runAsNonRoot forbids"))
		}
	}
	return found
}

// imageVerdicts remembers the kubelet's parser's answers: it is slow, and jobs share few images.
type imageVerdicts struct{ known sync.Map }

func (v *imageVerdicts) valid(image string) bool {
	verdict, found := v.known.Load(image)
	if !found {
		_, _, _, err := parsers.ParseImageName(image)
		verdict = err == nil
		v.known.Store(image, verdict)
	}
	return verdict == true
}
