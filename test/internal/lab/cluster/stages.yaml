# How kwok plays a kubelet. The lab fills in the list of images that the workload runner takes over.
# A pod's patch names its UID, as a kubelet's does, since a revived job's next pod has the same name.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: node-join}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions:
    - {key: '[.status.conditions[]? | select(.type == "Ready") | .status][0] // "Unknown"', operator: In, values: [Unknown]}
  next:
    statusTemplate: |
      {{ $now := Now | Quote }}
      conditions:
      - {type: Ready, status: "True", reason: KubeletReady, lastHeartbeatTime: {{ $now }}, lastTransitionTime: {{ $now }} }
      {{ range list "MemoryPressure" "DiskPressure" "PIDPressure" }}
      - {type: {{ . }}, status: "False", lastHeartbeatTime: {{ $now }}, lastTransitionTime: {{ $now }} }
      {{ end }}
---
# Init containers finish at once, and the others run until something ends them.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-start}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
    - {key: .status.phase, operator: In, values: [Pending]}
    - key: 'select(.metadata.ownerReferences[]?.kind | IN("ReplicaSet", "Job")) | .spec.containers[].image | split("@")[0] | split("/")[-1] | split(":")[0] | select(IN(REAL_IMAGES[]))'
      operator: DoesNotExist
  next:
    patches:
    - subresource: status
      template: |
        metadata: {uid: {{ .metadata.uid | Quote }} }
        status:
          {{ $now := Now | Quote }}
          phase: Running
          startTime: {{ $now }}
          conditions:
          {{ range list "PodReadyToStartContainers" "Initialized" "ContainersReady" "Ready" }}
          - {type: {{ . }}, status: "True", lastTransitionTime: {{ $now }} }
          {{ end }}
          initContainerStatuses:
          {{ range .spec.initContainers }}
          - name: {{ .name | Quote }}
            image: {{ .image | Quote }}
            ready: true
            {{ if .restartPolicy }}
            started: true
            state: {running: {startedAt: {{ $now }} } }
            {{ else }}
            started: false
            state: {terminated: {exitCode: 0, reason: Completed, startedAt: {{ $now }}, finishedAt: {{ $now }} } }
            {{ end }}
          {{ end }}
          containerStatuses:
          {{ range .spec.containers }}
          - name: {{ .name | Quote }}
            image: {{ .image | Quote }}
            ready: true
            started: true
            state: {running: {startedAt: {{ $now }} } }
          {{ end }}
---
# A pod ends when it is given an exit code or is deleted. On SIGTERM, Prow's entrypoint exits 130 and
# other programs are taken to exit 0. Prow's sidecar exits 0 whatever the test did.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-end}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - key: '.metadata.deletionTimestamp // (select(.status.phase == "Running") | .metadata.annotations["lab.bowsprit.dev/exit-code"] | strings | select(test("^(0|[1-9][0-9]{0,2})$")))'
      operator: Exists
    - {key: .status.phase, operator: In, values: [Pending, Running]}
    - key: 'select(.metadata.ownerReferences[]?.kind | IN("ReplicaSet", "Job")) | .spec.containers[].image | split("@")[0] | split("/")[-1] | split(":")[0] | select(IN(REAL_IMAGES[]))'
      operator: DoesNotExist
  next:
    patches:
    - subresource: status
      template: |
        metadata: {uid: {{ .metadata.uid | Quote }} }
        status:
          {{ $now := Now | Quote }}
          {{ $started := or .status.startTime Now | Quote }}
          {{ $onSignal := ternary "130" "0" (hasKey (or .metadata.labels dict) "created-by-prow") }}
          {{ $code := atoi (or (get (or .metadata.annotations dict) "lab.bowsprit.dev/exit-code") $onSignal) }}
          phase: {{ if $code }}Failed{{ else }}Succeeded{{ end }}
          conditions:
          - {type: PodReadyToStartContainers, status: "False", lastTransitionTime: {{ $now }} }
          {{ range list "ContainersReady" "Ready" }}
          - {type: {{ . }}, status: "False", reason: {{ if $code }}PodFailed{{ else }}PodCompleted{{ end }}, lastTransitionTime: {{ $now }} }
          {{ end }}
          containerStatuses:
          {{ range .spec.containers }}
          {{ $own := ternary 0 $code (eq .name "sidecar") }}
          - name: {{ .name | Quote }}
            image: {{ .image | Quote }}
            ready: false
            started: false
            state:
              terminated:
                exitCode: {{ $own }}
                reason: {{ if $own }}Error{{ else }}Completed{{ end }}
                startedAt: {{ $started }}
                finishedAt: {{ $now }}
          {{ end }}
