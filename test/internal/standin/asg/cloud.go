// Package asg is a stand-in for the EC2 Auto Scaling API. Its instances become Nodes.
package asg

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// Region is where every group is.
const Region = "us-east-2"

const zone = Region + "a"

// Cloud is one account's Auto Scaling groups.
type Cloud struct {
	authority *iam.Authority
	server    *httptest.Server
	cancel    context.CancelFunc
	done      chan struct{}

	mu       sync.Mutex
	groups   []*group
	launched int
	faults   map[string][]Fault
	// throttled says until when each application's calls are.
	throttled map[string]time.Time
	calls     []Call
}

type group struct {
	Group
	nodes     Nodes
	desired   int
	instances []*instance
}

type instance struct {
	id, node string
	state    types.LifecycleState
	since    time.Time
}

// Start serves the API on loopback until Close.
func Start(authority *iam.Authority) *Cloud {
	ctx, cancel := context.WithCancel(context.Background())
	c := &Cloud{authority: authority, cancel: cancel, done: make(chan struct{}), faults: map[string][]Fault{}, throttled: map[string]time.Time{}}
	c.server = httptest.NewServer(http.HandlerFunc(c.serve))
	go func() {
		defer close(c.done)
		for wait.Tick(ctx, 50*time.Millisecond) {
			for _, change := range c.due() {
				change(ctx)
			}
		}
	}()
	return c
}

// Close stops the server and the groups.
func (c *Cloud) Close() {
	c.cancel()
	<-c.done
	c.server.Close()
}

// URL is the API's endpoint.
func (c *Cloud) URL() string { return c.server.URL }

// Client returns the real SDK's client for this endpoint.
func (c *Cloud) Client(options ...func(*autoscaling.Options)) *autoscaling.Client {
	return autoscaling.New(autoscaling.Options{
		Region: Region, BaseEndpoint: aws.String(c.URL()), HTTPClient: c.server.Client(),
		Credentials: credentials.NewStaticCredentialsProvider("lab", "lab", ""),
	}, options...)
}

// AddGroup makes a group whose instances join through nodes.
func (c *Cloud) AddGroup(spec Group, nodes Nodes) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if spec.Name == "" || c.group(spec.Name) != nil || spec.Min < 0 || spec.Max < spec.Min {
		return fmt.Errorf("group %q needs a name of its own and 0 <= Min <= Max", spec.Name)
	}
	g := &group{Group: spec.withDefaults(), nodes: nodes, desired: max(spec.Min, min(spec.Desired, spec.Max))}
	c.groups = append(c.groups, g)
	c.converge(g)
	return nil
}

// SetJoinDelay changes how long the group's instances take to become Nodes, pending ones included.
func (c *Cloud) SetJoinDelay(name string, delay time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.group(name)
	if g == nil {
		return groupNotFound(name)
	}
	g.JoinDelay = delay
	return nil
}

// SetLeaveDelay changes how long the group's instances take to go, terminating ones included.
func (c *Cloud) SetLeaveDelay(name string, delay time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.group(name)
	if g == nil {
		return groupNotFound(name)
	}
	g.LeaveDelay = delay
	return nil
}

// SetMax changes a group's maximum, which must not be below its present size.
func (c *Cloud) SetMax(name string, size int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.group(name)
	if g == nil || size < g.desired {
		return fmt.Errorf("there is no group %q of at most %d instances", name, size)
	}
	g.Max = size
	return nil
}

// Grow raises a group's capacity from what it is now, which no call to AWS can do.
func (c *Cloud) Grow(name string, by int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.group(name)
	if g == nil {
		return groupNotFound(name)
	}
	g.desired = min(g.desired+by, g.Max)
	c.converge(g)
	return nil
}

// Reclaim takes an instance away, as EC2 does with spot capacity. The group replaces it.
func (c *Cloud) Reclaim(instanceID string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.terminate(instanceID, false)
	return err
}

func (c *Cloud) group(name string) *group {
	if i := slices.IndexFunc(c.groups, func(g *group) bool { return g.Name == name }); i >= 0 {
		return c.groups[i]
	}
	return nil
}

func (c *Cloud) terminate(id string, decrement bool) (*group, error) {
	for _, g := range c.groups {
		i := slices.IndexFunc(g.instances, func(in *instance) bool { return in.id == id })
		if i < 0 {
			continue
		}
		// There is no idempotency token: a repeated call lowers capacity again.
		if decrement {
			if g.desired <= g.Min {
				return nil, invalid("Currently, desiredSize equals minSize (%d). Terminating instance without replacement will "+
					"violate group's min size constraint. Either set shouldDecrementDesiredCapacity flag to false or lower group's min size.", g.Min)
			}
			g.desired--
		}
		g.instances[i].stop()
		c.converge(g)
		return g, nil
	}
	return nil, invalid("Instance Id not found - No managed instance found for instance ID: %s", id)
}

func (in *instance) stop() {
	if in.state != types.LifecycleStateTerminating {
		in.state, in.since = types.LifecycleStateTerminating, time.Now()
	}
}

// converge launches or terminates to reach the desired capacity. Like AWS, it does not care what
// an instance is running: the oldest go first.
func (c *Cloud) converge(g *group) {
	live := slices.DeleteFunc(slices.Clone(g.instances), func(in *instance) bool { return in.state == types.LifecycleStateTerminating })
	for _, in := range live[:max(0, len(live)-g.desired)] {
		in.stop()
	}
	for range g.desired - len(live) {
		c.launched++
		g.instances = append(g.instances, &instance{
			id:    fmt.Sprintf("i-%017x", c.launched),
			node:  fmt.Sprintf("ip-10-0-%d-%d.%s.compute.internal", c.launched/256, c.launched%256, Region),
			state: types.LifecycleStatePending, since: time.Now(),
		})
	}
}

// due returns the Node changes whose time has come, to be made without the lock. One that fails
// is due again in the next round.
func (c *Cloud) due() (changes []func(context.Context)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.groups {
		for _, in := range g.instances {
			switch age := time.Since(in.since); {
			case in.state == types.LifecycleStatePending && age >= g.JoinDelay:
				node := g.node(in)
				changes = append(changes, func(ctx context.Context) {
					_, err := g.nodes.Create(ctx, node, metav1.CreateOptions{})
					c.mu.Lock()
					defer c.mu.Unlock()
					if client.IgnoreAlreadyExists(err) == nil && in.state == types.LifecycleStatePending {
						in.state = types.LifecycleStateInService
					}
				})
			case in.state == types.LifecycleStateTerminating && age >= g.LeaveDelay:
				changes = append(changes, func(ctx context.Context) {
					if g.removeNode(ctx, in) != nil {
						return
					}
					c.mu.Lock()
					defer c.mu.Unlock()
					g.instances = slices.DeleteFunc(g.instances, func(other *instance) bool { return other == in })
				})
			}
		}
	}
	return changes
}
