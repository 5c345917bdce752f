package paths

// Where Prow's files go under generated/.
const (
	ProwOutput  = "prow"
	ProwConfig  = ProwOutput + "/config.yaml"
	ProwPlugins = ProwOutput + "/plugins.yaml"
	ProwJobs    = ProwOutput + "/jobs"
)

// ArgoCD is the folder under generated/ that the root Application syncs.
const ArgoCD = "argocd"

// The module's folder under generated/, and the file there that has all which is particular to the fleet.
const (
	Module     = "aws"
	ModuleData = Module + "/fleet.json"
)

// GitHubApp is the manifest of Prow's App, under generated/.
const GitHubApp = "github/app-manifest.json"
