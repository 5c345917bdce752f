package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Objects decodes YAML documents.
func Objects(manifests []byte) (objects []*unstructured.Unstructured, _ error) {
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}

// Put applies an object server-side.
func (c *Cluster) Put(ctx context.Context, object client.Object) error {
	return c.PutAs(ctx, "bowsprit", object)
}

// PutAs names the manager of the fields. It gives a CRD that has just been applied a minute to be served.
func (c *Cluster) PutAs(ctx context.Context, manager client.FieldOwner, object client.Object) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err == nil {
		err = retry.OnError(wait.Backoff{Steps: 60, Duration: time.Second}, meta.IsNoMatchError, func() error {
			return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: fields}), manager, client.ForceOwnership)
		})
	}
	if err != nil {
		return fmt.Errorf("applying %s %s to %s: %w", object.GetObjectKind().GroupVersionKind().Kind, object.GetName(), c.Name, err)
	}
	return nil
}

// ReadCustom fills a struct from an object whose Go type we do not link.
func (c *Cluster) ReadCustom(ctx context.Context, apiVersion, kind string, key client.ObjectKey, into any) error {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	if err := c.Get(ctx, key, object); err != nil {
		return err
	}
	data, err := object.MarshalJSON()
	return errors.Join(err, json.Unmarshal(data, into))
}
