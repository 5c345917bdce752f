package k8s

// Argo CD applies waves in ascending order; everything else is in wave 0.
const (
	WaveAnnotation = "argocd.argoproj.io/sync-wave"
	WaveFoundation = "-2"
	WaveSettings   = "-1"
)

// SyncOptionsAnnotation has options for one object, with commas between them.
const SyncOptionsAnnotation = "argocd.argoproj.io/sync-options"

// NeverPruned keeps an object when it leaves git, and keeps that from counting as drift.
var NeverPruned = map[string]string{
	SyncOptionsAnnotation:                "Prune=false,Delete=false",
	"argocd.argoproj.io/compare-options": "IgnoreExtraneous",
}

// MayLackItsCRD lets the rest of a cluster be synced while an object's CRD, which comes from elsewhere, is late.
var MayLackItsCRD = map[string]string{SyncOptionsAnnotation: "SkipDryRunOnMissingResource=true"}
