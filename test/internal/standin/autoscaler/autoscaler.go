// Package autoscaler is a stand-in for cluster-autoscaler. It adds nodes for unschedulable pods
// and removes empty ones, through the Auto Scaling API.
package autoscaler

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

// Timing defaults to a tenth of the real autoscaler's.
type Timing struct {
	// Scan is the time between looks at the cluster: 1s.
	Scan time.Duration
	// Cache is how long it trusts what it knows of the groups, and writes capacity from that: 6s.
	Cache time.Duration
	// Unneeded is how long a node must be empty before it goes: 1m.
	Unneeded time.Duration
	// Exact is for tests that count nodes. Without it, as with the real autoscaler, a scale-up can undo a decrement
	// that came after its last look.
	Exact bool
}

type autoscaler struct {
	cluster *cluster.Cluster
	cloud   *asg.Cloud
	aws     *autoscaling.Client
	timing  Timing
	log     *slog.Logger

	groups     []*group
	templates  templates
	fetchedAt  time.Time
	emptySince map[string]time.Time
}

// Run scales the groups that are tagged for the cluster, until ctx ends. It signs its calls with the key.
func Run(ctx context.Context, c *cluster.Cluster, cloud *asg.Cloud, key string, timing Timing, log *slog.Logger) {
	api := cloud.Client(func(o *autoscaling.Options) { o.Credentials = credentials.NewStaticCredentialsProvider(key, "lab", "") })
	a := &autoscaler{cluster: c, cloud: cloud, aws: api, log: log, templates: templates{}, timing: Timing{
		Scan: cmp.Or(timing.Scan, time.Second), Cache: cmp.Or(timing.Cache, 6*time.Second), Unneeded: cmp.Or(timing.Unneeded, time.Minute),
		Exact: timing.Exact,
	}}
	for wait.Tick(ctx, a.timing.Scan) {
		if err := a.scan(ctx); err != nil && ctx.Err() == nil {
			log.Error("scan failed", "error", err)
		}
	}
}

func (a *autoscaler) scan(ctx context.Context) error {
	var nodes corev1.NodeList
	var pods corev1.PodList
	flags, err := a.flags(ctx)
	if err := errors.Join(err, a.refresh(ctx), a.rank(ctx, flags["expander"]), a.cluster.Cached.List(ctx, &nodes),
		a.cluster.Cached.List(ctx, &pods, client.UnsafeDisableDeepCopy)); err != nil {
		return err
	}
	slices.SortFunc(nodes.Items, func(a, b corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	a.templates.learn(a.groups, nodes.Items, flags["status-taint"])

	for g, n := range scaleUp(a.groups, nodes.Items, pods.Items) {
		if err := a.grow(ctx, g, n); err != nil {
			return err
		}
		g.desired += n
		a.log.Info("scaled up", "group", g.name, "desired", g.desired)
	}

	busy, emptySince := busyNodes(pods.Items), map[string]time.Time{}
	for i := range nodes.Items {
		node := &nodes.Items[i]
		if busy[node.Name] || node.Annotations[scaleDownDisabled] == "true" {
			continue
		}
		emptySince[node.Name] = cmp.Or(a.emptySince[node.Name], time.Now())
		if g := groupOf(a.groups, node); g != nil && g.desired > g.min && time.Since(emptySince[node.Name]) >= a.timing.Unneeded {
			err = errors.Join(err, a.remove(ctx, g, node))
		}
	}
	a.emptySince = emptySince
	return err
}

func (a *autoscaler) grow(ctx context.Context, g *group, by int) error {
	if a.timing.Exact {
		return a.cloud.Grow(g.name, by)
	}
	_, err := a.aws.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &g.name, DesiredCapacity: aws.Int32(int32(g.desired + by))})
	return err
}

// remove taints the node, makes sure that no pod has just landed, and terminates the instance.
func (a *autoscaler) remove(ctx context.Context, g *group, node *corev1.Node) error {
	live := a.cluster.Client
	if !hasTaint(node, toBeDeleted) {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{
			Key: toBeDeleted, Value: strconv.FormatInt(time.Now().Unix(), 10), Effect: corev1.TaintEffectNoSchedule,
		})
		if err := live.Update(ctx, node); err != nil {
			return err
		}
	}
	var pods corev1.PodList
	err := live.List(ctx, &pods, client.MatchingFields{"spec.nodeName": node.Name})
	if err == nil && !busyNodes(pods.Items)[node.Name] {
		if _, err = a.aws.TerminateInstanceInAutoScalingGroup(ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
			InstanceId: aws.String(path.Base(node.Spec.ProviderID)), ShouldDecrementDesiredCapacity: aws.Bool(true),
		}); err == nil {
			g.desired--
			g.providerIDs = slices.DeleteFunc(g.providerIDs, func(id string) bool { return id == node.Spec.ProviderID })
			a.log.Info("removed an empty node", "group", g.name, "node", node.Name)
			return nil
		}
	}
	patch := client.MergeFrom(node.DeepCopy())
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == toBeDeleted })
	return errors.Join(err, live.Patch(ctx, node, patch))
}

func (a *autoscaler) refresh(ctx context.Context) error {
	if time.Since(a.fetchedAt) < a.timing.Cache {
		return nil
	}
	var groups []*group
	pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(a.aws, &autoscaling.DescribeAutoScalingGroupsInput{Filters: []types.Filter{
		{Name: aws.String("tag-key"), Values: []string{asg.DiscoveryTagPrefix + "enabled"}},
		{Name: aws.String("tag-key"), Values: []string{asg.DiscoveryTagPrefix + a.cluster.Name}},
	}})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, described := range page.AutoScalingGroups {
			g, err := newGroup(described)
			if err != nil {
				return err
			}
			groups = append(groups, g)
		}
	}
	a.groups, a.fetchedAt = groups, time.Now()
	return nil
}

// newGroup builds the node template from the group's tags, as when scaling from zero.
func newGroup(described types.AutoScalingGroup) (*group, error) {
	g := &group{
		name: *described.AutoScalingGroupName,
		min:  int(*described.MinSize), max: int(*described.MaxSize), desired: int(*described.DesiredCapacity),
	}
	for _, in := range described.Instances {
		if in.LifecycleState != types.LifecycleStateTerminating {
			g.providerIDs = append(g.providerIDs, asg.ProviderID(*in.AvailabilityZone, *in.InstanceId))
		}
	}
	g.template.Labels, g.template.Status.Allocatable = map[string]string{}, corev1.ResourceList{}
	for _, tag := range described.Tags {
		value := aws.ToString(tag.Value)
		switch kind, key, _ := strings.Cut(strings.TrimPrefix(*tag.Key, asg.TemplateTagPrefix), "/"); kind {
		case "label":
			g.template.Labels[key] = value
		case "taint":
			value, effect, _ := strings.Cut(value, ":")
			g.template.Spec.Taints = append(g.template.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
		case "resources":
			quantity, err := resource.ParseQuantity(value)
			if err != nil {
				return nil, err
			}
			g.template.Status.Allocatable[corev1.ResourceName(key)] = quantity
		}
	}
	return g, nil
}
