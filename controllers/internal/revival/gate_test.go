package revival

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Package decide has the gate's answers. These tests are of what it reads, remembers and reports for them.

// onePod is a cluster in which the watch may see one version of a pod, and a read another.
type onePod struct {
	coreclient.PodInterface
	watched, live corev1.Pod
	err           error
	// reads has the time that each was given.
	reads []time.Duration
}

func (p *onePod) List(context.Context, metav1.ListOptions) (*corev1.PodList, error) {
	return &corev1.PodList{Items: []corev1.Pod{p.watched}}, nil
}

func (p *onePod) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if options.SendInitialEvents != nil {
		return nil, errors.New("this server cannot stream a list")
	}
	return watch.NewFake(), nil
}

func (p *onePod) Get(ctx context.Context, _ string, _ metav1.GetOptions) (*corev1.Pod, error) {
	deadline, _ := ctx.Deadline()
	p.reads = append(p.reads, time.Until(deadline))
	return &p.live, p.err
}

type eventLog struct {
	coreclient.EventInterface
	reasons []string
}

func (l *eventLog) Create(_ context.Context, event *corev1.Event, _ metav1.CreateOptions) (*corev1.Event, error) {
	l.reasons = append(l.reasons, event.Reason)
	return event, nil
}

var (
	healthyPod = corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "job", UID: "pod"}, Status: corev1.PodStatus{Phase: corev1.PodRunning}}
	lostPod    = corev1.Pod{ObjectMeta: healthyPod.ObjectMeta, Status: corev1.PodStatus{Phase: corev1.PodUnknown}}
)

// gateOver returns a replica whose watch has seen the pod. It must be called in a synctest bubble.
func gateOver(t *testing.T, pods *onePod) (*Controller, *cluster) {
	build := &cluster{pods: observe.NewPods(pods, func(string) {}, func(error) {})}
	build.nodes = build.newNodes(t.Context(), &oneNode{}, rights{}, func(string) {})
	build.up.Store(true)
	build.outage.connected()
	go build.pods.Run(t.Context())
	time.Sleep(time.Second)
	policy := &revivalpolicy.Config{Clusters: map[string]revivalpolicy.Cluster{"build": {}}}
	return &Controller{
		Options: Options{Policy: func() *revivalpolicy.Config { return policy }, MaxHold: time.Minute},
		events:  &eventLog{}, clusters: map[string]*cluster{"build": build},
	}, build
}

// failing is Plank's update of a pending job to failure.
func failing(t *testing.T) (request admission.Request) {
	encode := func(status prowv1.ProwJobStatus) []byte {
		data, err := json.Marshal(prowv1.ProwJob{
			ObjectMeta: metav1.ObjectMeta{Name: "job"}, Spec: prowv1.ProwJobSpec{Agent: prowv1.KubernetesAgent, Cluster: "build"}, Status: status,
		})
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	request.OldObject.Raw = encode(prowv1.ProwJobStatus{State: prowv1.PendingState})
	request.Object.Raw = encode(prowv1.ProwJobStatus{State: prowv1.FailureState, Description: "Job failed."})
	return request
}

// decisionsSoFar returns the gate's counter, by its label.
func decisionsSoFar(t *testing.T) map[string]float64 {
	families, err := metrics.Registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]float64{}
	for _, family := range families {
		for _, series := range family.Metric {
			for _, label := range series.Label {
				if label.GetName() == "decision" {
					counts[label.GetValue()] += series.Counter.GetValue()
				}
			}
		}
	}
	return counts
}

// expectDecision checks both the response and the metric.
func expectDecision(t *testing.T, c *Controller, request admission.Request, want string) admission.Response {
	t.Helper()
	before := decisionsSoFar(t)
	response := c.admit(t.Context(), request)
	after := decisionsSoFar(t)
	if response.Allowed != (want != "refused") || after[want] != before[want]+1 {
		t.Errorf("want it %s; the response is %+v, and the counts went from %v to %v", want, response.Result, before, after)
	}
	return response
}

func TestGateReadsThePodOnlyToAllow(t *testing.T) {
	for name, c := range map[string]struct {
		watched, live corev1.Pod
		watchBroken   bool
		want          string
		wantRead      time.Duration
	}{
		"the watch has the loss":  {watched: lostPod, live: healthyPod, want: "refused"},
		"the watch is behind":     {watched: healthyPod, live: lostPod, want: "refused", wantRead: 8 * time.Second},
		"no loss":                 {watched: healthyPod, live: healthyPod, want: "allowed", wantRead: 8 * time.Second},
		"a broken watch has lied": {watched: lostPod, live: healthyPod, watchBroken: true, want: "allowed", wantRead: time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pods := &onePod{watched: c.watched, live: c.live}
				gate, build := gateOver(t, pods)
				build.up.Store(!c.watchBroken)
				expectDecision(t, gate, failing(t), c.want)
				var read time.Duration
				for _, timeout := range pods.reads {
					read += timeout
				}
				if read != c.wantRead {
					t.Errorf("its reads had %v, want %v in all", pods.reads, c.wantRead)
				}
			})
		})
	}
}

func TestGateRefusesForTheFirstMinuteOfAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pods := &onePod{watched: healthyPod, err: errors.New("connection refused")}
		gate, _ := gateOver(t, pods)
		if said := expectDecision(t, gate, failing(t), "refused").Result.Message; !strings.HasSuffix(said, ": connection refused") {
			t.Errorf("the refusal does not give the cause: %s", said)
		}
		time.Sleep(patience - time.Second)
		expectDecision(t, gate, failing(t), "refused")
		if pods.reads[1] != time.Second {
			t.Errorf("a read during the outage had %v", pods.reads[1])
		}
		time.Sleep(time.Second)
		expectDecision(t, gate, failing(t), "failed-open")
	})
}

func TestGateHoldsFromItsFirstRealRefusal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, _ := gateOver(t, &onePod{watched: lostPod})
		dryRun := failing(t)
		dryRun.DryRun = new(true)
		expectDecision(t, gate, dryRun, "refused")
		time.Sleep(gate.MaxHold)
		expectDecision(t, gate, failing(t), "refused")
		time.Sleep(gate.MaxHold - time.Second)
		expectDecision(t, gate, failing(t), "refused")
		time.Sleep(time.Second)
		expectDecision(t, gate, dryRun, "refused")
		expectDecision(t, gate, failing(t), "allowed")
		if events := strings.Join(gate.events.(*eventLog).reasons, " "); events != "HoldExpired" {
			t.Errorf("the Events are %q", events)
		}
	})
}

func TestGateFailsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, _ := gateOver(t, &onePod{watched: lostPod})
		unreadable := failing(t)
		unreadable.Object.Raw = []byte("{")
		expectDecision(t, gate, unreadable, "failed-open")
		clear(gate.clusters)
		expectDecision(t, gate, failing(t), "failed-open")
	})
}
