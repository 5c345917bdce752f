apiVersion: karpenter.kwok.sh/v1alpha1
kind: KWOKNodeClass
metadata: {name: lab}
---
# On AWS a kubelet registers its Node, and the node classes are of another kind.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: lab-karpenter-provider}
rules:
- {apiGroups: [""], resources: [nodes], verbs: [create]}
- {apiGroups: [karpenter.kwok.sh], resources: [kwoknodeclasses], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: lab-karpenter-provider}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: lab-karpenter-provider}
subjects:
- {kind: ServiceAccount, name: karpenter, namespace: kube-system}
