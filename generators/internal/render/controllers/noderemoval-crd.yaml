---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: noderemovals.bowsprit.dev
spec:
  group: bowsprit.dev
  names:
    kind: NodeRemoval
    listKind: NodeRemovalList
    plural: noderemovals
    singular: noderemoval
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.nodeGroup
      name: Group
      type: string
    - jsonPath: .spec.source
      name: Source
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Status
      type: string
    - jsonPath: .status.deadline
      name: Deadline
      priority: 1
      type: string
    - jsonPath: .status.providerID
      name: Instance
      priority: 1
      type: string
    - jsonPath: .spec.reason
      name: Reason
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          NodeRemoval asks for a node to be drained and its instance terminated. It has the node's name,
          so a node has at most one.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: Spec is the request.
            properties:
              cancel:
                description: Cancel undoes the removal, unless AWS or Karpenter has
                  been asked to terminate. It cannot be unset.
                type: boolean
              deadline:
                description: |-
                  Deadline ends the wait for jobs, in place of the policy's jobTimeout. That of a notice from
                  AWS can only shorten the wait.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              gracePeriodSeconds:
                description: GracePeriodSeconds is how long evicted pods get to stop,
                  in place of the policy's podGracePeriod.
                format: int64
                maximum: 2147483647
                minimum: 0
                type: integer
              jobTimeoutSeconds:
                description: |-
                  JobTimeoutSeconds is how long jobs get once the removal starts, in place of the policy's jobTimeout.
                  A deadline goes over it.
                format: int64
                maximum: 2147483647
                minimum: 0
                type: integer
              maintenanceDeadline:
                description: |-
                  MaintenanceDeadline is that of a maintenance notice, where something else has asked for the removal too.
                  Jobs get no longer than this, whatever the other fields say.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              providerID:
                description: |-
                  ProviderID is that of the Node, whose name another instance may take later. It cannot change.
                  Without it, the request is for the Node that had the name when the request was made.
                maxLength: 256
                type: string
              reason:
                description: Reason says why, for people.
                maxLength: 1024
                type: string
              source:
                default: Request
                description: Source is what asked. The API server defaults it to Request.
                enum:
                - Request
                - Annotation
                - Taint
                - Rebalance
                - Maintenance
                - SpotInterruption
                - Drift
                - Expiry
                - Refusals
                type: string
            type: object
            x-kubernetes-validations:
            - message: providerID cannot change
              rule: '(has(self.providerID) ? self.providerID : '''') == (has(oldSelf.providerID)
                ? oldSelf.providerID : '''')'
            - message: a cancellation cannot be taken back; make a new request
              rule: '!(has(oldSelf.cancel) && oldSelf.cancel) || (has(self.cancel)
                && self.cancel)'
          status:
            description: Status is how far the removal has come.
            properties:
              conditions:
                description: Conditions has Cordoned, CapacityReady, JobsFinished,
                  Drained and Terminated, each once its stage has begun.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deadline:
                description: Deadline is when the wait for jobs ends.
                format: date-time
                type: string
              finishedAt:
                description: FinishedAt is when it reached a final phase.
                format: date-time
                type: string
              message:
                description: Message says the same in full.
                type: string
              nodeGroup:
                description: NodeGroup is the group or pool whose policy applies.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status answers.
                format: int64
                type: integer
              phase:
                description: |-
                  Phase is Pending, Surging, WaitingForJobs, Evicting or Terminating; then Succeeded, Cancelled,
                  Refused or Failed. It is empty until the controller has seen the request.
                type: string
              providerID:
                description: ProviderID names the only instance that this removal
                  may terminate.
                type: string
              reason:
                description: Reason is one word for what the removal waits for, or
                  for why it ended.
                type: string
              startedAt:
                description: StartedAt is when it left Pending.
                format: date-time
                type: string
              terminationRequestedAt:
                description: |-
                  TerminationRequestedAt is set before the one call to AWS that may lower the group's capacity,
                  and cleared if AWS refuses that call. In a pool, it is set before the NodeClaim is deleted.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
