package argocd

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These are the parts of Argo CD's types that we write. Its own module cannot be imported without
// replace lines; the lab applies these to its real CRDs.

// The API group and version.
const (
	Group      = "argoproj.io"
	APIVersion = Group + "/v1alpha1"
)

// Application syncs one folder to one cluster.
type Application struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              ApplicationSpec `json:"spec"`
}

// ApplicationSpec is an Application's settings.
type ApplicationSpec struct {
	Project     string      `json:"project"`
	Source      Source      `json:"source"`
	Destination Destination `json:"destination"`
	SyncPolicy  SyncPolicy  `json:"syncPolicy"`

	IgnoreDifferences []Ignored `json:"ignoreDifferences,omitempty"`
}

// Ignored are fields of a kind that Argo CD leaves out when it compares.
type Ignored struct {
	Group             string   `json:"group,omitempty"`
	Kind              string   `json:"kind"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}

// Source is a folder of a git repository, or a Helm chart.
type Source struct {
	RepoURL        string `json:"repoURL"`
	TargetRevision string `json:"targetRevision"`
	Path           string `json:"path,omitempty"`
	Chart          string `json:"chart,omitempty"`
	Helm           *Helm  `json:"helm,omitempty"`
}

// Helm is how a chart is rendered.
type Helm struct {
	ReleaseName  string          `json:"releaseName"`
	ValuesObject json.RawMessage `json:"valuesObject"`
}

// Destination is a cluster, by name or by address.
type Destination struct {
	Name      string `json:"name,omitempty"`
	Server    string `json:"server,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// SyncPolicy says when and how to sync.
type SyncPolicy struct {
	Automated   Automated `json:"automated"`
	SyncOptions []string  `json:"syncOptions"`
	Retry       Retry     `json:"retry"`
}

// Automated syncs without being asked. Argo CD drops a false field when it rewrites the object,
// which would count as drift.
type Automated struct {
	Prune    bool `json:"prune,omitempty"`
	SelfHeal bool `json:"selfHeal,omitempty"`
}

// Retry repeats a failed sync.
type Retry struct {
	Limit int `json:"limit"`
}

// AppProject limits what its Applications may do.
type AppProject struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              ProjectSpec `json:"spec"`
}

// ProjectSpec is an AppProject's limits.
type ProjectSpec struct {
	SourceRepos                []string           `json:"sourceRepos"`
	SourceNamespaces           []string           `json:"sourceNamespaces,omitempty"`
	Destinations               []Destination      `json:"destinations,omitempty"`
	ClusterResourceWhitelist   []metav1.GroupKind `json:"clusterResourceWhitelist,omitempty"`
	NamespaceResourceWhitelist []metav1.GroupKind `json:"namespaceResourceWhitelist,omitempty"`
}
