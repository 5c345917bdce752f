package try

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
)

// logs copies the output of the job's own containers, in each pod that it gets.
type logs struct {
	pods  corev1client.PodInterface
	run   *prowv1.ProwJob
	notes *kube.Printer
	ended chan struct{}
	stop  context.CancelFunc
	work  sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

// followLogs only says so if it cannot, since the result does not depend on it.
func followLogs(ctx context.Context, build kube.Target, run *prowv1.ProwJob, out io.Writer, notes *kube.Printer) *logs {
	l := &logs{run: run, out: out, notes: notes, ended: make(chan struct{})}
	ctx, l.stop = context.WithCancel(ctx)
	if run.Spec.PodSpec == nil {
		return l
	}
	cluster, err := build.Connect()
	var core *corev1client.CoreV1Client
	if err == nil {
		cluster.Config.Timeout = 0 // A log stays open for as long as the job runs.
		core, err = corev1client.NewForConfig(cluster.Config)
	}
	if err != nil {
		notes.Linef("Its log is not shown, which takes a context called %s: %v", build.Context, err)
		return l
	}
	l.pods = core.Pods(run.Spec.Namespace)
	l.work.Go(func() { l.watch(ctx) })
	return l
}

// finish gives the log's last lines time to arrive. That of a lost node may never end.
func (l *logs) finish() {
	close(l.ended)
	defer time.AfterFunc(10*time.Second, l.stop).Stop()
	l.work.Wait()
	l.stop()
}

func (l *logs) watch(ctx context.Context) {
	var current types.UID
	var copied []string
	complain := sync.Once{}
	for isLast := false; !isLast; {
		select {
		case <-l.ended:
			isLast = true
		case <-time.After(time.Second):
		}
		pod, err := l.pods.Get(ctx, l.run.Name, metav1.GetOptions{})
		if client.IgnoreNotFound(err) != nil {
			complain.Do(func() { l.notes.Linef("Its pod cannot be read: %v", err) })
		}
		if err != nil || pod.Spec.NodeName == "" {
			continue
		}
		if pod.UID != current {
			if current == "" {
				l.notes.Linef("Its pod is on %s", pod.Spec.NodeName)
			} else {
				l.notes.Linef("It lost its pod, and runs again on %s", pod.Spec.NodeName)
			}
			current, copied = pod.UID, nil
		}
		// Prow's own containers come after the job's.
		own := pod.Spec.Containers[:min(len(pod.Spec.Containers), len(l.run.Spec.PodSpec.Containers))]
		for _, status := range pod.Status.ContainerStatuses {
			isOwn := slices.ContainsFunc(own, func(c corev1.Container) bool { return c.Name == status.Name })
			if isOwn && status.State.Waiting == nil && !slices.Contains(copied, status.Name) {
				copied = append(copied, status.Name)
				l.work.Go(func() { l.copy(ctx, status.Name, len(own) > 1) })
			}
		}
	}
}

func (l *logs) copy(ctx context.Context, container string, isOneOfSeveral bool) {
	stream, err := l.pods.GetLogs(l.run.Name, &corev1.PodLogOptions{Container: container, Follow: true}).Stream(ctx)
	if err != nil {
		l.notes.Linef("The log of %s cannot be read: %v", container, err)
		return
	}
	defer func() { _ = stream.Close() }()
	prefix := ""
	if isOneOfSeveral {
		prefix = container + ": "
	}
	for lines := bufio.NewReader(stream); err == nil; {
		var line string
		if line, err = lines.ReadString('\n'); line != "" {
			l.writing.Lock()
			_, _ = io.WriteString(l.out, prefix+strings.TrimSuffix(line, "\n")+"\n") // The result matters more than a closed pipe.
			l.writing.Unlock()
		}
	}
	if !errors.Is(err, io.EOF) && ctx.Err() == nil {
		l.notes.Linef("The log of %s broke off: %v", container, err)
	}
}
