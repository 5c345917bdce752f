package fleet

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Revival is the revival controller and what it is told.
type Revival struct {
	Pos        diag.Pos
	Config     revivalpolicy.Config
	Controller RevivalController
	// OptOut has the rules as they were written.
	OptOut *tree.Node
	// RetriesMemory means that some job may be revived with more memory.
	RetriesMemory bool
	// gaps are the settings that leave some job relying on Plank's own restarts.
	gaps []gap
}

// RevivalController is the settings of its Deployments.
type RevivalController struct {
	Component
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
}

type gap struct {
	pos       diag.Pos
	what, fix string
}

// layer is a policy that jobs have of their own, and one of those jobs, unless they are in other repos.
type layer struct {
	own v1alpha1.RevivalPolicy
	job *Job
}

type revivalSettings struct {
	v1alpha1.RevivalPolicy
	MaxPerHour        int                           `json:"maxPerHour"`
	MaxPerHourPerRepo *int                          `json:"maxPerHourPerRepo"`
	OptOut            map[string]revivalpolicy.Rule `json:"optOut"`
	Controller        RevivalController             `json:"controller"`
}

// readRevivalSettings gives the defaults for a section with errors. The policy's own fields stay
// unset, since the controller applies their defaults below every layer.
func readRevivalSettings(written *tree.Node) *revivalSettings {
	section := shapes().settings.Fields["revival"]
	section = shape.Struct(shape.Fields{"maxPerHour": section.Fields["maxPerHour"], "controller": section.Fields["controller"]})
	settings := cmp.Or(decodeSection[revivalSettings](written, section), decodeSection[revivalSettings](tree.NewMap(""), section))
	settings.Controller.noteLimits(written.Get("controller"))
	return settings
}

// addRevival runs last, since a job can ask for revival on a cluster that has it off.
func (b *builder) addRevival(pkg *tree.Node) {
	fleet, written := b.fleet, pkg.Get("revival")
	settings := readRevivalSettings(written)
	askedFor := written.Get("controller").Is(tree.Map) && !written.Broken()
	wantsController := fleet.Installation != nil || askedFor
	if fleet.Service() == nil || !wantsController {
		hasSettings := len(written.Each()) > 0 && ptr.Deref(settings.Enabled, true)
		allIsSound := !pkg.Broken() && len(b.clusterNames) == len(fleet.Clusters)
		if hasSettings && allIsSound {
			b.findings.About(diag.Subject{}).ByRule(SettingApplies).Warnf(written.Pos, "revival", "this has no effect, as no controller is rendered; that takes a service cluster, and installation or revival.controller")
		}
		return
	}
	revival := &Revival{
		Pos: cmp.Or(written, pkg.Get("installation")).Pos, Controller: settings.Controller, OptOut: written.Get("optOut"),
		Config: revivalpolicy.Config{
			MaxPerHour: settings.MaxPerHour, MaxPerHourPerRepo: settings.MaxPerHourPerRepo, OptOut: settings.OptOut,
			Clusters: map[string]revivalpolicy.Cluster{},
		},
	}
	if fleet.hasInRepoJobs() {
		revival.Config.InRepo = &revivalpolicy.InRepo{}
	}
	layers := b.revivalLayers(revival.Config.InRepo)
	for _, cluster := range fleet.Clusters {
		policy := settings.RevivalPolicy
		if cluster.Role == RoleExternal {
			policy.Enabled = new(false)
		}
		policy = revivalpolicy.Merge(policy, cluster.Revival)
		if cluster.Role == RoleService && !reflect.ValueOf(cluster.Revival).IsZero() {
			b.findings.About(diag.Subject{Kind: "cluster", Name: cluster.Name}).ByRule(SettingApplies).Warnf(cluster.Pos, "revival", "no job runs here, so this has no effect; the fleet's policy goes in prow/")
		}
		watched := cluster.Role != RoleService && ptr.Deref(policy.Enabled, true)
		for _, l := range layers[cluster.Name] {
			merged := revivalpolicy.Merge(policy, l.own)
			revival.RetriesMemory = revival.RetriesMemory || merged.RetryMemoryUpTo != nil
			switch enabled := ptr.Deref(merged.Enabled, true); {
			case !ptr.Deref(l.own.Enabled, true):
			case !enabled:
				revival.gaps = append(revival.gaps, gap{cluster.Pos, "revival is off for " + cluster.Name, "set revival: enabled: true there"})
			case ptr.Deref(l.own.ObserveOnly, false):
				revival.gaps = append(revival.gaps, gap{l.job.Pos, "the job " + l.job.Name + " is only observed", "remove observeOnly"})
			case ptr.Deref(merged.ObserveOnly, false):
				revival.gaps = append(revival.gaps, gap{cluster.Pos, cluster.Name + " is only observed", "remove observeOnly"})
			}
			watched = watched || ptr.Deref(merged.Enabled, true)
		}
		if watched {
			revival.Config.Clusters[cluster.Name] = revivalpolicy.Cluster{Trusted: cluster.Trusted, Policy: policy, ShutdownGrace: cluster.ShutdownGracePeriod}
		}
	}
	if len(revival.Config.Clusters) > 0 {
		fleet.Revival = revival
	}
}

// revivalLayers returns, for each cluster that Plank may start a pod on, the distinct policies of its jobs.
// It has inRepo, if there is one, vouch for them.
func (b *builder) revivalLayers(inRepo *revivalpolicy.InRepo) map[string][]layer {
	f, layers, seen := b.fleet, map[string][]layer{}, map[[2]string]bool{}
	for _, job := range f.Jobs {
		if !job.runsInPod() {
			continue
		}
		annotation, cluster := job.Fields.Get("annotations", v1alpha1.RevivalPolicyAnnotation), job.Cluster()
		text := annotation.Value()
		if own := job.Fields.Get("revival"); len(own.Each()) > 0 {
			text = string(own.JSON())
		}
		own, err := revivalpolicy.ParseAnnotation(text)
		if err != nil && annotation != nil {
			b.findings.About(diag.Job(job.Name)).ByRule(SettingApplies).Warnf(annotation.Pos, "", "%v; write revival: {...} on the job instead", err)
		}
		if inRepo != nil && text != "" && job.Repo() != "" {
			inRepo.Vouch(job.Repo(), job.Name, own)
		}
		if key := [2]string{cluster, text}; !seen[key] {
			seen[key] = true
			layers[cluster] = append(layers[cluster], layer{own, job})
		}
	}
	if f.HasUnseenJobs() {
		for _, cluster := range f.Clusters {
			if cluster.Role != RoleService {
				layers[cluster.Name] = append(layers[cluster.Name], layer{})
			}
		}
	}
	return layers
}

// HasUnseenJobs reports whether jobs are kept in other repos, or moved by Prow's scheduler.
func (f *Fleet) HasUnseenJobs() bool {
	return f.Config.Get("scheduler", "enabled").True() || f.hasInRepoJobs()
}

func (f *Fleet) hasInRepoJobs() bool {
	return slices.ContainsFunc(f.Config.Get("in_repo_config", "enabled").Each(), (*tree.Node).True)
}

// RevivalReplacesPlank reports whether plank.max_revivals is to be 0. Plank otherwise restarts an
// evicted pod by itself, out of the gate's sight. The setting is global, so every job must be covered.
func (f *Fleet) RevivalReplacesPlank() bool {
	return f.Revives() && len(f.Revival.gaps) == 0 && !f.Config.Get("plank", "max_revivals").Is(tree.Number)
}

// Revives reports whether a controller runs.
func (f *Fleet) Revives() bool {
	return f.Revival != nil && f.Revival.Controller.Replicas > 0
}

// RevivalGaps warns of what stands in the way of RevivalReplacesPlank.
func (f *Fleet) RevivalGaps() (findings diag.List) {
	if f.Revival == nil || len(f.Revival.gaps) == 0 {
		return nil
	}
	var all []string
	for _, gap := range f.Revival.gaps {
		all = append(all, gap.what)
	}
	first, what, report := f.Revival.gaps[0], strings.Join(slices.Compact(all), ", and "), findings.About(diag.Subject{})
	if limit := f.Config.Get("plank", "max_revivals"); !limit.Is(tree.Number) {
		report.ByRule(RevivalCovers).Warnf(first.pos, "revival", "%s, so on every cluster Plank still restarts an evicted pod by itself, and an opted-out job without limit; "+
			"%s, or accept this by setting config: plank: max_revivals: 3 in prow/", what, first.fix)
	} else if limit.Text == "0" {
		report.ByRule(RevivalCovers).Warnf(limit.Pos, "config.plank.max_revivals", "%s, so an eviction there ends the job in error; remove this, and it is set once every cluster is covered", what)
	}
	return findings
}
