package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Capacity is empty for a job that may run on any node. A job in YAML states it by the annotation.
func (j *Job) Capacity() placement.Capacity {
	return placement.Capacity(cmp.Or(j.Fields.Get("capacity"), j.Fields.Get("annotations", v1alpha1.CapacityAnnotation)).Value())
}

// IsSpot reports whether the group's instances are.
func (g *NodeGroup) IsSpot() bool { return g.Capacity == string(placement.SpotOnly) }

// CapacityLabels tell how the group's nodes are bought. EKS sets those of a managed group.
func (g *NodeGroup) CapacityLabels() map[string]string {
	switch {
	case g.Managed:
		return map[string]string{placement.ManagedLabel: strings.ToUpper(strings.ReplaceAll(g.Capacity, "-", "_"))}
	case g.IsSpot():
		return map[string]string{placement.SelfManagedLabel: g.Capacity}
	}
	return nil
}

// SpotLabels are the labels that tell the cluster's spot nodes. It has no others, as Auto Mode adds no node
// for a pod that mentions a managed group's.
func (c *Cluster) SpotLabels() []string {
	var keys []string
	for _, group := range c.NodeGroups {
		keys = append(keys, placement.SpotLabelsIn(group.CapacityLabels())...)
	}
	for _, pool := range c.NodePools {
		if slices.Contains(pool.Capacity, string(placement.SpotOnly)) {
			keys = append(keys, placement.PoolLabel)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// RanksSpot reports whether the autoscaler is to try the spot groups first.
func (c *Cluster) RanksSpot() bool {
	groups := slices.Collect(maps.Values(c.NodeGroups))
	hasGroup := func(spot bool) bool {
		return slices.ContainsFunc(groups, func(group NodeGroup) bool { return group.IsSpot() == spot })
	}
	return c.UsesCapacity && hasGroup(true) && hasGroup(false)
}

// RevivalPolicy is what the controller will work out for a run.
func (f *Fleet) RevivalPolicy(run *prowapi.ProwJob) revivalpolicy.Policy {
	return cmp.Or(f.Revival, &Revival{}).Config.For(revivalpolicy.Job{Labels: run.Labels, Annotations: run.Annotations, Spec: &run.Spec})
}

// placeByCapacity turns capacities into affinities. It changes nothing in a fleet that has none.
func (b *builder) placeByCapacity() {
	f := b.fleet
	if !slices.ContainsFunc(f.Jobs, func(job *Job) bool { return job.Capacity() != "" }) {
		return
	}
	for _, cluster := range f.Clusters {
		cluster.UsesCapacity = true
		if f.Revival == nil {
			continue
		}
		if settings, watched := f.Revival.Config.Clusters[cluster.Name]; watched && len(cluster.SpotLabels()) > 0 {
			settings.SpotLabels, settings.SpotStorm = cluster.SpotLabels(), cluster.SpotStorm
			f.Revival.Config.Clusters[cluster.Name] = settings
		}
	}
	// Prow's loader reports what is wrong with these settings.
	var plank config.Plank
	if written := f.Config.Get("plank"); written != nil && written.Decode(&plank) == nil {
		_ = plank.FinalizeDefaultDecorationConfigs()
	}
	for _, job := range f.Jobs {
		if cluster := f.Cluster(job.Cluster()); cluster != nil && job.runsInPod() && len(cluster.SpotLabels()) > 0 {
			b.place(job, cluster, &plank)
		}
	}
}

func (b *builder) place(job *Job, cluster *Cluster, plank *config.Plank) {
	run := b.roughRun(job, plank)
	if run == nil {
		return
	}
	capacity := job.Capacity()
	policy, own, report := b.fleet.RevivalPolicy(run), job.Own.Get("capacity"), b.findings.About(diag.Job(job.Name)).ByRule(SettingApplies)
	switch {
	case policy.OptedOut:
		if own.Is(tree.String) && capacity != placement.OnDemand {
			report.Warnf(own.Pos, "capacity", "this has no effect: the job is opted out of revival, and so stays off spot")
		}
		capacity = placement.OnDemand
	case capacity == "":
		return
	case !slices.Contains([]placement.Capacity{placement.SpotFirst, placement.OnDemand, placement.SpotOnly}, capacity):
		report.Warnf(job.Pos, "annotations", `%s is %q, and should be "spot-first", "on-demand" or "spot"`, v1alpha1.CapacityAnnotation, capacity)
		return
	case capacity == placement.SpotFirst && !policy.Revives() && !b.warnedOfRedSpot:
		b.warnedOfRedSpot = true
		report.Warnf(job.Pos, "capacity", "it is spot-first, but its revival policy turns it red at a spot loss; make it, and any job like it, on-demand")
	}
	pod := placement.SpecOf(&run.Spec)
	capacity.Apply(pod, cluster.SpotLabels())
	affinity, _ := tree.FromGo(pod.Affinity) // It always encodes.
	at := cmp.Or(job.Fields.Get("capacity"), job.Fields).Pos
	affinity.Walk(func(n *tree.Node) { n.Pos = at })
	spec := tree.NewMap("spec", job.Fields.Get("spec").Each()...)
	spec.Pos = cmp.Or(job.Fields.Get("spec"), affinity).Pos
	spec.Set(affinity.As("affinity"))
	job.Fields = job.Fields.Without()
	job.Fields.Set(spec)
	job.Fields.Set(&tree.Node{Kind: tree.String, Key: "capacity", Text: string(capacity), Pos: at})
}

// roughRun has as much of a run as opt-out rules and affinity depend on. Prow's loader cannot make one yet, as it
// reads what is rendered. It is nil for a job that the loader will refuse.
func (b *builder) roughRun(job *Job, plank *config.Plank) *prowapi.ProwJob {
	decoded := prowjob.New(job.Kind, job.Repo())
	base := decoded.Base()
	if job.ProwForm().Decode(decoded.Value()) != nil || base.Spec == nil || len(base.Spec.Containers) == 0 {
		return nil
	}
	base.Agent = string(prowapi.KubernetesAgent)
	for _, preset := range b.fleet.PresetsFor(base.Labels) {
		var gives struct{ Env []corev1.EnvVar }
		if preset.ProwForm.Decode(&gives) == nil {
			base.Spec.Containers[0].Env = append(base.Spec.Containers[0].Env, gives.Env...)
		}
	}
	if ptr.Deref(base.Decorate, b.fleet.Config.Get("decorate_all_jobs").True()) {
		repo := job.Repo()
		if repo == "" && len(base.ExtraRefs) > 0 {
			repo = base.ExtraRefs[0].OrgRepoString()
		}
		base.DecorationConfig = plank.GuessDefaultDecorationConfigWithJobDC(repo, job.Cluster(), base.DecorationConfig)
	}
	return new(decoded.Run())
}
