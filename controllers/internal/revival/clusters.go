package revival

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	authclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

const (
	workers          = 16
	reconcileTimeout = 15 * time.Second
)

// cluster has watches, a queue and workers of its own, so that one which hangs holds up no other.
type cluster struct {
	name   string
	config *rest.Config
	pods   *observe.Pods
	nodes  *observe.Nodes
	queue  workqueue.TypedRateLimitingInterface[string]
	stop   context.CancelFunc
	// up means that the last attempt to watch pods worked.
	up      atomic.Bool
	outage  outage
	started time.Time
}

func (c *cluster) connection() decide.Connection {
	return decide.Connection{Known: true, Watched: c.up.Load(), BriefOutage: c.outage.brief(time.Now())}
}

// followClusters watches the clusters that the policy names, as it and the kubeconfigs change.
func (c *Controller) followClusters(ctx context.Context) {
	var policy *revivalpolicy.Config
	var digest string
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		newPolicy, newDigest := c.Policy(), c.Kubeconfigs.Digest()
		if newPolicy == policy && newDigest == digest {
			return
		}
		policy, digest = newPolicy, newDigest
		if configs, err := c.Kubeconfigs.Load(); err != nil {
			log.FromContext(ctx).Error(err, "Keeping the previous kubeconfigs")
		} else {
			c.setClusters(ctx, policy, configs)
		}
		c.followed.Store(true)
	}, 250*time.Millisecond)
}

func (c *Controller) setClusters(ctx context.Context, policy *revivalpolicy.Config, configs map[string]*rest.Config) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, old := range c.clusters {
		_, wanted := policy.Clusters[name]
		if wanted && reflect.DeepEqual(old.config, configs[name]) {
			continue
		}
		old.stop()
		nodesReadable.DeleteLabelValues(name)
		if !wanted {
			clusterUp.DeleteLabelValues(name)
			spotPaused.DeleteLabelValues(name)
		}
		delete(c.clusters, name)
	}
	for name := range policy.Clusters {
		if c.clusters[name] != nil {
			continue
		}
		clusterUp.WithLabelValues(name).Set(0)
		ctx := log.IntoContext(ctx, log.FromContext(ctx).WithValues("cluster", name))
		if cluster, err := c.startCluster(ctx, name, configs[name]); err != nil {
			log.FromContext(ctx).Error(err, "This cluster's jobs will not be revived")
		} else {
			c.clusters[name] = cluster
		}
	}
}

func (c *Controller) startCluster(ctx context.Context, name string, config *rest.Config) (*cluster, error) {
	if config == nil {
		return nil, errors.New("no kubeconfig has a context of that name")
	}
	client, coreErr := coreclient.NewForConfig(rest.CopyConfig(config))
	auth, authErr := authclient.NewForConfig(rest.CopyConfig(config))
	if err := errors.Join(coreErr, authErr); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	cluster := &cluster{name: name, config: config, stop: stop, started: time.Now(), queue: workqueue.NewTypedRateLimitingQueue(
		workqueue.NewTypedItemExponentialFailureRateLimiter[string](5*time.Millisecond, 2*time.Second),
	)}
	changed := func(name string) {
		if c.leading.Load() {
			cluster.queue.Add(name)
		}
	}
	cluster.pods = observe.NewPods(client.Pods(c.PodNamespace), changed, func(err error) {
		if err == nil {
			cluster.outage.connected()
		}
		cluster.up.Store(err == nil)
		if ctx.Err() != nil {
			return // The cluster has been stopped, and its series may be deleted or another's.
		}
		if err == nil {
			clusterUp.WithLabelValues(name).Set(1)
		} else {
			clusterUp.WithLabelValues(name).Set(0)
		}
	})
	cluster.nodes = cluster.newNodes(ctx, client.Nodes(), auth.SelfSubjectAccessReviews(), changed)
	startCounters(name)
	context.AfterFunc(ctx, cluster.queue.ShutDown)
	go cluster.pods.Run(ctx)
	go cluster.nodes.Run(ctx)
	for range workers {
		go c.work(ctx, cluster)
	}
	return cluster, nil
}

func (c *Controller) work(ctx context.Context, cluster *cluster) {
	for {
		name, closed := cluster.queue.Get()
		if closed {
			return
		}
		ctx, cancel := context.WithTimeout(log.IntoContext(ctx, log.FromContext(ctx).WithValues("prowjob", name)), reconcileTimeout)
		if err := c.reconcile(ctx, cluster, name); err == nil {
			cluster.queue.Forget(name)
		} else {
			if !apierrors.IsConflict(err) && !errors.Is(err, context.Canceled) {
				log.FromContext(ctx).Error(err, "Will try again")
			}
			cluster.queue.AddRateLimited(name)
		}
		cancel()
		cluster.queue.Done(name)
	}
}
