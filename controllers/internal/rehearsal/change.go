package rehearsal

import (
	"bytes"
	"errors"
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// change is what a pull request does to the jobs.
type change struct {
	base       *config.Config
	candidates []rehearsable.Candidate
}

// loadChange judges the head by the branch's tip, so that starting from an old commit brings back no right that has gone.
func (v *visit) loadChange() error {
	if v.change != nil {
		return nil
	}
	began, err := v.GitHub.GetMergeBase(v.org, v.repo, v.base, v.record.Head)
	if err != nil {
		return err
	}
	settings, err := v.newerSettings(began)
	if err != nil {
		return err
	}
	head, err := v.Commits.Jobs(v.record.Head, settings)
	if err != nil {
		return err
	}
	isOthers, err := v.othersWork(began, settings, head)
	if err != nil {
		return err
	}
	base, err := v.Commits.Jobs(v.base, nil)
	if err != nil {
		return err
	}
	pairs, err := jobdiff.Compare(base, head)
	if err != nil {
		return err
	}
	candidates, err := v.policy.Judge(base.Prow, slices.DeleteFunc(pairs, isOthers))
	if err != nil {
		return err
	}
	v.change = &change{base.Prow, candidates}
	v.record.Want(v.policy, candidates)
	return nil
}

// newerSettings are the tip's if the pull request leaves config.yaml alone, as they will be after the merge. Otherwise they are nil.
func (v *visit) newerSettings(began string) ([]byte, error) {
	if began == v.base {
		return nil, nil
	}
	old, oldErr := v.Commits.SettingsAt(began)
	own, ownErr := v.Commits.SettingsAt(v.record.Head)
	if err := errors.Join(oldErr, ownErr); err != nil || !bytes.Equal(old, own) {
		return nil, err
	}
	return v.Commits.SettingsAt(v.base)
}

// othersWork tells the jobs that differ from the tip's only because the branch has moved since the pull request began.
func (v *visit) othersWork(began string, settings []byte, head jobdiff.Side) (func(*jobdiff.Pair) bool, error) {
	if began == v.base {
		return func(*jobdiff.Pair) bool { return false }, nil
	}
	old, err := v.Commits.Jobs(began, settings)
	if err != nil {
		return nil, err
	}
	pairs, err := jobdiff.Compare(old, head)
	untouched, existed := map[*prowjob.Job]bool{}, map[string]bool{}
	for _, p := range pairs {
		untouched[p.After] = p.IsUnchanged()
		if p.Before != nil {
			existed[p.Before.Base().Name] = true
		}
	}
	return func(p *jobdiff.Pair) bool {
		return untouched[p.After] || p.After == nil && !existed[p.Before.Base().Name]
	}, err
}
