# What every-field.cue says of Karpenter itself, as values of its chart.
replicas: 3
logLevel: debug
serviceAccount:
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/karpenter"}
nodeSelector: {role: system}
tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {key: system, operator: Exists}]
controller:
  image: {repository: example.com/karpenter, tag: 1.15.3, digest: ""}
settings:
  clusterName: builds
  interruptionQueue: karpenter
  amiRefreshInterval: 2m
  batchIdleDuration: 2s
  batchMaxDuration: 20s
  clusterEndpoint: https://eks.example.com
  disableDryRun: true
  eksControlPlane: true
  enableZonalShift: true
  isolatedVPC: true
  preferencePolicy: Ignore
  reservedENIs: "1"
  securityGroupRefreshInterval: 3m
  subnetRefreshInterval: 4m
  vmMemoryOverheadPercent: 0.05
  featureGates:
    reservedCapacity: false
    spotToSpotConsolidation: true
    nodeRepair: true
    nodeOverlay: true
    staticCapacity: true
    terminateFirstDrift: true
    terminateFirstRepair: true
    podDeletionCostManagement: true
podAnnotations:
  bowsprit.dev/role: arn:aws:iam::111122223333:role/karpenter
