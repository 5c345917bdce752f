// Package argocd renders the Applications and projects by which Argo CD syncs generated/.
package argocd

import (
	"maps"
	"path"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/addons"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	// RootName is that of the Application that makes the others, and of its project.
	RootName = "bowsprit-root"
	// RootFile holds both, and ApplicationsFile the others.
	RootFile         = "root.yaml"
	ApplicationsFile = "applications.yaml"
	projectName      = "bowsprit"
)

// Files returns the folder that the root Application syncs, and the patch that Argo CD itself needs.
// No Application has a finalizer, so that removing one removes nothing from a cluster.
func Files(model *fleet.Fleet) []encode.File {
	apps := applications{model.Delivery, model}
	inFolder := func(name string, docs ...*tree.Node) encode.File {
		return encode.YAML(path.Join(paths.ArgoCD, name), encode.Header(paths.Clusters+"/", apps.Pos.File), docs...)
	}
	kustomization := k8s.Kustomization{TypeMeta: k8s.KustomizationType, Resources: []string{RootFile, ApplicationsFile}}
	health := tree.NewString(HealthKey, ApplicationHealth)
	return []encode.File{
		inFolder(RootFile, apps.root()...),
		inFolder(ApplicationsFile, apps.children()...),
		inFolder(paths.Kustomization, encode.FromGo(kustomization)),
		inFolder("argocd-cm-patch.yaml", tree.NewMap("", tree.NewMap("data", health))),
	}
}

// HealthKey is where argocd-cm has ApplicationHealth.
const HealthKey = "resource.customizations.health.argoproj.io_Application"

// ApplicationHealth makes the root wait for a child Application that is in an earlier wave, and for no other: an
// unreachable cluster must not hold it up. Without it, Argo CD takes a child for healthy as soon as it exists.
const ApplicationHealth = `local annotations = obj.metadata.annotations or {}
local status = obj.status or {}
local early = (tonumber(annotations["` + k8s.WaveAnnotation + `"]) or 0) < 0
for _, condition in ipairs(early and status.conditions or {}) do
  -- Waiting would never end, and would keep the root from the commit that mends it.
  if condition.type == "InvalidSpecError" then
    return {status = "Degraded", message = condition.message}
  end
end
if early and ((status.sync or {}).status ~= "Synced" or (status.health or {}).status ~= "Healthy") then
  return {status = "Progressing", message = "Later waves wait for this Application"}
end
return {status = "Healthy"}
`

type applications struct {
	*fleet.Delivery
	model *fleet.Fleet
}

// InCluster is the address by which an Argo CD knows the cluster that it runs in.
const InCluster = "https://kubernetes.default.svc"

// ClusterApplication names the one that syncs a cluster's folder.
func ClusterApplication(cluster *fleet.Cluster) string { return "bowsprit-cluster-" + cluster.Name }

// CRDApplication names the one that syncs the ProwJob CRD.
const CRDApplication = "bowsprit-prowjob-crd"

// root has a project of its own, which can touch nothing but Argo CD's objects. It syncs itself,
// so the operator applies it only once.
func (a applications) root() []*tree.Node {
	home := Destination{Server: InCluster, Namespace: a.Namespace}
	if cluster := a.model.Home(); a.ArgoCD.IsManaged() && cluster != nil {
		home = Destination{Name: cluster.ArgoCDName, Namespace: a.Namespace} // It runs outside, and has no cluster of its own.
	}
	project := a.project(RootName, maps.Clone(k8s.NeverPruned), ProjectSpec{
		SourceRepos: []string{a.RepoURL}, Destinations: []Destination{home},
		NamespaceResourceWhitelist: []metav1.GroupKind{{Group: Group, Kind: "Application"}, {Group: Group, Kind: "AppProject"}},
	})
	app := a.application(RootName, RootName, home)
	app.Annotations = k8s.NeverPruned
	app.Spec.Source = a.source(paths.ArgoCD)
	return []*tree.Node{encode.FromGo(project), encode.FromGo(app)}
}

// children are what the root syncs: the fleet's project, and then its Applications.
func (a applications) children() []*tree.Node {
	model := a.model
	spec := ProjectSpec{SourceRepos: []string{a.RepoURL}, ClusterResourceWhitelist: []metav1.GroupKind{{Group: "*", Kind: "*"}}}
	var apps []*tree.Node
	if service := model.Service(); service != nil && model.Installation != nil {
		spec.SourceRepos = slices.Compact(append(spec.SourceRepos, model.Installation.CRD.RepoURL))
		apps = append(apps, encode.FromGo(a.prowJobCRD(service, model.Installation)))
	}
	for _, cluster := range model.Rendered() {
		app := a.application(ClusterApplication(cluster), projectName, Destination{Name: cluster.ArgoCDName})
		app.Spec.Source, app.Spec.IgnoreDifferences = a.source(encode.ClusterDir(cluster)), unseenFields
		for _, chart := range addons.Charts(model, cluster) {
			apps = append(apps, encode.FromGo(a.chart(chart, cluster)))
			if !slices.Contains(spec.SourceRepos, chart.Repository) {
				spec.SourceRepos = append(spec.SourceRepos, chart.Repository)
			}
			if cluster.Autoscaled() {
				app.Spec.SyncPolicy.Retry.Limit = patientRetries
			}
		}
		apps = append(apps, encode.FromGo(app))
		spec.Destinations = append(spec.Destinations, Destination{Name: cluster.ArgoCDName, Namespace: "*"})
	}
	project := a.project(projectName, map[string]string{k8s.WaveAnnotation: k8s.WaveFoundation}, spec)
	return append([]*tree.Node{encode.FromGo(project)}, apps...)
}

// prowJobCRD never prunes. The CRD is Prow's own file, and so cannot be marked to be kept.
func (a applications) prowJobCRD(service *fleet.Cluster, installation *fleet.Installation) Application {
	app := a.application(CRDApplication, projectName, Destination{Name: service.ArgoCDName})
	app.Annotations = map[string]string{k8s.WaveAnnotation: k8s.WaveSettings}
	app.Spec.SyncPolicy.Automated.Prune, app.Spec.IgnoreDifferences = false, unseenFields
	app.Spec.Source = Source{RepoURL: installation.CRD.RepoURL, TargetRevision: installation.CRD.Revision, Path: "config/prow/cluster/prowjob-crd"}
	return app
}

// unseenFields would each stop some release of Argo CD.
var unseenFields = []Ignored{
	// The API server drops this field, and 3.0 to 3.5 would never find the CRD synced.
	{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", JSONPointers: []string{"/spec/preserveUnknownFields"}},
	// Kubernetes 1.35 added this one, and 2.14 cannot compare an object that has it.
	{Group: "apps", Kind: "Deployment", JSONPointers: []string{"/status/terminatingReplicas"}},
}

// patientRetries last for a quarter of an hour, which is time for a chart to get a node and bring its CRDs.
const patientRetries = 10

func (a applications) chart(chart addons.Chart, cluster *fleet.Cluster) Application {
	app := a.application("bowsprit-"+chart.Short+"-"+cluster.Name, projectName, Destination{Name: cluster.ArgoCDName, Namespace: chart.Namespace})
	// The root must not wait for a cluster that runs jobs, whose own Application may be what brings its nodes.
	if !cluster.Autoscaled() {
		app.Annotations = map[string]string{k8s.WaveAnnotation: k8s.WaveSettings}
	}
	app.Spec.Source = Source{RepoURL: chart.Repository, Chart: chart.Name, TargetRevision: chart.Version, Helm: &Helm{ReleaseName: chart.Name, ValuesObject: chart.Values.JSON()}}
	app.Spec.SyncPolicy.SyncOptions = []string{"ServerSideApply=true", "CreateNamespace=true", "RespectIgnoreDifferences=true"}
	app.Spec.IgnoreDifferences = slices.Clone(unseenFields)
	if chart.Name == addons.LoadBalancerChart {
		bundles := []string{".webhooks[]?.clientConfig.caBundle"}
		app.Spec.IgnoreDifferences = append(app.Spec.IgnoreDifferences, Ignored{Kind: "Secret", JSONPointers: []string{"/data"}},
			Ignored{Group: admissionv1.GroupName, Kind: "MutatingWebhookConfiguration", JQPathExpressions: bundles},
			Ignored{Group: admissionv1.GroupName, Kind: "ValidatingWebhookConfiguration", JQPathExpressions: bundles})
	}
	return app
}

func (a applications) source(dir string) Source {
	return Source{RepoURL: a.RepoURL, TargetRevision: a.Followed(), Path: path.Join(a.Path, output.Dir, dir)}
}

func (a applications) project(name string, annotations map[string]string, spec ProjectSpec) AppProject {
	if a.ArgoCD.IsManaged() {
		spec.SourceNamespaces = []string{a.Namespace}
	}
	return AppProject{
		TypeMeta:   metav1.TypeMeta{APIVersion: APIVersion, Kind: "AppProject"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: a.Namespace, Annotations: annotations},
		Spec:       spec,
	}
}

func (a applications) application(name, project string, destination Destination) Application {
	return Application{
		TypeMeta:   metav1.TypeMeta{APIVersion: APIVersion, Kind: "Application"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: a.Namespace},
		Spec: ApplicationSpec{Project: project, Destination: destination, SyncPolicy: SyncPolicy{
			Automated: Automated{Prune: true, SelfHeal: true},
			// A client-side apply copies the object into an annotation, which is too small for a shard.
			// Old shards go last, when no pod mounts them.
			SyncOptions: []string{"ServerSideApply=true", "PruneLast=true", "ApplyOutOfSyncOnly=true"},
			// Retries stay on their commit, so a mended one waits until they end.
			Retry: Retry{Limit: 3},
		}},
	}
}
