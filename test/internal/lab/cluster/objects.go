package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

const fieldOwner = client.FieldOwner("lab")

// Apply applies YAML documents in order, server-side and with strict field validation. It waits
// for each CustomResourceDefinition to be served.
func (c *Cluster) Apply(ctx context.Context, manifests []byte) error {
	strict := client.WithFieldValidation(c.Client, metav1.FieldValidationStrict)
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if len(object.Object) == 0 {
			continue
		}
		data, err := object.MarshalJSON()
		if err == nil {
			err = strict.Patch(ctx, object, client.RawPatch(types.ApplyPatchType, data), fieldOwner, client.ForceOwnership)
		}
		if err == nil && object.GetKind() == "CustomResourceDefinition" {
			err = c.awaitServed(ctx, object)
		}
		if err != nil {
			return fmt.Errorf("applying %s %s to %s: %w", object.GetKind(), object.GetName(), c.Name, err)
		}
	}
}

func (c *Cluster) awaitServed(ctx context.Context, crd *unstructured.Unstructured) error {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	// Unless it is told the version, the mapper does not look for a new one in a group that it knows.
	stored, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	return wait.For(ctx, "discovery of "+kind, func() error {
		_, err := c.Client.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind}, stored...)
		return err
	})
}

// ApplySecret sets a Secret's data, as an operator would by hand. It creates the namespace if need be.
func (c *Cluster) ApplySecret(ctx context.Context, namespace, name string, data map[string][]byte) error {
	err := c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	if client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return c.Client.Apply(ctx, corev1apply.Secret(name, namespace).WithData(data), fieldOwner, client.ForceOwnership)
}

// FinishPod makes a job pod end with the exit code, as soon as it runs.
func (c *Cluster) FinishPod(ctx context.Context, namespace, name string, exitCode int) error {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"%d"}}}`, ExitCodeAnnotation, exitCode)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	return c.Client.Patch(ctx, pod, client.RawPatch(types.MergePatchType, patch))
}

// Gone returns an error unless the API server has no object of this kind and name.
func (c *Cluster) Gone(ctx context.Context, object client.Object) error {
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopyObject().(client.Object)); err != nil {
		return client.IgnoreNotFound(err)
	}
	return fmt.Errorf("%s exists on %s", object.GetName(), c.Name)
}
