package importer

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Cluster is a cluster that was declared external.
type Cluster struct {
	Name    string
	Trusted bool
	// ReplacesSample means that `bowsprit init` had made one of that name.
	ReplacesSample bool
}

// Prow has no notion of trust; installations say it in the cluster's name.
func looksTrusted(cluster string) bool {
	return strings.Contains(strings.NewReplacer("untrusted", "", "non-trusted", "").Replace(strings.ToLower(cluster)), "trusted")
}

func (im *importer) isTrusted(fields *tree.Node) bool {
	name := fields.Get("cluster").Value()
	if cluster := im.model.Cluster(name); cluster != nil {
		return cluster.Trusted
	}
	return looksTrusted(name)
}

// arriving returns the source's jobs that this import brings in or changes.
func (im *importer) arriving() (jobs []*sourceItem) {
	for _, m := range im.matches {
		if m.theirs != nil && m.want != nil && (m.ours == nil || !job.Same(m.want, m.ours.fields)) {
			jobs = append(jobs, m.theirs)
		}
	}
	for _, c := range im.copies {
		if c.write {
			jobs = append(jobs, c.items()...)
		}
	}
	return slices.DeleteFunc(jobs, (*sourceItem).isPreset)
}

// declareClusters declares the clusters that the jobs name and the workspace lacks, a file each.
func (im *importer) declareClusters() error {
	before := im.draft.Source()
	firstJob := map[string]*sourceItem{}
	for _, theirs := range slices.Backward(im.arriving()) {
		if !theirs.source.inPlace {
			firstJob[theirs.fields.Get("cluster").Value()] = theirs
		}
	}
	for _, name := range slices.Sorted(maps.Keys(firstJob)) {
		present := im.model.Cluster(name)
		isSample, err := im.removeSample(present)
		switch {
		case err != nil:
		case present == nil, isSample:
			err = im.declareCluster(Cluster{Name: name, Trusted: looksTrusted(name), ReplacesSample: isSample})
		case present.Role == fleet.RoleService:
			im.findings.About(firstJob[name].subject()).Errorf(firstJob[name].fields.Get("cluster").Pos, "cluster",
				"in this workspace %s only runs Prow; rename it at %s, or give it the role %q", name, present.Pos, fleet.RoleBoth)
		}
		if err != nil {
			return err
		}
	}
	return im.reload(before)
}

// removeSample removes a cluster that is as `bowsprit init` made it. The one that runs Prow is needed, so it gets another name.
func (im *importer) removeSample(cluster *fleet.Cluster) (removed bool, _ error) {
	if cluster == nil || cluster.Customized {
		return false, nil
	}
	file := path.Join(paths.Clusters, cluster.Name+".cue")
	text, err := im.draft.Read(file)
	if err != nil || text == nil || record.Digest(text) != record.Digest(scaffold.Sample(file)) {
		return false, err
	}
	// Another file may add to it.
	pieces, err := im.draft.Declared(paths.Clusters, "clusters", cluster.Name)
	if err != nil || slices.ContainsFunc(pieces, func(field *tree.Node) bool { return field.Pos.File != file }) {
		return false, err
	}
	im.draft.Put(file, nil)
	if cluster.Role == fleet.RoleService {
		const renamed = "prow-service"
		im.draft.Put(path.Join(paths.Clusters, renamed+".cue"), bytes.Replace(text, []byte(cluster.Name+": {"), []byte(cuetext.Label(renamed)+": {"), 1))
	}
	return true, nil
}

func (im *importer) declareCluster(declared Cluster) error {
	cluster := tree.NewMap(declared.Name, tree.NewString("role", string(fleet.RoleExternal)))
	cluster.Comments = []string{"Imported jobs run here. Nothing is rendered for an external cluster."}
	if declared.Trusted {
		trusted := tree.NewBool("trusted", true)
		trusted.Comments = []string{"Guessed from its name."}
		cluster.Set(trusted)
	}
	present, err := im.draft.CUEFiles(paths.Clusters)
	if err != nil {
		return err
	}
	file := paths.Unique(path.Join(paths.Clusters, paths.CUEName(declared.Name)), "-", func(file string) bool {
		return slices.ContainsFunc(present, func(other string) bool { return strings.EqualFold(other, file+".cue") })
	})
	im.result.Clusters = append(im.result.Clusters, declared)
	return im.draft.Append(file+".cue", tree.NewMap("clusters", cluster))
}

// unnamedPool stands for whatever the jobs that use Boskos without naming a pool get from it.
const unnamedPool = "unnamed-by-jobs"

// inferOffers takes it that a cluster has what the source's jobs use there. It changes the clusters in the model too.
func (im *importer) inferOffers(jobs []*rules.Job) error {
	byCluster := map[*fleet.Cluster][]*rules.Job{}
	for _, j := range jobs {
		byCluster[j.On] = append(byCluster[j.On], j)
	}
	for cluster, jobs := range byCluster {
		has := &cluster.Offers
		isNew := slices.ContainsFunc(im.result.Clusters, func(c Cluster) bool { return c.Name == cluster.Name })
		mayHaveAnything := cluster.Role == fleet.RoleExternal && len(has.Secrets)+len(has.ServiceAccounts)+len(has.BoskosPools) == 0
		if mayHaveAnything && !isNew {
			continue
		}
		secrets, accounts, pools := sets.New[string](), sets.New[string](), sets.New[string]()
		usesBoskos := false
		for _, j := range jobs {
			addNeeds(secrets, j.Needs.Secrets)
			addNeeds(accounts, j.Needs.ServiceAccounts)
			addNeeds(pools, j.Needs.BoskosPools)
			usesBoskos = usesBoskos || j.Needs.UnnamedPool != ""
		}
		if usesBoskos && len(pools)+len(has.BoskosPools) == 0 {
			pools.Insert(unnamedPool)
		}
		if cluster.Autoscaled() {
			accounts.Delete(fleet.JobServiceAccount)
		}
		offers := tree.NewMap("offers", im.offer("secrets", &has.Secrets, secrets), im.offer("serviceAccounts", &has.ServiceAccounts, accounts), im.offer("boskosPools", &has.BoskosPools, pools))
		if len(offers.Children) > 0 {
			offers.Comments = []string{"Imported jobs use these here."}
			if err := im.draft.Append(cluster.Pos.File, tree.Under(offers, "clusters", cluster.Name, "offers")); err != nil {
				return err
			}
		}
	}
	return nil
}

func addNeeds(names sets.Set[string], needs []rules.Need) {
	for _, need := range needs {
		names.Insert(need.Name)
	}
}

// offer adds what is needed to what is offered, and returns the field for the additions, or nil.
func (im *importer) offer(key string, offered *map[string]fleet.Offer, needed sets.Set[string]) *tree.Node {
	missing := sets.List(needed.Difference(sets.KeySet(*offered)))
	if len(missing) == 0 {
		return nil
	}
	if *offered == nil {
		*offered = map[string]fleet.Offer{}
	}
	field := tree.NewMap(key)
	for _, name := range missing {
		(*offered)[name] = fleet.Offer{Inferred: true}
		field.Set(tree.NewMap(name, tree.NewBool("inferred", true)))
	}
	im.result.Offers += len(missing)
	return field
}
