package diff

import (
	"fmt"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// waivers are each job's waive field, which Prow never sees. They are nil where only generated/ could be read.
type waivers map[*config.JobBase]*tree.Node

func findWaivers(model *fleet.Fleet, loaded []prowjob.Job) (waivers, error) {
	identity := func(j prowjob.Job, name string) string {
		return fmt.Sprintf("%s %q %q %q %q", j.Kind(), j.Repo, name, j.Brancher().Branches, j.Brancher().SkipBranches)
	}
	written := map[string]*tree.Node{}
	for _, j := range model.Jobs {
		if waive := j.Fields.Get("waive"); len(waive.Each()) > 0 {
			form := prowjob.New(j.Kind, j.Repo())
			if err := j.ProwForm().Decode(form.Value()); err != nil {
				return nil, err
			}
			written[identity(form, j.Name)] = waive
		}
	}
	found := waivers{}
	for _, j := range loaded {
		if waive := written[identity(j, j.Base().Name)]; waive != nil {
			found[j.Base()] = waive
		}
	}
	return found, nil
}

func waiverRisks(p *jobdiff.Pair) (messages []string) {
	for _, rule := range p.Waives.Without(p.Waived.Keys()...).Keys() {
		messages = append(messages, "gains a waiver of the rule "+rule)
	}
	return messages
}
