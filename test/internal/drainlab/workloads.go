package drainlab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/pjutil"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// Place keeps a pod in the group. It prefers the node, if one is given.
func (g *Group) Place(pod *corev1.PodSpec, node *corev1.Node) {
	pod.NodeSelector = map[string]string{groupLabel: g.Name}
	pod.Tolerations = append(pod.Tolerations, corev1.Toleration{Key: groupLabel, Value: g.Name})
	if node != nil {
		pod.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
			Weight: 100, Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{
				Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node.Labels[corev1.LabelHostname]},
			}}},
		}}}}
	}
}

// App is a Deployment of one pod.
type App struct {
	*appsv1.Deployment
	group *Group
}

// NewApp does not wait for the pod.
func (g *Group) NewApp(node *corev1.Node, cpus int64, changes ...func(*corev1.PodTemplateSpec)) App {
	name := g.Name + "-" + rand.String(5)
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": name}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app", Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(cpus, resource.DecimalSI)},
		}}}},
	}
	g.Place(&template.Spec, node)
	for _, change := range changes {
		change(&template)
	}
	app := App{&appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}, Template: template},
	}, g}
	labtest.Must(g.t, g.Build.Client.Create(g.t.Context(), app.Deployment))
	return app
}

// RunApp returns when the pod runs on the node.
func (g *Group) RunApp(node *corev1.Node, cpus int64, changes ...func(*corev1.PodTemplateSpec)) App {
	g.t.Helper()
	app := g.NewApp(node, cpus, changes...)
	g.mustBeOn(app.Pod(), node)
	return app
}

func (g *Group) mustBeOn(pod *corev1.Pod, node *corev1.Node) {
	g.t.Helper()
	if pod.Spec.NodeName != node.Name {
		g.t.Fatalf("the test meant %s for %s, and it is on %s", pod.Name, node.Name, pod.Spec.NodeName)
	}
}

func running(pod corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
}

// Pod waits for the app to have a running pod.
func (a App) Pod() (pod *corev1.Pod) {
	t := a.group.t
	t.Helper()
	a.group.Eventually("a pod of "+a.Name, func(cluster client.Reader) error {
		var pods corev1.PodList
		err := cluster.List(t.Context(), &pods, client.InNamespace(a.Namespace), client.MatchingLabels(a.Spec.Selector.MatchLabels))
		if i := slices.IndexFunc(pods.Items, running); i >= 0 {
			pod = &pods.Items[i]
			return nil
		}
		return errors.Join(err, fmt.Errorf("none of its %d is running", len(pods.Items)))
	})
	return pod
}

// Job is a run of a Prow job that wants 4 CPUs. Its pods have its name.
type Job struct {
	Name  string
	group *Group
}

// NewJob does not wait for the pod.
func (g *Group) NewJob(node *corev1.Node, changes ...func(*prowv1.ProwJob)) Job {
	return g.NewJobOf("drained", node, changes...)
}

// NewRun returns what horologium would make of one of the fleet's periodics.
func (f *Fleet) NewRun(name string) *prowv1.ProwJob {
	periodic := f.periodics[slices.IndexFunc(f.periodics, func(p config.Periodic) bool { return p.Name == name })]
	job := new(pjutil.NewProwJob(pjutil.PeriodicSpec(periodic), periodic.Labels, periodic.Annotations)).DeepCopy()
	job.Namespace = operator.ProwNamespace
	return job
}

// NewJobOf is NewJob for another periodic.
func (g *Group) NewJobOf(periodic string, node *corev1.Node, changes ...func(*prowv1.ProwJob)) Job {
	job := g.NewRun(periodic)
	g.Place(job.Spec.PodSpec, node)
	for _, change := range changes {
		change(job)
	}
	labtest.Must(g.t, g.Lab.Cluster(lab.Service).Client.Create(g.t.Context(), job))
	return Job{job.Name, g}
}

// RunJob returns when the pod runs on the node, and Crier has given it its finalizer.
func (g *Group) RunJob(node *corev1.Node, changes ...func(*prowv1.ProwJob)) Job {
	g.t.Helper()
	job := g.NewJob(node, changes...)
	g.mustBeOn(job.Pod(func(pod *corev1.Pod) bool { return len(pod.Finalizers) > 0 }), node)
	return job
}

// Pod waits for the job to have a running pod that passes the tests.
func (j Job) Pod(tests ...func(*corev1.Pod) bool) *corev1.Pod {
	t, pod := j.group.t, &corev1.Pod{}
	t.Helper()
	j.group.Eventually("a pod of job "+j.Name, func(cluster client.Reader) error {
		*pod = corev1.Pod{}
		err := cluster.Get(t.Context(), client.ObjectKey{Namespace: operator.PodNamespace, Name: j.Name}, pod)
		if err == nil && (!running(*pod) || slices.ContainsFunc(tests, func(test func(*corev1.Pod) bool) bool { return !test(pod) })) {
			err = fmt.Errorf("it is %s on %q, with finalizers %v and deletion at %v", pod.Status.Phase, pod.Spec.NodeName, pod.Finalizers, pod.DeletionTimestamp)
		}
		return err
	})
	return pod
}

// Pass ends the job's pod well. The job must then succeed, never have shown red, and have been
// revived for exactly these causes.
func (j Job) Pass(revivals ...v1alpha1.Cause) {
	g, job := j.group, &prowv1.ProwJob{}
	g.t.Helper()
	labtest.Must(g.t, g.Build.FinishPod(g.t.Context(), operator.PodNamespace, j.Name, 0))
	labtest.Eventually(g.t, "the end of job "+j.Name, func() error {
		err := g.Lab.Cluster(lab.Service).Client.Get(g.t.Context(), client.ObjectKey{Namespace: operator.ProwNamespace, Name: j.Name}, job)
		if err == nil && !job.Complete() {
			err = fmt.Errorf("it is %s", job.Status.State)
		}
		return err
	})
	var causes []v1alpha1.Cause
	for _, loss := range v1alpha1.RevivalsOf(job).Revivals {
		causes = append(causes, loss.Cause)
	}
	pods := slices.DeleteFunc(g.Lives(), func(life PodLife) bool { return life.Name != j.Name })
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	if red := g.history.red[j.Name]; red || job.Status.State != prowv1.SuccessState || !slices.Equal(causes, revivals) || len(pods) != len(revivals)+1 {
		g.t.Errorf("job %s ended as %s (was red: %t) after %d pods and the revivals %v; want success after %v", j.Name, job.Status.State, red, len(pods), causes, revivals)
	}
}

// Complete reports whether Prow has ended the job.
func (j Job) Complete(ctx context.Context) (bool, error) {
	var job prowv1.ProwJob
	err := j.group.Lab.Cluster(lab.Service).Client.Get(ctx, client.ObjectKey{Namespace: operator.ProwNamespace, Name: j.Name}, &job)
	return job.Complete(), err
}
