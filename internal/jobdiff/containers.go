package jobdiff

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/prow/pkg/pod-utils/decorate"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// container is one in the pod that Plank would create.
type container struct {
	*corev1.Container
	pod  *corev1.PodSpec
	init bool
	// own means that the job has it, and not Prow's decoration.
	own bool
}

func containersOf(j *prowjob.Job) (containers []*container) {
	if j == nil || j.Base().Spec == nil {
		return nil
	}
	written := j.Base().Spec
	run := j.Run()
	run.Status.BuildID = "1"
	pod := written // check reports a job of which Prow can make no pod
	if made, err := decorate.ProwJobToPod(run); err == nil {
		pod = &made.Spec
	}
	if len(written.Containers) == 1 && written.Containers[0].Name != "" {
		pod.Containers[0].Name = written.Containers[0].Name // Plank calls any lone container "test"
	}
	for i := range pod.Containers {
		containers = append(containers, &container{Container: &pod.Containers[i], pod: pod, own: i < len(written.Containers)})
	}
	for i, c := range pod.InitContainers {
		own := slices.ContainsFunc(written.InitContainers, func(w corev1.Container) bool { return w.Name == c.Name })
		containers = append(containers, &container{Container: &pod.InitContainers[i], pod: pod, init: true, own: own})
	}
	return containers
}

// predecessors finds each container as it was: by its name, or else as the next of its kind that is gone.
func predecessors(before, after []*container) map[*container]*container {
	found, left := map[*container]*container{}, slices.Clone(before)
	for _, byName := range []bool{true, false} {
		for _, c := range after {
			i := slices.IndexFunc(left, func(old *container) bool {
				if byName {
					return old.Name == c.Name
				}
				return old.own && c.own && old.init == c.init
			})
			if found[c] == nil && i >= 0 {
				found[c] = left[i]
				left = slices.Delete(left, i, i+1)
			}
		}
	}
	return found
}

// ofContainers names the container of each finding, unless it is true of all the job's own.
func ofContainers(containers []*container, find func(*container) []string) (messages []string) {
	var order []string
	trueOf := map[string][]*container{}
	for _, c := range containers {
		for _, message := range find(c) {
			if trueOf[message] == nil {
				order = append(order, message)
			}
			trueOf[message] = append(trueOf[message], c)
		}
	}
	for _, message := range order {
		spared := func(c *container) bool { return c.own && !slices.Contains(trueOf[message], c) }
		if !slices.ContainsFunc(containers, spared) {
			messages = append(messages, message)
			continue
		}
		for _, c := range trueOf[message] {
			messages = append(messages, message+" in the container "+c.Name)
		}
	}
	slices.Sort(messages)
	return slices.Compact(messages)
}
