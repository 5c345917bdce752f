package release

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// CutRequest says what to cut.
type CutRequest struct {
	Branch Branch
	Repos  []string
	// From is the branch that it is cut from, if that is neither main nor master.
	From string
	// All takes jobs that are not marked too.
	All       bool
	GoVersion string
}

// Cut is the plan for a new release branch.
type Cut struct {
	edit.Change
	// Skipping counts the jobs that must now skip the branch, and Aged the periodics of earlier releases that move on.
	Skipping, Aged int
	// NewImages are those that no job used before.
	NewImages []string
	// Elsewhere are the marked jobs that nothing ties to the repos.
	Elsewhere []*fleet.Job
	// InYAML are the jobs to fork or change that are in YAML, and Waiting those in CUE that would clash with one of them.
	InYAML, Waiting []*fleet.Job

	trunks []string
	// behind are the refs of forks that the branch had already, and that still clone a trunk.
	behind diag.List
}

type cutter struct {
	CutRequest
	*project
	// releases are the earlier ones, latest first, and earlier has their periodics.
	releases []Branch
	earlier  map[*branchJob]Branch
	habits   habits
	// straying are the jobs for other branches whose pattern matches this one by accident.
	straying []*branchJob
	// skipping are the jobs that have to skip the branch.
	skipping sets.Set[*branchJob]
	// heldNames are those of the periodics that cannot be renamed.
	heldNames sets.Set[string]
	// keys has the repo of each job in CUE.
	keys     map[place]string
	plan     Cut
	findings diag.List
}

// PlanCut leaves out each job that the branch has already.
func PlanCut(fleet *fleet.Fleet, request CutRequest) (Cut, error) {
	p, err := newProject(fleet, request.Repos, request.From)
	if err != nil {
		return Cut{}, err
	}
	c := &cutter{CutRequest: request, project: p, earlier: map[*branchJob]Branch{}, skipping: sets.New[*branchJob](), plan: Cut{trunks: p.trunks}}
	c.survey()
	c.surveyHabits()
	c.surveyNames()
	originals := c.originals()
	if len(originals) == 0 {
		return Cut{}, c.nothingToCut()
	}
	// Earlier releases age once: when this one gets its first periodics.
	addsPeriodics, hasPeriodics := false, false
	for _, original := range originals {
		if fork := c.presentFork(original); fork != nil {
			c.noteTrunkRefs(fork)
			hasPeriodics = hasPeriodics || original.Kind == job.Periodic
			continue
		}
		if c.add(original) && original.Kind == job.Periodic {
			addsPeriodics = true
		}
	}
	if addsPeriodics && !hasPeriodics {
		c.ageEarlierReleases()
	}
	c.checkNames()
	if c.findings != nil {
		return Cut{}, c.findings
	}
	c.plan.NewImages = c.newImages()
	return c.plan, nil
}

func (c *cutter) survey() {
	for _, name := range c.branches {
		if c.Branch.follows(Branch(name)) {
			c.releases = append(c.releases, Branch(name))
		}
	}
	slices.SortFunc(c.releases, func(a, b Branch) int { return slices.Compare(b.numbers(), a.numbers()) })
	for _, j := range c.jobs {
		if c.owns(j.Repo()) && j.strays(c.Branch) {
			c.straying = append(c.straying, j)
		}
		if j.isMarked() && c.testsTrunk(j) {
			continue
		}
		if i := slices.IndexFunc(c.releases, func(release Branch) bool { return c.isPeriodicOf(j, release) }); i >= 0 {
			c.earlier[j] = c.releases[i]
		}
	}
}

// add forks a job, unless it is in YAML or one in YAML is in its way.
func (c *cutter) add(original *branchJob) (added bool) {
	if original.YAML != nil {
		c.leaveInYAML(original)
		return false
	}
	rivals := c.rivalsOfFork(original)
	blocked := original.Kind == job.Periodic && c.heldNames.Has(c.forkName(original))
	for _, j := range rivals {
		if j.YAML != nil {
			c.leaveInYAML(j)
			blocked = true
		}
	}
	if blocked {
		c.plan.Waiting = append(c.plan.Waiting, original.Job)
		return false
	}
	c.plan.Copies = append(c.plan.Copies, edit.Copy{Of: original.Job, Key: c.forkKey(original), Fields: c.fork(original), File: c.Branch.fileName()})
	for _, j := range rivals {
		c.skip(j)
	}
	return true
}

func (c *cutter) leaveInYAML(j *branchJob) {
	if !slices.Contains(c.plan.InYAML, j.Job) {
		c.plan.InYAML = append(c.plan.InYAML, j.Job)
	}
}

// rivalsOfFork returns the versions of a job that would run on the branch beside its fork.
func (c *cutter) rivalsOfFork(original *branchJob) (rivals []*branchJob) {
	if original.Kind == job.Periodic {
		return nil
	}
	if original.runsOn(string(c.Branch)) {
		rivals = append(rivals, original)
	}
	isRenamed := c.forkName(original) != original.Name
	for _, j := range c.straying {
		isRenamedFork := isRenamed && strings.HasPrefix(j.Name, c.stem(original)+"-")
		isVersion := j.Name == original.Name || isRenamedFork
		if isVersion && j.Kind == original.Kind && j.Repo() == original.Repo() {
			rivals = append(rivals, j)
		}
	}
	return rivals
}

func (c *cutter) skip(j *branchJob) {
	if !c.skipping.Has(j) {
		c.skipping.Insert(j)
		skipped := append(slices.Clone(j.stated.Get("skip_branches").Each()), tree.NewString("", string(c.Branch)))
		c.plan.Edits = append(c.plan.Edits, edit.Edit{Job: j.Job, Fields: tree.NewMap("", tree.NewList("skip_branches", skipped...))})
		c.plan.Skipping++
	}
}

func (c *cutter) newImages() (images []string) {
	known := map[string]bool{}
	for _, j := range c.jobs {
		for _, image := range job.Images(j.stated) {
			known[image.Text] = true
		}
	}
	for _, fork := range c.plan.Copies {
		for _, image := range job.Images(fork.Fields) {
			if !known[image.Text] {
				images = append(images, image.Text)
				known[image.Text] = true
			}
		}
	}
	slices.Sort(images)
	return images
}
