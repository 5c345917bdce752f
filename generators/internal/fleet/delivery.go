package fleet

import (
	"cmp"
	"regexp"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// MaxJobShards is the most that the schemas allow.
func MaxJobShards() int { return *schema.Definition("#Prow").Field("jobShards").Max }

// Delivery says where Argo CD finds the workspace.
type Delivery struct {
	Pos         diag.Pos `json:"-"`
	RepoURL     string   `json:"repoURL"`
	Revision    string   `json:"revision"`
	Path        string   `json:"path"`
	Namespace   string   `json:"namespace"`
	OnlyChecked bool     `json:"onlyChecked"`
	ArgoCD      ArgoCD   `json:"argoCD"`
}

// Followed is the revision that Argo CD syncs.
func (d *Delivery) Followed() string {
	if d.OnlyChecked {
		return "checked/" + d.Revision
	}
	return d.Revision
}

// Installation is the Prow that we run on the service cluster.
type Installation struct {
	Pos             diag.Pos             `json:"-"`
	Bucket          string               `json:"bucket"`
	RoleARN         string               `json:"roleARN"`
	Version         string               `json:"version"`
	ImageRepository string               `json:"imageRepository"`
	GitHubSecret    string               `json:"githubSecret"`
	CRD             CRDSource            `json:"crd"`
	Components      map[string]Component `json:"components"`
	Ingress         *Ingress             `json:"ingress"`
	PrivateRepos    *PrivateRepos        `json:"privateRepos"`
	NodeSelector    map[string]string    `json:"nodeSelector"`
	Tolerations     []corev1.Toleration  `json:"tolerations"`
}

// Monitoring is the settings of the objects for the Prometheus operator.
type Monitoring struct {
	Labels map[string]string `json:"labels"`
}

// CRDSource is the git repository that holds the ProwJob CRD.
type CRDSource struct {
	RepoURL  string `json:"repoURL"`
	Revision string `json:"revision"`
}

// Component is the settings of one of Prow's programs.
type Component struct {
	Workload
	Args             []string `json:"args"`
	KubeconfigSecret string   `json:"kubeconfigSecret"`
}

// RunsAlone reports whether one of Prow's programs would do its work twice with two replicas.
func RunsAlone(component string) bool {
	return *schema.Definition("#Installation").Field("components").Field(component).Field("replicas").Max == 1
}

func (b *builder) addDelivery(pkg *tree.Node) {
	fleet, settings := b.fleet, shapes().settings
	shards := orDefault(pkg, settings, "jobShards")
	fleet.JobShards, _ = strconv.Atoi(shards.Text) // checked against its shape
	fleet.JobShardsPos = cmp.Or(shards.Pos, diag.Pos{File: paths.Prow})
	fleet.ControllerImage = orDefault(pkg, settings, "controllerImage").Text
	if fleet.AWS != nil && fleet.Home() != nil && pkg.Get("controllerImage").Value() == "" {
		fleet.ControllerImage = fleet.moduleImage()
	}
	fleet.Monitoring = decodeSection[Monitoring](pkg.Get("monitoring"), settings.Fields["monitoring"])
	b.hasDelivery = pkg.Get("delivery").Is(tree.Map) || pkg.Get("delivery").Broken()
	fleet.Delivery = decodeSection[Delivery](pkg.Get("delivery"), settings.Fields["delivery"])
	if fleet.Delivery != nil {
		fleet.Delivery.Pos = pkg.Get("delivery").Pos
	}
	b.addInstallation(pkg.Get("installation"))
	for _, cluster := range fleet.Clusters {
		b.checkFirstNodes(cluster)
	}
	b.checkArgoCD(pkg.Get("delivery", "argoCD"))
	b.checkIngress(pkg.Get("installation", "ingress"))
	b.addSecrets(pkg)
}

func (b *builder) addInstallation(written *tree.Node) {
	fleet, in := b.fleet, decodeSection[Installation](written, shapes().settings.Fields["installation"])
	if in == nil {
		return
	}
	in.Pos = written.Pos
	for name, component := range in.Components {
		component.noteLimits(written.Get("components", name))
		in.Components[name] = component
	}
	fleet.Installation = in
	report := b.findings.About(diag.Subject{})
	if in.Version != version.Prow {
		report.ByRule(SettingsAgree).Warnf(written.Get("version").Pos, "installation.version",
			"this bowsprit validates with Prow %s, so what it accepts may not be what %s accepts; set crd.revision to match", version.Prow, in.Version)
	}
	if shortCommit.MatchString(in.CRD.Revision) {
		report.ByRule(SettingsAgree).Warnf(written.Get("crd", "revision").Pos, "installation.crd.revision", "Argo CD cannot fetch a commit by a part of its id into a shallow clone; write all 40 digits")
	}
	if fleet.Service() == nil && b.everyClusterIsSound() {
		report.Errorf(in.Pos, "installation", "no cluster runs Prow; give one the role %q or %q, or remove this", RoleService, RoleBoth)
	}
}

var shortCommit = regexp.MustCompile(`^[0-9a-f]{7,39}$`)

// Service returns the cluster that runs Prow, or nil.
func (f *Fleet) Service() *Cluster {
	for _, cluster := range f.Clusters {
		if cluster.RunsProw() {
			return cluster
		}
	}
	return nil
}

// ProwNamespace holds Prow and its ProwJobs.
func (f *Fleet) ProwNamespace() string {
	return cmp.Or(f.Config.Get("prowjob_namespace").Value(), corev1.NamespaceDefault)
}

// PodNamespace holds job pods.
func (f *Fleet) PodNamespace() string {
	return cmp.Or(f.Config.Get("pod_namespace").Value(), corev1.NamespaceDefault)
}
