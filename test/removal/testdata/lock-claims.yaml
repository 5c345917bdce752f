apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: lock-claims}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {karpenter.sh/nodepool: kill-terminate-pool}}
    resourceRules:
    - {apiGroups: [karpenter.sh], apiVersions: [v1], operations: [DELETE], resources: [nodeclaims]}
  validations:
  - {expression: "false", message: the claim is locked}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: lock-claims}
spec: {policyName: lock-claims, validationActions: [Deny]}
