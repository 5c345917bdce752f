// Package karpenter reads Karpenter's NodePools and NodeClaims. It uses nothing of a cloud's, and so
// also serves EKS Auto Mode.
//
// +kubebuilder:object:generate=true
package karpenter

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool -modfile=../../../../test/tools/controller-gen/go.mod controller-gen object paths=.

// These types have only the fields that a removal reads, so they must never be used to update.

// AddToScheme registers NodePool and NodeClaim.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "karpenter.sh", Version: "v1"}
	scheme.AddKnownTypes(version, &NodePool{}, &NodePoolList{}, &NodeClaim{}, &NodeClaimList{})
	metav1.AddToGroupVersion(scheme, version)
	return nil
}

// NodePool describes the nodes that Karpenter may add.
//
// +kubebuilder:object:root=true
type NodePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   PoolSpec   `json:"spec"`
	Status PoolStatus `json:"status"`
}

// PoolSpec is a NodePool's spec.
type PoolSpec struct {
	Limits   corev1.ResourceList `json:"limits"`
	Template Template            `json:"template"`
}

// Template is what a pool's new NodeClaims get.
type Template struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec ClaimSpec `json:"spec"`
}

// PoolStatus is a NodePool's status.
type PoolStatus struct {
	// Resources are those of all its nodes together.
	Resources  corev1.ResourceList `json:"resources"`
	Conditions []metav1.Condition  `json:"conditions"`
}

// NodePoolList is a list of NodePools.
//
// +kubebuilder:object:root=true
type NodePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []NodePool `json:"items"`
}

// NodeClaim stands for one instance.
//
// +kubebuilder:object:root=true
type NodeClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   ClaimSpec   `json:"spec"`
	Status ClaimStatus `json:"status"`
}

// ClaimSpec is a NodeClaim's spec.
type ClaimSpec struct {
	// ExpireAfter is a duration, or "Never".
	ExpireAfter string         `json:"expireAfter"`
	Taints      []corev1.Taint `json:"taints"`
}

// ClaimStatus is a NodeClaim's status.
type ClaimStatus struct {
	NodeName   string             `json:"nodeName"`
	ProviderID string             `json:"providerID"`
	Conditions []metav1.Condition `json:"conditions"`
}

// NodeClaimList is a list of NodeClaims.
//
// +kubebuilder:object:root=true
type NodeClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []NodeClaim `json:"items"`
}
