package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

var must = labtest.Must

// up starts its own executable as the supervisor, which here is the test.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, superviseCommand) {
		main()
		return
	}
	m.Run()
}

// processesIn counts the processes that work in dir, as all the lab's do.
func processesIn(t *testing.T, dir string) (n int) {
	all, err := procfs.AllProcs()
	must(t, err)
	for _, p := range all {
		if cwd, _ := p.Cwd(); strings.HasPrefix(cwd, dir) {
			n++
		}
	}
	return n
}

func TestUpAndDown(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the lab")
	}
	must(t, labtest.ReserveDeck())
	for _, nodes := range []string{groups, karpenter} {
		t.Run(nodes, func(t *testing.T) { upAndDown(t, nodes) })
	}
}

func upAndDown(t *testing.T, nodes string) {
	dir := t.TempDir()
	t.Cleanup(func() { _ = down(dir) })
	must(t, up(dir, nodes))
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	must(t, err)
	scheme := runtime.NewScheme()
	must(t, errors.Join(appsv1.AddToScheme(scheme), prowv1.AddToScheme(scheme)))
	c, err := client.New(config, client.Options{Scheme: scheme})
	must(t, err)
	var prow appsv1.DeploymentList
	if err := c.List(t.Context(), &prow, client.InNamespace(operator.ProwNamespace)); err != nil || len(prow.Items) == 0 || processesIn(t, dir) == 0 {
		t.Errorf("after up: %d Deployments, %d processes, %v", len(prow.Items), processesIn(t, dir), err)
	}
	for _, d := range prow.Items {
		if d.Status.ReadyReplicas == 0 {
			t.Errorf("up returned before %s was ready", d.Name)
		}
	}
	checkCommittedJobRuns(t, c, &gitrepo.Repo{Dir: filepath.Join(dir, "repo")})
	checkJobsNode(t, filepath.Join(dir, "kubeconfig"), nodes)
	if err := up(dir, nodes); !strings.Contains(fmt.Sprint(err), "already up") {
		t.Errorf("a second up gave %v", err)
	}

	must(t, errors.Join(down(dir), down(dir)))
	labtest.Eventually(t, "every process to end", func() error {
		if n := processesIn(t, dir); n > 0 {
			return fmt.Errorf("%d are left", n)
		}
		return nil
	})
}

// Left alone, Argo CD would find the commit only after three minutes.
func checkCommittedJobRuns(t *testing.T, c client.Client, repo *gitrepo.Repo) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	must(t, repo.Write("jobs/example/widget/mine.cue", []byte(`package jobs
periodics: mine: {interval: "24h", command: ["true"]}`)))
	must(t, operator.Bowsprit(ctx, repo.Dir, "generate"))
	_, err := repo.Commit(ctx, "Add a periodic")
	must(t, err)
	must(t, wait.For(ctx, "the job to start", func() error {
		var jobs prowv1.ProwJobList
		err := c.List(ctx, &jobs, client.MatchingLabels{"prow.k8s.io/job": "mine"})
		if err == nil && (len(jobs.Items) == 0 || jobs.Items[0].Status.State != prowv1.PendingState) {
			err = fmt.Errorf("its ProwJobs are %v", jobs.Items)
		}
		return err
	}))
}

func checkJobsNode(t *testing.T, kubeconfig, nodes string) {
	files := &clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(files, &clientcmd.ConfigOverrides{CurrentContext: lab.Build}).ClientConfig()
	must(t, err)
	c, err := client.New(config, client.Options{})
	must(t, err)
	var node corev1.Node
	labtest.Eventually(t, "the job to get a node", func() error {
		var pods corev1.PodList
		if err := c.List(t.Context(), &pods, client.MatchingLabels{"prow.k8s.io/job": "mine"}); err != nil || len(pods.Items) == 0 {
			return errors.Join(err, errors.New("it has no pod"))
		}
		return c.Get(t.Context(), client.ObjectKey{Name: pods.Items[0].Spec.NodeName}, &node)
	})
	if drainplan.IsKarpenters(&node) != (nodes == karpenter) {
		t.Errorf("the job runs on a node with %v", node.Labels)
	}
}

func TestUpSparesAFolderThatIsNotALabs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes")
	must(t, os.WriteFile(file, nil, 0o600))
	if err := up(filepath.Dir(file), groups); !strings.Contains(fmt.Sprint(err), "not a lab's folder") {
		t.Errorf("up gave %v", err)
	}
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
}
