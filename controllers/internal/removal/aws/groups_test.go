package aws

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

func TestTerminateCallsOnceAndTellsWhatIsKnown(t *testing.T) {
	for _, c := range []struct {
		status             int
		code               string
		refused, throttled bool
	}{
		{400, "Throttling", true, true}, {400, "ValidationError", true, false}, {403, "AccessDenied", true, false}, {500, "ResourceContention", true, false},
		{500, "InternalFailure", false, false}, {503, "ServiceUnavailable", false, false}, {0, "no answer", false, false},
	} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			if c.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(c.status)
			_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code></Error></ErrorResponse>", c.code)
		}))
		// AWS_MAX_ATTEMPTS would set the last.
		config := aws.Config{Region: "us-east-2", BaseEndpoint: &server.URL, HTTPClient: server.Client(), Credentials: aws.AnonymousCredentials{}, RetryMaxAttempts: 5}
		failed, _ := errors.AsType[*Error](NewAutoScaling(config, "ci").Terminate(t.Context(), "i-1", true))
		server.Close()
		if failed == nil || failed.Refused != c.refused || failed.Throttled != c.throttled || failed.Denied != (c.code == "AccessDenied") || calls.Load() != 1 {
			t.Errorf("%s: got %#v after %d calls", c.code, failed, calls.Load())
		}
	}
}

func TestGroupFromItsTags(t *testing.T) {
	described := types.AutoScalingGroup{AutoScalingGroupName: new("eks-ci-1234"), AvailabilityZones: []string{"us-east-2a"}}
	tag := func(key, value string) {
		described.Tags = append(described.Tags, types.TagDescription{Key: &key, Value: &value})
	}
	newGroup := NewAutoScaling(aws.Config{}, "fleet").newGroup
	tag(names.ClusterTag("fleet"), "owned")
	tag(managedTag, "ci")
	tag(names.TemplateLabelTag+"example.com/pool", "gpu")
	tag(names.TemplateTaintTag+"example.com/gpu", ":NoSchedule")
	want := &drainplan.Group{
		ID: "eks-ci-1234", Name: "ci", Instances: map[string]drainplan.Lifecycle{},
		Labels: map[string]string{corev1.LabelTopologyZone: "us-east-2a", names.ManagedGroupLabel: "ci", "example.com/pool": "gpu"},
		Taints: []corev1.Taint{{Key: "example.com/gpu", Effect: corev1.TaintEffectNoSchedule}},
	}
	if diff := cmp.Diff(want, newGroup(described)); diff != "" {
		t.Error(diff)
	}
	tag(names.GroupTag, "main")
	if newGroup(described).Name != "main" {
		t.Error("our tag does not name the group")
	}
	tag(names.ClusterTag("fleet"), "true")
	if got := newGroup(described).WrongTag; got != "k8s.io/cluster-autoscaler/fleet=true" {
		t.Errorf("the wrong tag is %q", got)
	}
}
