package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Whatever Prow accepts must stay importable, so a check that is stricter than Prow either has a
// way out or is one of the rules.

func (b *builder) checkCluster(job *Job, r resolver) {
	field := job.Fields.Get("cluster")
	mayBeInherited := field == nil && !r.complete
	if b.clusterNames == nil || field.Is(tree.Invalid) || mayBeInherited {
		return
	}
	name, at := job.Cluster(), cmp.Or(field, job.Fields).Pos
	switch cluster := b.fleet.Cluster(name); {
	case cluster != nil && cluster.Role == RoleService:
		r.report.Errorf(at, "cluster", "%s only runs Prow; choose a build cluster, or give it the role %q", name, RoleBoth)
	case slices.Contains(b.clusterNames, name):
	case job.YAML != nil && job.YAML.Base().Cluster == "":
		r.report.Errorf(at, "", "cluster is missing, so Prow would use %q; set it, or declare that one in clusters/", name)
	case field == nil:
		r.report.Errorf(at, "", "cluster is missing; set it here or in defaults")
	default:
		r.report.Errorf(at, "cluster", "no cluster is called %q; %s", name, diag.Suggest(name, b.clusterNames, "declare it in clusters/"))
	}
}

// Cluster returns the cluster of that name, or nil.
func (f *Fleet) Cluster(name string) *Cluster {
	if i := slices.IndexFunc(f.Clusters, func(c *Cluster) bool { return c.Name == name }); i >= 0 {
		return f.Clusters[i]
	}
	return nil
}

func inEffect(j *Job, group []string) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(j.Fields.Children), func(field *tree.Node) bool {
		return !slices.Contains(group, field.Key) || !job.InEffect(field)
	})
}

func checkContradictions(j *Job, report diag.Reporter) {
	for _, group := range job.Exclusive {
		if set := inEffect(j, group); len(set) > 1 {
			report.Errorf(set[1].Pos, set[1].Key, "%s is set too, and Prow allows only one of %s", set[0].Key, strings.Join(group, ", "))
		}
	}
}

func checkNothingMissing(j *Job, report diag.Reporter) {
	if j.Kind == job.Periodic && len(inEffect(j, job.Schedules)) == 0 {
		report.Errorf(j.Pos, "", `it has no schedule; set interval: "24h" or cron: "0 4 * * *"`)
	}
	if j.Kind != job.Periodic && j.Repo() == "" {
		report.Errorf(j.Pos, "", `repo is missing, and a team's folder names none; set repo: "org/repo" here or in defaults`)
	}
	if !j.runsInPod() {
		return
	}
	if j.YAML != nil && j.Fields.Get("image") == nil {
		report.Errorf(j.Pos, "", "it has no container; add one under spec.containers")
		return
	}
	checkContainer(j.Fields, report)
	for _, extra := range j.Fields.Get("extraContainers").Each() {
		checkContainer(extra, report.Under("extraContainers."+extra.Key))
	}
}

func checkContainer(container *tree.Node, report diag.Reporter) {
	if container.Get("image") == nil {
		report.Errorf(container.Pos, "", "image is missing; set it here or in defaults")
	}
}
