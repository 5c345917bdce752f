package demo

import (
	"context"
	"errors"
	"flag"
	"log"
	"testing"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

var (
	shared = labtest.Shared{Setup: install, Deck: true}
	stage  *Stage
	// vault is the repo of the jobs that are rehearsed.
	vault *github.Repo
)

func TestMain(m *testing.M) {
	var err error
	shared.Options.Clusters, err = operator.ExampleClusters()
	// The tests mostly wait, so far more can run at once than there are cores.
	if err := errors.Join(err, flag.Set("test.parallel", "100")); err != nil {
		log.Fatal(err)
	}
	shared.Main(m)
}

// Each test of Tide has a repo of its own, with these jobs.
var tideRepos = []string{"batch", "moved", "unapproved", "optional", "swept"}

const tideJobs = `package jobs
defaults: {command: ["make"], size: {cpu: "100m", memory: "128Mi"}}
presubmits: unit: {}
presubmits: lint: optional: true
`

func install(ctx context.Context, l *lab.Lab) (err error) {
	for _, name := range tideRepos {
		err = errors.Join(err, l.Repo.Write("jobs/example/"+name+"/jobs.cue", []byte(tideJobs)))
	}
	if err := errors.Join(err, l.Repo.Write(vaultFile, []byte(vaultJobs)), l.Repo.Write(ownFile, []byte(ownJobs))); err != nil {
		return err
	} else if stage, err = Install(ctx, l); err != nil {
		return err
	}
	vault, err = l.GitHub.AddRepo(ctx, "example/vault")
	return err
}

var must = labtest.Must
