// Package revival gives a new pod to each job that loses its node. Every replica watches pods and Nodes, and
// serves the gate, which keeps Plank from ending such a job. The leader then records the loss and
// deletes the pod, and Plank makes another.
package revival

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowclient "sigs.k8s.io/prow/pkg/client/clientset/versioned/typed/prowjobs/v1"
	prowio "sigs.k8s.io/prow/pkg/io"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/kubeconfigs"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Options configure the controller.
type Options struct {
	// Home is the service cluster.
	Home        *rest.Config
	Kubeconfigs *kubeconfigs.Source
	Policy      func() *revivalpolicy.Config
	// Namespace holds the ProwJobs.
	Namespace, PodNamespace string
	MaxHold                 time.Duration
	// OpenStorage is called once, when a build's folder is first needed.
	OpenStorage func() (prowio.Opener, error)
}

// Controller is one replica.
type Controller struct {
	Options
	prowJobs prowclient.ProwJobInterface
	events   coreclient.EventInterface
	jobs     *observe.Jobs
	hourly   ledger
	holds    holds
	storms   storms
	builds   lostBuilds
	// leading is set once this replica is elected and knows every job.
	leading atomic.Bool
	// followed is set once the clusters have been looked for, and settled once each has synced or been given up on.
	followed, settled atomic.Bool

	mu       sync.RWMutex
	clusters map[string]*cluster
}

// New connects to nothing yet.
func New(options Options) (*Controller, error) {
	prow, prowErr := prowclient.NewForConfig(options.Home)
	core, coreErr := coreclient.NewForConfig(options.Home)
	if err := errors.Join(prowErr, coreErr); err != nil {
		return nil, err
	}
	c := &Controller{
		Options: options, prowJobs: prow.ProwJobs(options.Namespace), events: core.Events(options.Namespace),
		clusters: map[string]*cluster{}, builds: lostBuilds{sync.OnceValues(options.OpenStorage)},
	}
	c.jobs = observe.NewJobs(c.prowJobs, c.Namespace, c.jobChanged)
	return c, nil
}

// AddTo has the manager run the controller.
func (c *Controller) AddTo(mgr manager.Manager) error {
	mgr.GetWebhookServer().Register(names.GatePath, oneCallAConnection(&admission.Webhook{Handler: admission.HandlerFunc(c.admit)}))
	mgr.GetWebhookServer().Register(names.IntakePath, oneCallAConnection(&admission.Webhook{Handler: admission.HandlerFunc(c.takeIn)}))
	return errors.Join(
		mgr.Add(everyReplica(c.jobs.RunWithContext)),
		mgr.Add(everyReplica(c.followClusters)),
		mgr.Add(everyReplica(func(ctx context.Context) { wait.UntilWithContext(ctx, c.releaseExpired, time.Second) })),
		mgr.Add(everyReplica(func(ctx context.Context) { wait.UntilWithContext(ctx, c.reportStorms, time.Second) })),
		mgr.Add(manager.RunnableFunc(c.lead)),
		mgr.AddReadyzCheck("clusters", c.ready),
	)
}

type everyReplica func(context.Context)

func (run everyReplica) Start(ctx context.Context) error {
	run(ctx)
	return nil
}

func (everyReplica) NeedLeaderElection() bool { return false }

func (c *Controller) lead(ctx context.Context) error {
	if !cache.WaitForCacheSync(ctx.Done(), c.jobs.HasSynced) {
		return nil
	}
	c.leading.Store(true)
	defer c.leading.Store(false)
	c.mu.RLock()
	for _, cluster := range c.clusters {
		for _, name := range cluster.pods.Names() {
			cluster.queue.Add(name)
		}
	}
	c.mu.RUnlock()
	<-ctx.Done()
	return nil
}

func (c *Controller) jobChanged(job *prowv1.ProwJob) {
	for _, revival := range v1alpha1.RevivalsOf(job).Revivals {
		c.hourly.note(revival, repoOf(job))
	}
	c.storms.note(job)
	if cluster := c.cluster(job); cluster != nil && c.leading.Load() {
		cluster.queue.Add(job.Name)
	}
}

// cluster returns nil for a job whose cluster is not watched.
func (c *Controller) cluster(job *prowv1.ProwJob) *cluster {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.clusters[job.ClusterAlias()]
}

func (c *Controller) policyFor(job *prowv1.ProwJob) revivalpolicy.Policy {
	return c.Policy().For(revivalpolicy.Job{Labels: job.Labels, Annotations: job.Annotations, Spec: &job.Spec})
}

// snapshot takes a whole ProwJob, and reads its pod afresh, and its Node if that matters.
func (c *Controller) snapshot(ctx context.Context, cluster *cluster, job *prowv1.ProwJob) (decide.Snapshot, error) {
	history, err := cluster.pods.Fresh(ctx, job.Name)
	cluster.outage.lookedUp(err, time.Now())
	s := c.snapshotOf(cluster, job, history)
	cluster.readNodes(ctx, s)
	return s, err
}

func (c *Controller) snapshotOf(cluster *cluster, job *prowv1.ProwJob, history []observe.Sighting) decide.Snapshot {
	return decide.Snapshot{
		Status: job.Status, Record: v1alpha1.RevivalsOf(job), Policy: c.policyFor(job), Now: time.Now(),
		Pods: cluster.withNodes(history, job.Spec.DecorationConfig != nil), HandedBack: types.UID(job.Annotations[holdExpiredAnnotation]),
		Spec: placement.SpecOf(&job.Spec), Widened: placement.Widened(job), Capacity: capacityOf(job),
	}
}

func capacityOf(job *prowv1.ProwJob) placement.Capacity {
	return placement.Capacity(job.Annotations[v1alpha1.CapacityAnnotation])
}
