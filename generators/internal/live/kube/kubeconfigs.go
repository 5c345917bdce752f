package kube

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// KubeconfigFor returns the first of a Secret's kubeconfigs that has a context, and its key. It is nil if none has.
func KubeconfigFor(secret *corev1.Secret, context string) (key string, _ *clientcmdapi.Config) {
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		if config, err := clientcmd.Load(secret.Data[key]); err == nil && config.Contexts[context] != nil {
			return key, config
		}
	}
	return "", nil
}

// Server is the address that a context leads to, or "".
func Server(config *clientcmdapi.Config, context string) string {
	if found := config.Contexts[context]; found != nil && config.Clusters[found.Cluster] != nil {
		return config.Clusters[found.Cluster].Server
	}
	return ""
}
