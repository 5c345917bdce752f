package manifests

import (
	"errors"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var kinds = sync.OnceValue(func() *runtime.Scheme {
	known := runtime.NewScheme()
	utilruntime.Must(errors.Join(scheme.AddToScheme(known), apiextensionsv1.AddToScheme(known), prowapi.AddToScheme(known)))
	return known
})

// Of a custom resource we know only what every object has.
var anyObject = shape.Struct(shape.Fields{"apiVersion": shape.String, "kind": shape.String, "metadata": shape.Of[metav1.ObjectMeta]()})

func checkObject(data map[string]any, from origin, report diag.Reporter) {
	object, err := tree.FromGo(data)
	if err != nil {
		report.Errorf(from.fallback, "", "%v", err)
		return
	}
	kind := schema.FromAPIVersionAndKind(object.Get("apiVersion").Value(), object.Get("kind").Value())
	var found diag.List
	switch goType, known := kinds().AllKnownTypes()[kind]; {
	case known:
		shape.OfType(goType).Check(object, found.About(diag.Subject{}))
	case kinds().IsGroupRegistered(kind.Group):
		report.Errorf(from.find("kind: "+kind.Kind), "", "Kubernetes has no %s in %q; %s", kind.Kind, kind.GroupVersion(), adviceOnKind(kind))
	default:
		anyObject.Check(tree.NewMap("", object.Get("apiVersion"), object.Get("kind"), object.Get("metadata")), found.About(diag.Subject{}))
	}
	for _, f := range found {
		key := strings.TrimRight(f.Field[strings.LastIndex(f.Field, ".")+1:], "[0123456789]")
		report.Errorf(from.find(key+":", "/"+key), f.Field, "%s", f.Message)
	}
}

func adviceOnKind(kind schema.GroupVersionKind) string {
	var names, versions []string
	for known := range kinds().AllKnownTypes() {
		if known.Kind == kind.Kind && known.Version == "v1" {
			versions = append(versions, known.GroupVersion().String())
		}
		if known.GroupVersion() == kind.GroupVersion() {
			names = append(names, known.Kind)
		}
	}
	if len(versions) > 0 {
		return "its apiVersion is " + slices.Min(versions)
	}
	return diag.Suggest(kind.Kind, names, "check its kind and apiVersion")
}
