// Package drainlab sets the lab up for removing nodes: the example fleet with few of Prow's programs,
// and a node group or pool for each test.
package drainlab

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/autoscaler"
)

// Controller is the name of the removal controller's Deployment, service account and lease.
const Controller = "bowsprit-removal"

//go:embed all:_fleet
var additions embed.FS

// Fleet is the lab that a package's tests share.
type Fleet struct {
	labtest.Shared
	periodics []config.Periodic
	history   history
}

// New takes the text of a CUE file in clusters/ that fills in _groups and _pools. The autoscaler and Karpenter leave empty
// nodes alone for an hour, so that every termination is the removal controller's.
func New(groups string, scan, cache time.Duration) (*Fleet, error) {
	clusters, err := operator.ExampleClusters()
	if err != nil {
		return nil, err
	}
	clusters[1].Autoscaler = autoscaler.Timing{Scan: scan, Cache: cache, Unneeded: time.Hour}
	f := &Fleet{}
	f.Options.Clusters = clusters
	f.Setup = func(ctx context.Context, l *lab.Lab) error { return f.install(ctx, l, groups) }
	return f, nil
}

func (f *Fleet) install(ctx context.Context, l *lab.Lab, groups string) error {
	files, err := fs.Sub(additions, "_fleet")
	if err != nil {
		return err
	}
	if err := errors.Join(operator.CopyExample(l.Repo.Dir), os.CopyFS(l.Repo.Dir, files), l.Repo.Write("clusters/groups.cue", []byte(groups))); err != nil {
		return err
	}
	if err := errors.Join(l.Cluster(lab.Build).AddKarpenterProvider(ctx), addNodeClasses(ctx, l)); err != nil {
		return err
	}
	if err := operator.Install(ctx, l, nil); err != nil {
		return err
	}
	dir := filepath.Join(l.Repo.Dir, "generated", "prow")
	generated, err := config.Load(filepath.Join(dir, "config.yaml"), []string{filepath.Join(dir, "jobs")}, nil, "")
	if err != nil {
		return err
	}
	f.periodics = generated.Periodics
	return f.history.follow(ctx, l)
}

// Add lays further files over the fleet before it is installed.
func (f *Fleet) Add(files map[string]string) {
	install := f.Setup
	f.Setup = func(ctx context.Context, l *lab.Lab) (err error) {
		for name, text := range files {
			err = errors.Join(err, l.Repo.Write(name, []byte(text)))
		}
		return errors.Join(err, install(ctx, l))
	}
}

// Controllers returns the removal controller's containers, without those of pods that are being deleted.
func Controllers(l *lab.Lab) []workload.Container {
	return slices.DeleteFunc(l.Cluster(lab.Build).Workloads.Deployment(names.RemovalNamespace, Controller),
		func(c workload.Container) bool { return c.Pod.DeletionTimestamp != nil })
}
