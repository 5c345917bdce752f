// Package e2e delivers what bowsprit generates to the lab, and checks what becomes of it. Its
// tests edit one fleet, so they run one at a time.
package e2e

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

const (
	prow     = operator.ProwNamespace
	testPods = operator.PodNamespace
	// Prow's nine programs and the revival controller, which runs twice as hook and deck do.
	prowPods = 13
)

var (
	shared = labtest.Shared{Setup: install, Deck: true}
	// firstDeployment is the first of Prow's Deployments, as it was created.
	firstDeployment *appsv1.Deployment
)

func TestMain(m *testing.M) {
	platform := flag.String("platform", string(lab.Current), "run under another Argo CD: "+string(lab.ArgoCD214))
	flag.Parse()
	shared.Options.Platform = lab.Platform(*platform)
	var err error
	if shared.Options.Clusters, err = operator.ExampleClusters(); err != nil {
		log.Fatal(err)
	}
	shared.Main(m)
}

func install(ctx context.Context, l *lab.Lab) error {
	watch, err := l.Cluster(lab.Service).Client.Watch(ctx, &appsv1.DeploymentList{}, client.InNamespace(prow))
	if err != nil {
		return err
	}
	defer watch.Stop()
	// Left alone, the CRD comes first even when nothing waits for it. So hide its repository for a while.
	hidden := l.ProwRepo.Dir + ".hidden"
	if err := os.Rename(l.ProwRepo.Dir, hidden); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return operator.InstallExample(ctx, l) })
	group.Go(func() error { return releaseCRD(ctx, l, hidden) })
	if err := group.Wait(); err != nil {
		return err
	}
	firstDeployment, _ = (<-watch.ResultChan()).Object.(*appsv1.Deployment)
	if firstDeployment == nil {
		return errors.New("the watch saw no Deployment")
	}
	return nil
}

// releaseCRD restores the repository once the root waits for the CRD, or Prow has gone ahead without it.
func releaseCRD(ctx context.Context, l *lab.Lab, hidden string) error {
	const app = "bowsprit-prowjob-crd"
	if err := wait.For(ctx, "the root to wait for the CRD", func() error {
		root, err := l.ArgoCD.Application(ctx, "bowsprit-root")
		for _, r := range root.Status.Resources {
			if r.Name == app && r.Health.Status == "Progressing" || len(prowContainers(l)) > 0 {
				return nil
			}
		}
		return errors.Join(err, errors.New(root.String()))
	}); err != nil {
		return err
	}
	if err := os.Rename(hidden, l.ProwRepo.Dir); err != nil {
		return err
	}
	return wait.For(ctx, "Argo CD to find the CRD", func() error {
		found, err := l.ArgoCD.Application(ctx, app)
		if status := found.Status.Sync.Status; status == "Synced" || status == "OutOfSync" {
			return nil
		}
		return errors.Join(err, l.ArgoCD.Refresh(ctx), errors.New(found.String()))
	})
}

// exampleFleet returns the shared lab. Whatever the test does there must leave Prow in good health.
func exampleFleet(t *testing.T) *lab.Lab {
	t.Helper()
	l := shared.Get(t)
	t.Cleanup(func() {
		for _, c := range prowContainers(l) {
			if c.Restarts > 0 {
				t.Errorf("%s restarted %d times\n%s", c.Pod.Name, c.Restarts, process.Tail(c.Log))
			}
		}
		for _, c := range l.Clusters {
			if denied, err := c.Denied(); err != nil || len(denied) > 0 {
				t.Errorf("%s denied %v (%v)", c.Name, denied, err)
			}
		}
		// status-reconciler asks for pull requests, which the stand-in lacks, if a presubmit vanishes.
		if failed := l.GitHub.Failed(); len(failed) > 0 {
			t.Errorf("calls to GitHub failed: %v", failed)
		}
	})
	return l
}

// prowContainers leaves out pods that are being deleted.
func prowContainers(l *lab.Lab) []workload.Container {
	return slices.DeleteFunc(l.Cluster(lab.Service).Workloads.All(), func(c workload.Container) bool { return c.Pod.DeletionTimestamp != nil })
}

func prowPodNames(l *lab.Lab) (names []string) {
	for _, c := range prowContainers(l) {
		names = append(names, c.Pod.Name)
	}
	return names
}

// files maps a path in the fleet's repository to its new text, or to removed.
type files map[string]string

const removed = ""

var (
	must    = labtest.Must
	push    = labtest.Publish
	deliver = labtest.Deliver
)

func object(apiVersion, kind, namespace, name string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetNamespace(namespace)
	o.SetName(name)
	return o
}

func crd(name string) *unstructured.Unstructured {
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", name)
}

// mustLive reads the object, which must exist and not be on its way out.
func mustLive(t *testing.T, c *lab.Cluster, o client.Object) {
	t.Helper()
	must(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(o), o))
	if o.GetDeletionTimestamp() != nil {
		t.Fatalf("%s is being deleted", o.GetName())
	}
}
