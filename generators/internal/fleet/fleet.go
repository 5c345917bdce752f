// Package fleet turns a workspace's evaluated CUE into a checked description of the fleet.
package fleet

import (
	"cmp"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Fleet is everything that a workspace describes. When Build reported errors it holds only the
// sound parts, so that later stages can look for more errors.
type Fleet struct {
	Format   int
	Clusters []*Cluster // by name
	Jobs     []*Job     // by folder, then as written
	Presets  []*Preset  // in the order that Prow applies them
	Scopes   map[string]*Scope
	// Config and Plugins are Prow's config.yaml and plugins.yaml.
	Config, Plugins *tree.Node
	// WrittenConfig and WrittenPlugins are the same before RepoSettings went into them.
	WrittenConfig, WrittenPlugins *tree.Node
	RepoSettings                  repo.Set
	OwnersFormat                  OwnersFormat
	// OwnersFiles has the text of each OWNERS file under jobs/, by its folder.
	OwnersFiles map[string][]byte
	// JobsOnly is nil unless the user's own Prow takes only jobs from here.
	JobsOnly     *JobsOnly
	JobShards    int
	JobShardsPos diag.Pos
	// Delivery is nil without Argo CD, and Installation is nil if the user runs Prow.
	Delivery     *Delivery
	Installation *Installation
	// Wanted has a setting that calls for each feature, unless the user has turned it off or set it up.
	Wanted map[Feature]*tree.Node
	// Each of these is nil unless it is set.
	AWS             *AWS
	ExternalSecrets *ExternalSecrets
	Monitoring      *Monitoring
	Rehearsal       *Rehearsal
	// Revival is nil if no controller runs.
	Revival         *Revival
	ControllerImage string
	Rules           Rules
	// Partial means that settings or presets were left out, so a job may seem to lack what it has.
	Partial bool
}

// Job is a job with its defaults applied, before Prow's own defaults and presets.
type Job struct {
	Kind  job.Kind
	Name  string
	Pos   diag.Pos
	Scope *Scope
	// Fields are in the form of package job, with sizes written out. Each keeps the position
	// of the layer that set it.
	Fields *tree.Node
	// Written is Fields without the GOMAXPROCS that its cluster may add, or the affinity that follows from its capacity.
	Written *tree.Node
	// Own is what the job itself states, under its key.
	Own *tree.Node
	// Override is its entry under overrides, or nil.
	Override *tree.Node
	// YAML is nil for a job in CUE.
	YAML     *prowform.WrittenJob
	Overlaps []Overlap
}

// Overlap is a branch of a job's that another of the same name or context runs on too, unseen by Prow's loader.
type Overlap struct {
	Sibling *Job
	Branch  *tree.Node
}

// Repo is the repo that a presubmit or postsubmit runs for, as Prow names it.
func (j *Job) Repo() string {
	if j.Kind == job.Periodic {
		return ""
	}
	return j.Home()
}

// Home is Repo, and for a periodic the repo that it belongs with, if any.
func (j *Job) Home() string { return cmp.Or(j.Fields.Get("repo").Value(), j.Scope.Repo) }

// Cluster is the name of the cluster that runs it.
func (j *Job) Cluster() string {
	return cmp.Or(j.Fields.Get("cluster").Value(), prowapi.DefaultClusterAlias)
}

// Context is the status context that a presubmit or postsubmit reports as.
func (j *Job) Context() string { return cmp.Or(j.Fields.Get("context").Value(), j.Name) }

func (j *Job) runsInPod() bool {
	agent := j.Fields.Get("agent").Value()
	return agent == "" || agent == string(prowapi.KubernetesAgent)
}

// ProwForm returns the job as it stands in a job file.
func (j *Job) ProwForm() *tree.Node { return job.InReadingOrder(job.Expand(j.Name, j.Fields)) }

// Preset is a preset, in Prow's form.
type Preset struct {
	Name     string
	Pos      diag.Pos
	Order    int
	ProwForm *tree.Node
	// Dir is its folder, and Keys lead from there to Own, which is what it states. Keys is nil unless it is in CUE under jobs/.
	Dir  string
	Keys []string
	Own  *tree.Node
}

type builder struct {
	fleet    *Fleet
	findings diag.List
	// clusterNames is nil when they could not be read.
	clusterNames []string
	// warnedOfRedSpot keeps one default from giving a warning for each of thousands of jobs.
	warnedOfRedSpot bool
	// A section with errors is not also reported as missing.
	awsIsBroken, hasDelivery bool
}

func (b *builder) lacksAWS() bool { return b.fleet.AWS == nil && !b.awsIsBroken }

func (b *builder) everyClusterIsSound() bool {
	return b.clusterNames != nil && len(b.clusterNames) == len(b.fleet.Clusters)
}

// Build checks the packages and applies defaults. It marks what it refuses in their trees.
func Build(loaded load.Loaded) (*Fleet, diag.List) {
	packages := loaded.Packages
	b := &builder{fleet: &Fleet{Scopes: map[string]*Scope{}, Format: loaded.Format, OwnersFiles: loaded.Owners}}
	b.addSettings(packages[paths.Prow])
	b.addAWS(packages[paths.Prow].Get("aws"))
	b.addClusters(packages[paths.Clusters])
	for _, cluster := range b.fleet.Clusters {
		cluster.Customized = loaded.Customized[cluster.Name]
	}
	b.addDelivery(packages[paths.Prow])
	b.addRehearsal(packages[paths.Prow])
	b.checkAgreement()
	b.addJobsOnly(packages[paths.Prow], loaded.OtherJobs)
	b.addJobFolders(loaded)
	b.fleet.Config, b.fleet.Plugins = b.fleet.RepoSettings.Combine(b.fleet.Config, b.fleet.Plugins, &b.findings)
	b.fleet.findWanted(packages[paths.Prow].Get("installation", "ingress"))
	b.followCPULimits()
	b.addRules(packages[paths.Prow].Get("rules"), loaded.Conditions)
	b.addRevival(packages[paths.Prow])
	b.placeByCapacity()
	return b.fleet, b.findings
}
