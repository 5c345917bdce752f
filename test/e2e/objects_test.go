package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// exampleObjects generates the example without the lab's patch, and builds what Argo CD would.
func exampleObjects(t *testing.T) (objects []*unstructured.Unstructured) {
	bin, err := shared.Options.Platform.Bin()
	must(t, err)
	dir := t.TempDir()
	must(t, operator.CopyExample(dir))
	must(t, operator.Bowsprit(t.Context(), dir, "generate"))
	clusters, err := filepath.Glob(filepath.Join(dir, "generated", "clusters", "*"))
	must(t, err)
	for _, folder := range append(clusters, filepath.Join(dir, "generated", "argocd")) {
		build := exec.CommandContext(t.Context(), filepath.Join(bin, "kustomize"), "build", folder)
		build.Env, build.Stderr = process.Environment(dir, nil), t.Output()
		manifests, err := build.Output()
		must(t, err)
		for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
			o := &unstructured.Unstructured{}
			if err = decoder.Decode(o); errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			objects = append(objects, o)
		}
	}
	return objects
}

func TestObjectsPassStrictValidation(t *testing.T) {
	// Only this cluster has Argo CD's CRDs. Every cluster's objects are tried on it, as dry runs.
	c := exampleFleet(t).Cluster(lab.Service)
	for _, namespace := range []string{testPods, names.RemovalNamespace} {
		must(t, c.Apply(t.Context(), []byte("apiVersion: v1\nkind: Namespace\nmetadata: {name: "+namespace+"}")))
	}
	try := func(o *unstructured.Unstructured) error {
		// A new name, so that nothing is merged with a live object. A CRD's is fixed, and ours is not live here.
		if o = o.DeepCopy(); o.GetKind() != "CustomResourceDefinition" {
			o.SetName(o.GetName() + "-copy")
		}
		return c.Client.Create(t.Context(), o, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
	}
	objects := exampleObjects(t)
	kinds := map[string]int{}
	for _, o := range objects {
		kinds[o.GetKind()]++
		if err := try(o); err != nil {
			t.Errorf("%s %s: %v", o.GetKind(), o.GetName(), err)
		}
		o.Object["misspelt"] = true
		if err := try(o); !strings.Contains(fmt.Sprint(err), `unknown field "misspelt"`) {
			t.Errorf("%s %s with an unknown field: %v", o.GetKind(), o.GetName(), err)
		}
	}
	t.Logf("%d objects: %v", len(objects), kinds)
	if kinds["Application"] == 0 || kinds["Deployment"] == 0 || kinds["ConfigMap"] == 0 {
		t.Errorf("some kinds were not built: %v", kinds)
	}
}

func TestWorkloadsAreRestricted(t *testing.T) {
	c := exampleFleet(t).Cluster(lab.Service)
	must(t, c.Apply(t.Context(), []byte(`apiVersion: v1
kind: Namespace
metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}`)))
	workloads := map[string]int{}
	for _, o := range exampleObjects(t) {
		if o.GetKind() != "Deployment" {
			continue
		}
		var d appsv1.Deployment
		must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &d))
		workloads[d.Name]++
		// Pod Security refuses pods, and only warns of Deployments.
		pod := &corev1.Pod{ObjectMeta: d.Spec.Template.ObjectMeta, Spec: d.Spec.Template.Spec}
		pod.Namespace, pod.Name = "restricted", d.Name
		must(t, client.IgnoreAlreadyExists(c.Client.Create(t.Context(), object("v1", "ServiceAccount", pod.Namespace, pod.Spec.ServiceAccountName))))
		if err := c.Client.Create(t.Context(), pod.DeepCopy(), client.DryRunAll); err != nil {
			t.Errorf("%s: %v", d.Name, err)
		}
		pod.Spec.Containers[0].SecurityContext = nil
		if err := c.Client.Create(t.Context(), pod, client.DryRunAll); !strings.Contains(fmt.Sprint(err), "violates PodSecurity") {
			t.Errorf("%s without its security context: %v", d.Name, err)
		}
	}
	if len(workloads) != 13 || workloads["cluster-autoscaler"] != 2 || workloads["bowsprit-removal"] != 2 {
		t.Errorf("judged %v, want Prow's nine programs, the revival controller's two Deployments, and both autoscalers and removal controllers", workloads)
	}
}
