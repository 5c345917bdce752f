// Package revival runs the generated revival controller beside the real Plank and Crier. Tests that
// disturb the controller or change the fleet run first, one at a time, and the rest side by side.
package revival

import (
	"context"
	"embed"
	"errors"
	"flag"
	"io/fs"
	"log"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

const (
	prow       = operator.ProwNamespace
	testPods   = operator.PodNamespace
	controller = "bowsprit-revival"
)

var (
	shared = labtest.Shared{Setup: install}
	//go:embed testdata/fleet
	additions embed.FS
	// generated is the fleet's configuration, as Prow loads it.
	generated *config.Config
	// silent accepts connections and never answers.
	silent net.Listener
)

func TestMain(m *testing.M) {
	var err, listenErr error
	silent, listenErr = net.Listen("tcp", "127.0.0.1:0")
	shared.Options.Clusters, err = operator.ExampleClusters()
	// The tests mostly wait, so far more can run at once than there are cores.
	if err := errors.Join(err, listenErr, flag.Set("test.parallel", "100")); err != nil {
		log.Fatal(err)
	}
	shared.Main(m)
}

func install(ctx context.Context, l *lab.Lab) error {
	err := fs.WalkDir(additions, "testdata/fleet", func(path string, entry fs.DirEntry, err error) error {
		benchmark := flag.Lookup("test.bench").Value.String() != ""
		if err != nil || entry.IsDir() || benchmark && entry.Name() == "haste.cue" {
			return err
		}
		data, err := additions.ReadFile(path)
		return errors.Join(err, l.Repo.Write(strings.TrimPrefix(path, "testdata/fleet/"), data))
	})
	kubeconfigs, aliasErr := aliases(l)
	if err := errors.Join(err, aliasErr, grantGuests(ctx, l.Cluster(lab.Build), "pods", "get, list, watch, patch, delete")); err != nil {
		return err
	}
	if err := operator.InstallExampleWith(ctx, l, kubeconfigs); err != nil {
		return err
	}
	dir := filepath.Join(l.Repo.Dir, "generated", "prow")
	if generated, err = config.Load(filepath.Join(dir, "config.yaml"), []string{filepath.Join(dir, "jobs")}, nil, ""); err != nil {
		return err
	}
	return states.follow(l)
}

// aliases gives the build cluster two more names. Under "far", the controller is led to silent. Under the
// other, it is one of the guests.
func aliases(l *lab.Lab) (operator.Kubeconfigs, error) {
	all := operator.Kubeconfigs{}
	for program, server := range map[string]string{"prow-controller-manager": "", "crier": "", "revival": "https://" + silent.Addr().String()} {
		group := "bowsprit:" + program
		far, farErr := alias(l, program, group, "far", server)
		if program == "revival" {
			group = guests
		}
		near, nearErr := alias(l, program, group, trusted, "")
		if err := errors.Join(farErr, nearErr); err != nil {
			return nil, err
		}
		all[program] = map[string][]byte{"far": far, "trusted": near}
	}
	return all, nil
}

// alias returns a program's kubeconfig for the build cluster under another name, and perhaps address.
func alias(l *lab.Lab, program, group, name, server string) ([]byte, error) {
	data, err := l.Cluster(lab.Build).KubeconfigAs(program, group)
	if err != nil {
		return nil, err
	}
	kubeconfig, err := clientcmd.Load(data)
	if err != nil {
		return nil, err
	}
	kubeconfig.Contexts[name], kubeconfig.CurrentContext = kubeconfig.Contexts[lab.Build], name
	delete(kubeconfig.Contexts, lab.Build)
	if server != "" {
		kubeconfig.Clusters[lab.Build].Server = server
	}
	return clientcmd.Write(*kubeconfig)
}

var must = labtest.Must
