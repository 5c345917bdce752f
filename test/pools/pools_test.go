// Package pools holds what is rendered for Karpenter to its real CRDs and its chart.
package pools

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

var must = labtest.Must

// generate makes a workspace whose build cluster is the named file of testdata/. It returns a reader of that cluster's manifests.
func generate(t *testing.T, name string) func(file string) []byte {
	root := t.TempDir()
	must(t, operator.Bowsprit(t.Context(), root, "init", "--empty", "."))
	must(t, os.WriteFile(filepath.Join(root, "clusters", lab.Build+".cue"), read(t, "testdata", name), 0o600))
	must(t, operator.Bowsprit(t.Context(), root, "generate"))
	must(t, operator.Bowsprit(t.Context(), root, "check"))
	return func(file string) []byte { return read(t, root, "generated", "clusters", lab.Build, file) }
}

func read(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

func TestRealSitesAreShort(t *testing.T) {
	for _, name := range []string{"kubernetes.cue", "auto-mode.cue"} {
		if lines := bytes.Count(read(t, "testdata", name), []byte("\n")); lines >= 40 {
			t.Errorf("%s has %d lines", name, lines)
		}
	}
}

func TestTheAPIServerAcceptsThePools(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the lab")
	}
	ctrllog.SetLogger(logr.Discard()) // It prints a stack trace if left unset.
	bin, err := lab.Current.Bin()
	must(t, err)
	server, err := cluster.Start(labtest.Context(t), cluster.Options{Name: "pools", Bin: bin, Dir: t.TempDir(), Logs: t.TempDir()})
	must(t, err)
	t.Cleanup(server.Stop)
	must(t, server.Apply(labtest.Context(t), []byte("{apiVersion: v1, kind: Namespace, metadata: {name: test-pods}}")))

	for name, pools := range map[string]int{"kubernetes.cue": 4, "every-field.cue": 3} {
		rendered := generate(t, name)
		for _, file := range []string{"karpenter-crds.yaml", "karpenter.yaml", "job-budget.yaml", "node-pools.yaml"} {
			must(t, server.Apply(labtest.Context(t), rendered(file)))
		}
		if got := bytes.Count(rendered("node-pools.yaml"), []byte("\nkind: NodePool\n")); got != pools {
			t.Errorf("%s gives %d pools, want %d", name, got, pools)
		}
	}

	// AWS does not publish the CRD of Auto Mode's NodeClass, so that goes unvalidated.
	class, pool, _ := strings.Cut(string(generate(t, "auto-mode.cue")("node-pools.yaml")), "\n---\n")
	if !strings.Contains(class, "\nkind: NodeClass\n") || !strings.Contains(pool, "\nkind: NodePool\n") {
		t.Fatalf("want a NodeClass and a NodePool, got:\n%s\n---\n%s", class, pool)
	}
	must(t, server.Apply(labtest.Context(t), []byte(pool)))

	restricted := strings.Replace(pool, "key: kubernetes.io/os", "key: kubernetes.io/hostname", 1)
	if err := server.Apply(labtest.Context(t), []byte(restricted)); err == nil || !strings.Contains(err.Error(), "restricted") {
		t.Errorf("the CRD's rules are not in force: %v", err)
	}
}
