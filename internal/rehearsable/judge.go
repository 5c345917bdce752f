package rehearsable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Candidate is a job that a change adds or alters.
type Candidate struct {
	*jobdiff.Pair
	// Title is its name, with its place if another candidate has that name.
	Title string
	// Obstacle says why nobody can rehearse it.
	Obstacle string
	// Evades means that the obstacle is the change's own doing, and that a run would have shown something.
	Evades bool
	// Guarded says why it takes an approver.
	Guarded []string
}

// Name is the one that it has after the change.
func (c Candidate) Name() string { return c.After.Base().Name }

// LongestTitle keeps a title within what GitHub takes as a status's context.
const LongestTitle = 160

// Judge takes the pairs of the base's jobs and the head's.
func (p *Policy) Judge(base *config.Config, pairs []*jobdiff.Pair) (candidates []Candidate, _ error) {
	// Nothing can tell a job that is renamed and altered from a new one.
	var vanished string
	for _, pair := range pairs {
		if pair.After == nil && consent(pair.Before) == "false" {
			vanished = pair.Before.Base().Name
		} else if pair.After != nil && isAltered(pair) {
			candidates = append(candidates, Candidate{Pair: pair})
		}
	}
	giveTitles(candidates)
	closed := closedRepos(base)
	for i := range candidates {
		c := &candidates[i]
		if c.Before == nil && closed[c.After.Target()] {
			c.Obstacle = "is new in a repo whose jobs all opt out at the base"
			continue
		} else if c.Obstacle = p.obstacle(base, *c, vanished); c.Obstacle != "" {
			wasOpen := c.Before != nil && p.obstacle(base, Candidate{Pair: &jobdiff.Pair{Before: c.Before, After: c.Before}}, "") == ""
			c.Evades = wasOpen && len(c.traits()) > 0
			continue
		}
		var err error
		if c.Guarded, err = guarded(base, c.Pair); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

func giveTitles(candidates []Candidate) {
	ofName, ofTitle := map[string]int{}, map[string]int{}
	for _, c := range candidates {
		ofName[c.Name()]++
	}
	for i, c := range candidates {
		title := c.Name()
		if ofName[title] > 1 {
			place := slices.Concat([]string{c.After.Kind().Noun()}, strings.Fields(c.After.Repo), prowjob.PlainBranches(c.After.Brancher().Branches))
			title += " (" + strings.Join(place, " ") + ")"
		}
		ofTitle[title]++
		if ofTitle[title] > 1 {
			title += fmt.Sprintf(" %d", ofTitle[title])
		}
		candidates[i].Title = title
	}
}

// closedRepos stands for the defaults of their folders, which generated/ does not show.
func closedRepos(base *config.Config) map[string]bool {
	closed := map[string]bool{}
	for _, job := range prowjob.Jobs(&base.JobConfig) {
		soFar, isKnown := closed[job.Target()]
		closed[job.Target()] = (soFar || !isKnown) && job.Target() != "" && consent(&job) == "false"
	}
	return closed
}

// isAltered leaves out waivers, which are not in generated/.
func isAltered(pair *jobdiff.Pair) bool {
	return pair.Before == nil || pair.IsRenamed() || slices.ContainsFunc(pair.Changes, func(c treediff.Change) bool { return section(c) != "waive" })
}

// consent is the job's rehearse field: "true", "false" or "".
func consent(job *prowjob.Job) string {
	if job == nil {
		return ""
	}
	return job.Base().Annotations[names.RehearseAnnotation]
}

func (p *Policy) obstacle(base *config.Config, c Candidate, vanished string) string {
	job := c.After.Base()
	switch {
	case consent(c.Before) == "false":
		return "opts out at the base"
	case consent(c.After) == "false":
		return "opts out"
	case c.Before == nil && vanished != "":
		return fmt.Sprintf("is new, and may be %.100s, which opts out, under another name", vanished)
	case c.After.Postsubmit != nil && consent(c.Before) != "true":
		return "is a postsubmit without rehearse: true at the base"
	case job.Agent != string(prowv1.KubernetesAgent):
		return "does not run in a pod of Plank's"
	case !slices.Contains(p.Clusters, job.Cluster):
		return fmt.Sprintf("runs on %.100s, which at the base is trusted or unknown", job.Cluster)
	case !keepsDecoration(base, c.Pair):
		return "changes the credentials, images, bucket or censoring of its decoration"
	case len(c.Title) > LongestTitle:
		return "has too long a name for a status"
	}
	return ""
}

func keepsDecoration(base *config.Config, pair *jobdiff.Pair) bool {
	job := pair.After.Base()
	isLike := func(other *prowv1.DecorationConfig) bool {
		return equality.Semantic.DeepEqual(fixedPart(job.DecorationConfig), fixedPart(other))
	}
	if job.DecorationConfig == nil || staysOnCluster(pair) && isLike(pair.Before.Base().DecorationConfig) {
		return true
	}
	return isLike(base.Plank.GuessDefaultDecorationConfig(pair.After.Target(), job.Cluster))
}

func staysOnCluster(pair *jobdiff.Pair) bool {
	return pair.Before != nil && pair.Before.Base().Cluster == pair.After.Base().Cluster
}

// fixedPart clears what a pull request may change, so that a field which Prow adds is fixed. Users and
// censor_secrets count among a job's gains.
func fixedPart(decoration *prowv1.DecorationConfig) prowv1.DecorationConfig {
	d := ptr.Deref(decoration, prowv1.DecorationConfig{})
	d.Timeout, d.GracePeriod, d.PodPendingTimeout, d.PodRunningTimeout, d.PodUnscheduledTimeout = nil, nil, nil, nil, nil
	d.Resources, d.SetLimitEqualsMemoryRequest, d.DefaultMemoryRequest, d.SchedulingOptions = nil, nil, nil, nil
	d.BloblessFetch, d.SparseCheckoutFiles, d.SkipCloning, d.UploadIgnoresInterrupts = nil, nil, nil, nil
	d.RunAsUser, d.RunAsGroup, d.FsGroup, d.CensorSecrets = nil, nil, nil, nil
	return d
}

func guarded(base *config.Config, pair *jobdiff.Pair) ([]string, error) {
	if !staysOnCluster(pair) { // On another cluster, a secret of the same name is another secret.
		var err error
		if pair, err = jobdiff.AsNew(base, pair.After); err != nil {
			return nil, err
		}
	}
	reasons := slices.Clone(pair.Gains)
	before := clonedWithCredentials(pair.Before)
	for _, source := range clonedWithCredentials(pair.After) {
		if !slices.Contains(before, source) {
			reasons = append(reasons, "clones "+source+" with the fleet's credentials")
		}
	}
	if !maps.Equal(rightsAnnotations(pair.Before), rightsAnnotations(pair.After)) {
		reasons = append(reasons, "changes an annotation that gives its pod a role or a privilege")
	}
	return reasons, nil
}

// clonedWithCredentials matters since clonerefs reads any repo that they open, and sends them to any clone_uri.
func clonedWithCredentials(job *prowjob.Job) (sources []string) {
	if job == nil {
		return nil
	}
	d := ptr.Deref(job.Base().DecorationConfig, prowv1.DecorationConfig{})
	if d.OauthTokenSecret == nil && d.GitHubAppPrivateKeySecret == nil && d.CookiefileSecret == nil && len(d.SSHKeySecrets) == 0 {
		return nil
	}
	if job.Repo != "" {
		sources = append(sources, cmp.Or(job.Base().CloneURI, job.Repo))
	}
	for _, refs := range job.Base().ExtraRefs {
		sources = append(sources, cmp.Or(refs.CloneURI, refs.RepoLink, refs.OrgRepoString()))
	}
	return sources
}

func rightsAnnotations(job *prowjob.Job) map[string]string {
	if job == nil {
		return nil
	}
	found := maps.Clone(job.Base().Annotations)
	maps.DeleteFunc(found, func(key, _ string) bool {
		return !strings.Contains(key, ".amazonaws.com/") && !strings.Contains(key, ".security.")
	})
	return found
}
