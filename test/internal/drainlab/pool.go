package drainlab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// AddPool has Karpenter add nodes to a pool of _pools, by asking for room. It returns when they are Ready and empty.
func (f *Fleet) AddPool(t testing.TB, name string, size int) *Group {
	t.Helper()
	g := f.Existing(t, name)
	g.IsPool = true
	seeds := client.MatchingLabels{seedLabel: name}
	for range size {
		seed := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: name + "-seed-", Labels: seeds},
			Spec: corev1.PodSpec{TerminationGracePeriodSeconds: new(int64(0)), Containers: []corev1.Container{{
				Name: "seed", Image: "seed", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("12")}},
			}}},
		}
		g.Place(&seed.Spec, nil)
		labtest.Must(t, g.Build.Client.Create(t.Context(), seed))
	}
	labtest.Eventually(t, "Karpenter to initialize the nodes of "+name, func() error {
		var nodes corev1.NodeList
		err := g.Build.Cached.List(t.Context(), &nodes, client.MatchingLabels{groupLabel: name, "karpenter.sh/initialized": "true"})
		if len(nodes.Items) < size {
			return errors.Join(err, fmt.Errorf("%d are", len(nodes.Items)))
		}
		return nil
	})
	g.AwaitReady(size)
	labtest.Must(t, g.Build.Client.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(metav1.NamespaceDefault), seeds))
	g.Nodes = g.Present()
	return g
}

const seedLabel = "example.com/seed"

func karpenterObject(apiVersion, kind, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetName(name)
	return object
}

// ClaimOf names a pool's node's NodeClaim. The lab's provider makes that name the host's.
func ClaimOf(node *corev1.Node) *unstructured.Unstructured {
	return karpenterObject("karpenter.sh/v1", "NodeClaim", node.Labels[corev1.LabelHostname])
}

func (g *Group) liveClaims() (live []string) {
	claims := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "karpenter.sh/v1", Kind: "NodeClaimList"}}
	labtest.Must(g.t, g.Build.Client.List(g.t.Context(), claims, client.MatchingLabels{names.PoolLabel: g.Name}))
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp == nil {
			live = append(live, claim.Name)
		}
	}
	return live
}

// NodePool reads the pool.
func (g *Group) NodePool() *unstructured.Unstructured {
	pool := karpenterObject("karpenter.sh/v1", "NodePool", g.Name)
	labtest.Must(g.t, g.Build.Client.Get(g.t.Context(), client.ObjectKeyFromObject(pool), pool))
	return pool
}

// delayClaims also has Karpenter launch anew the nodes that are on their way, as their delay cannot be cut short.
func (g *Group) delayClaims(delay time.Duration) {
	g.t.Helper()
	spec := fmt.Appendf(nil, `{"spec":{"nodeRegistrationDelay":"%.0fs"}}`, delay.Seconds())
	labtest.Must(g.t, g.Build.Client.Patch(g.t.Context(), nodeClass(g.Name), client.RawPatch(types.MergePatchType, spec)))
	present := g.Present()
	for _, claim := range g.liveClaims() {
		if !slices.ContainsFunc(present, func(node *corev1.Node) bool { return ClaimOf(node).GetName() == claim }) {
			labtest.Must(g.t, client.IgnoreNotFound(g.Build.Client.Delete(g.t.Context(), karpenterObject("karpenter.sh/v1", "NodeClaim", claim))))
		}
	}
}

func nodeClass(name string) *unstructured.Unstructured {
	return karpenterObject("karpenter.kwok.sh/v1alpha1", "KWOKNodeClass", name)
}

// addNodeClasses gives each pool of the workspace a class of its name, so that each can have a delay of its own.
func addNodeClasses(ctx context.Context, l *lab.Lab) error {
	if err := operator.Bowsprit(ctx, l.Repo.Dir, "generate"); err != nil {
		return err
	}
	rendered, err := os.ReadFile(filepath.Join(l.Repo.Dir, "generated", "clusters", lab.Build, "node-pools.yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // It has only groups.
	}
	pools, parseErr := kio.FromBytes(rendered)
	errs := []error{err, parseErr}
	for _, pool := range pools {
		errs = append(errs, l.Cluster(lab.Build).Client.Create(ctx, nodeClass(pool.GetName())))
	}
	return errors.Join(errs...)
}
