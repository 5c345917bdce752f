// Package aws is the controllers' way to EC2 Auto Scaling.
package aws

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const (
	// EKS names a managed group's Auto Scaling group itself, and gives it this tag.
	managedTag = "eks:nodegroup-name"

	callTimeout = 10 * time.Second
)

// AutoScaling reaches the groups of one cluster.
type AutoScaling struct {
	api     *autoscaling.Client
	cluster string
}

// NewAutoScaling takes the cluster's name in its groups' tags.
func NewAutoScaling(config aws.Config, cluster string) *AutoScaling {
	// A retry of a termination whose reply was lost would lower capacity twice.
	return &AutoScaling{autoscaling.NewFromConfig(config, func(o *autoscaling.Options) {
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0
		o.AppID = "bowsprit" // CloudTrail then tells these calls from the autoscaler's.
	}), cluster}
}

// Groups returns the groups that cluster-autoscaler finds, in order of name.
func (a *AutoScaling) Groups(ctx context.Context) ([]*drainplan.Group, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var groups []*drainplan.Group
	pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(a.api, &autoscaling.DescribeAutoScalingGroupsInput{
		MaxRecords: aws.Int32(100),
		Filters: []types.Filter{
			{Name: aws.String("tag-key"), Values: []string{names.AutoscalerEnabledTag}},
			{Name: aws.String("tag-key"), Values: []string{names.ClusterTag(a.cluster)}},
		},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx, retryBrokenConnections)
		if err != nil {
			return nil, explain("describing the Auto Scaling groups", err)
		}
		for _, described := range page.AutoScalingGroups {
			groups = append(groups, a.newGroup(described))
		}
	}
	slices.SortStableFunc(groups, func(a, b *drainplan.Group) int { return strings.Compare(a.Name, b.Name) })
	return groups, nil
}

// retryBrokenConnections is for reads. Throttling is left to the caller, which reports it.
func retryBrokenConnections(o *autoscaling.Options) {
	o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
		o.Retryables = []retry.IsErrorRetryable{retry.NoRetryCanceledError{}, retry.RetryableConnectionError{}}
		o.MaxBackoff = 100 * time.Millisecond
	})
}

func (a *AutoScaling) newGroup(described types.AutoScalingGroup) *drainplan.Group {
	group := &drainplan.Group{
		ID: aws.ToString(described.AutoScalingGroupName), Name: aws.ToString(described.AutoScalingGroupName),
		Labels: map[string]string{}, Instances: map[string]drainplan.Lifecycle{},
		Min: int(aws.ToInt32(described.MinSize)), Max: int(aws.ToInt32(described.MaxSize)), Desired: int(aws.ToInt32(described.DesiredCapacity)),
	}
	for _, instance := range described.Instances {
		group.Instances[aws.ToString(instance.InstanceId)] = drainplan.Lifecycle(instance.LifecycleState)
	}
	if len(described.AvailabilityZones) == 1 {
		group.Labels[corev1.LabelTopologyZone] = described.AvailabilityZones[0]
	}
	tags := map[string]string{}
	for _, tag := range described.Tags {
		key, value := aws.ToString(tag.Key), aws.ToString(tag.Value)
		tags[key] = value
		if label, ok := strings.CutPrefix(key, names.TemplateLabelTag); ok {
			group.Labels[label] = value
		} else if taint, ok := strings.CutPrefix(key, names.TemplateTaintTag); ok {
			value, effect, _ := strings.Cut(value, ":")
			group.Taints = append(group.Taints, corev1.Taint{Key: taint, Value: value, Effect: corev1.TaintEffect(effect)})
		}
	}
	if key := names.ClusterTag(a.cluster); tags[key] != names.OwnedTagValue {
		group.WrongTag = key + "=" + tags[key]
	}
	if name := tags[managedTag]; name != "" {
		group.Name = name
		group.Labels[names.ManagedGroupLabel] = name
	}
	if name := tags[names.GroupTag]; name != "" {
		group.Name = name
	}
	return group
}

// Terminate makes exactly one call.
func (a *AutoScaling) Terminate(ctx context.Context, instance string, decrement bool) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := a.api.TerminateInstanceInAutoScalingGroup(ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
		InstanceId: &instance, ShouldDecrementDesiredCapacity: &decrement,
	})
	if err != nil {
		return explain("terminating "+instance, err)
	}
	return nil
}

// Error is a failed call.
type Error struct {
	Message   string
	Throttled bool
	// Refused means that the call is known to have had no effect.
	Refused bool
	// Denied means that IAM does not allow the call.
	Denied bool
}

func (e *Error) Error() string { return e.Message }

func explain(doing string, err error) *Error {
	answer, answered := errors.AsType[smithy.APIError](err)
	response, responded := errors.AsType[*smithyhttp.ResponseError](err)
	if !answered || !responded {
		return &Error{Message: fmt.Sprintf("%s: %v", doing, err)}
	}
	_, throttled := retry.DefaultThrottleErrorCodes[answer.ErrorCode()]
	rejected := response.HTTPStatusCode() < http.StatusInternalServerError && response.HTTPStatusCode() != http.StatusRequestTimeout
	return &Error{
		Message: fmt.Sprintf("%s: AWS answered %s: %s", doing, answer.ErrorCode(), answer.ErrorMessage()), Throttled: throttled,
		Refused: rejected || answer.ErrorCode() == "ResourceContention", Denied: answer.ErrorCode() == "AccessDenied",
	}
}
