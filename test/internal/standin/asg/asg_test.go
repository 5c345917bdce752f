package asg_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/smithy-go"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

const terminateAction = "TerminateInstanceInAutoScalingGroup"

// account has one group, "g", and plays the cluster that its instances join.
type account struct {
	*asg.Cloud
	t     *testing.T
	api   *autoscaling.Client
	nodes sync.Map
}

func newAccount(t *testing.T, group asg.Group) *account {
	a := &account{Cloud: asg.Start(nil), t: t}
	t.Cleanup(a.Close)
	a.api = a.Client(func(o *autoscaling.Options) {
		o.Retryer = retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond)
	})
	group.Name, group.Cluster = "g", "build"
	a.must(a.AddGroup(group, a))
	return a
}

func (a *account) Create(_ context.Context, node *corev1.Node, _ metav1.CreateOptions) (*corev1.Node, error) {
	a.nodes.Store(node.Name, node)
	return node, nil
}

func (a *account) Get(_ context.Context, name string, _ metav1.GetOptions) (*corev1.Node, error) {
	if node, ok := a.nodes.Load(name); ok {
		return node.(*corev1.Node), nil
	}
	return nil, apierrors.NewNotFound(corev1.Resource("nodes"), name)
}

func (a *account) Delete(_ context.Context, name string, _ metav1.DeleteOptions) error {
	a.nodes.Delete(name)
	return nil
}

func (a *account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *account) describe() types.AutoScalingGroup {
	out, err := a.api.DescribeAutoScalingGroups(a.t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{})
	a.must(err)
	return out.AutoScalingGroups[0]
}

// await waits for the desired capacity, the instances' states and the number of Nodes.
func (a *account) await(want string) {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), time.Minute)
	defer cancel()
	a.must(wait.For(ctx, want, func() error {
		group, states, nodes := a.describe(), []types.LifecycleState{}, 0
		for _, in := range group.Instances {
			states = append(states, in.LifecycleState)
		}
		for range a.nodes.Range {
			nodes++
		}
		if got := fmt.Sprintf("%d %v %d", *group.DesiredCapacity, states, nodes); got != want {
			return errors.New(got)
		}
		return nil
	}))
}

func (a *account) resize(name string, n int32) error {
	_, err := a.api.SetDesiredCapacity(a.t.Context(), &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &name, DesiredCapacity: &n})
	return err
}

func (a *account) terminate(id string, decrement bool) error {
	_, err := a.api.TerminateInstanceInAutoScalingGroup(a.t.Context(),
		&autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: &decrement})
	return err
}

func TestInstancesBecomeNodesAndAreReplaced(t *testing.T) {
	a := newAccount(t, asg.Group{Min: 1, Max: 2, JoinDelay: time.Hour})
	a.await("1 [Pending] 0")
	a.must(a.SetJoinDelay("g", 0))
	a.await("1 [InService] 1")

	id := *a.describe().Instances[0].InstanceId
	for _, node := range a.nodes.Range {
		if got := node.(*corev1.Node).Spec.ProviderID; got != "aws:///us-east-2a/"+id {
			t.Errorf("providerID is %s", got)
		}
	}
	a.must(a.SetJoinDelay("g", time.Hour))
	a.must(a.terminate(id, false))
	a.await("1 [Pending] 0")
}

func TestRefusalsDifferOnlyInText(t *testing.T) {
	a := newAccount(t, asg.Group{Min: 1, Max: 2})
	for want, err := range map[string]error{
		"will violate group's min size constraint": a.terminate(*a.describe().Instances[0].InstanceId, true),
		"No managed instance found":                a.terminate("i-unknown", false),
		"above max value 2":                        a.resize("g", 3),
		"below min value 1":                        a.resize("g", 0),
		"name not found":                           a.resize("other", 1),
	} {
		if failure, ok := errors.AsType[smithy.APIError](err); !ok || failure.ErrorCode() != "ValidationError" || !strings.Contains(failure.ErrorMessage(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	a.await("1 [InService] 1")
}

func TestFaults(t *testing.T) {
	a := newAccount(t, asg.Group{Max: 3, LeaveDelay: time.Hour})
	a.Inject("SetDesiredCapacity", asg.ScalingActivityInProgress, asg.Throttling, asg.ResourceContention)
	if _, ok := errors.AsType[*types.ScalingActivityInProgressFault](a.resize("g", 3)); !ok {
		t.Error("the SDK did not return its own type for the fault")
	}
	a.must(a.resize("g", 3))
	if calls := a.Calls("SetDesiredCapacity"); len(calls) != 4 || calls[1].Code != "Throttling" {
		t.Errorf("the SDK should have retried twice: %v", calls)
	}
	a.await("3 [InService InService InService] 3")

	// The hazard that a caller must guard against: the SDK's own retry costs a second instance.
	a.Inject(terminateAction, asg.LostReply)
	a.must(a.terminate(*a.describe().Instances[2].InstanceId, true))
	a.await("1 [Terminating InService Terminating] 3")
}

func TestDescribeCallsPageAndFilter(t *testing.T) {
	a := newAccount(t, asg.Group{Min: 60, Max: 60})
	var sizes []int
	for pages := autoscaling.NewDescribeAutoScalingInstancesPaginator(a.api, nil); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		a.must(err)
		sizes = append(sizes, len(page.AutoScalingInstances))
	}
	if fmt.Sprint(sizes) != "[50 10]" {
		t.Errorf("page sizes are %v", sizes)
	}

	known, err := a.api.DescribeAutoScalingInstances(t.Context(),
		&autoscaling.DescribeAutoScalingInstancesInput{InstanceIds: []string{"i-unknown", *a.describe().Instances[0].InstanceId}})
	if a.must(err); len(known.AutoScalingInstances) != 1 || *known.AutoScalingInstances[0].AutoScalingGroupName != "g" {
		t.Errorf("got %v", known.AutoScalingInstances)
	}

	for cluster, want := range map[string]int{"build": 1, "other": 0} {
		out, err := a.api.DescribeAutoScalingGroups(t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{
			Filters: []types.Filter{{Name: aws.String("tag:" + asg.DiscoveryTagPrefix + cluster), Values: []string{"owned"}}},
		})
		if a.must(err); len(out.AutoScalingGroups) != want {
			t.Errorf("cluster %s has %d groups", cluster, len(out.AutoScalingGroups))
		}
	}
}
