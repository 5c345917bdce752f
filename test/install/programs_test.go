package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// fleet returns the lab, and wants nothing to be denied or to fail there during the test.
func fleet(t *testing.T) *lab.Lab {
	t.Helper()
	l := shared.Get(t)
	// While the first sync is under way, a program may start before its role exists.
	earlier := map[*lab.Cluster]int{}
	for _, c := range l.Clusters {
		requests, err := c.Requests()
		must(t, err)
		earlier[c] = len(requests)
	}
	t.Cleanup(func() {
		for _, c := range l.Clusters {
			requests, err := c.Requests()
			must(t, err)
			if denied := slices.DeleteFunc(requests[earlier[c]:], func(r cluster.Request) bool { return !r.Denied }); len(denied) > 0 {
				t.Errorf("%s denied %v", c.Name, denied)
			}
		}
		if failed := slices.DeleteFunc(l.GitHub.Failed(), func(r github.Request) bool { return strings.Contains(r.Path, "/wrong/") }); len(failed) > 0 {
			t.Errorf("calls to GitHub failed: %v", failed)
		}
		must(t, l.Problems())
	})
	return l
}

func awaitPage(t *testing.T, url, want string) {
	t.Helper()
	labtest.Eventually(t, fmt.Sprintf("%q at %s", want, url), func() error {
		page, err := labtest.Send(t, http.MethodGet, url, nil, "")
		if err == nil && !strings.Contains(page, want) {
			err = fmt.Errorf("got %.2000q", page)
		}
		return err
	})
}

// awaitPod returns the running pod of doctor's job, other than the one that is known.
func awaitPod(t *testing.T, c *lab.Cluster, known string) (pod corev1.Pod) {
	t.Helper()
	labtest.Eventually(t, "a job's pod", func() error {
		var pods corev1.PodList
		err := c.Client.List(t.Context(), &pods, client.InNamespace(testPods), client.MatchingLabels{kube.ProwJobAnnotation: "bowsprit-doctor"})
		for _, pod = range pods.Items {
			if pod.Name != known && pod.Status.Phase == corev1.PodRunning {
				return nil
			}
		}
		return cmp.Or(err, errors.New("there is none"))
	})
	return pod
}

func TestLastCommandEndsWithAGreenJobThatDeckCanRerun(t *testing.T) {
	l := fleet(t)
	build, service := l.Cluster(lab.Build), l.Cluster(lab.Service)
	var output bytes.Buffer
	doctor := asWritten(labtest.Context(t), l, "doctor")
	doctor.Stdout, doctor.Stderr = &output, &output
	must(t, doctor.Start())
	end := sync.OnceValue(doctor.Wait)
	defer func() { _ = doctor.Process.Kill(); _ = end(); t.Log(&output) }()

	pod := awaitPod(t, build, "")
	if skipped := pod.Annotations["eks.amazonaws.com/skip-containers"]; skipped != "place-entrypoint,test" || pod.Spec.ServiceAccountName != "prow-job" {
		t.Errorf("the pod runs as %s, and EKS would keep its role from %q", pod.Spec.ServiceAccountName, skipped)
	}
	var own prowv1.ProwJob
	must(t, service.Client.Get(t.Context(), client.ObjectKey{Namespace: prow, Name: pod.Name}, &own))
	if reporters := own.Spec.ReporterConfig; own.Spec.Report || reporters == nil || *reporters.Slack.Report {
		t.Errorf("the job would be reported: %+v", own.Spec)
	}
	// No container runs in the lab.
	folder := "logs/bowsprit-doctor/" + pod.Labels[kube.ProwBuildIDLabel] + "/"
	must(t, l.S3.Put(bucket, folder+"build-log.txt", []byte("The fleet runs jobs.\n")))
	must(t, build.FinishPod(t.Context(), testPods, pod.Name, 0))
	if err := end(); err != nil || !strings.Contains(output.String(), "it passed: https://prow.example.com/view/s3/"+bucket+"/logs/") || !strings.Contains(output.String(), `says "The fleet runs jobs."`) {
		t.Fatalf("doctor ended with %v", err)
	}

	deck := "http://" + labtest.DeckAddress(t, l)
	awaitPage(t, deck+"/view/s3/"+bucket+"/"+folder, "https://prow.example.com/artifacts/"+bucket+"/"+folder)
	browser, err := service.Workloads.Address(prow, "artifacts", 8888)
	must(t, err)
	awaitPage(t, "http://"+browser+"/artifacts/"+bucket+"/"+folder, "finished.json")
	awaitPage(t, "http://"+browser+"/artifacts/"+bucket+"/"+folder+"build-log.txt", "The fleet runs jobs.")

	_, err = labtest.Send(t, http.MethodPost, deck+"/rerun?prowjob="+pod.Name, nil, "")
	must(t, err)
	rerun := awaitPod(t, build, pod.Name).Name
	// Deck does not try again when Plank has just written to the job.
	labtest.Eventually(t, "Deck's abort", func() error {
		_, err := labtest.Send(t, http.MethodPost, deck+"/abort?prowjob="+rerun, nil, "")
		return err
	})

	var job prowv1.ProwJob
	must(t, service.Client.Get(t.Context(), client.ObjectKey{Namespace: prow, Name: pod.Name}, &job))
	runOnServiceCluster(t, service, job.Spec)
}

// runOnServiceCluster has the job lose its first pod, so that the revival controller too must reach its own cluster.
func runOnServiceCluster(t *testing.T, service *lab.Cluster, spec prowv1.ProwJobSpec) {
	spec.Cluster = service.Name
	job := &prowv1.ProwJob{
		ObjectMeta: metav1.ObjectMeta{Namespace: prow, Name: "on-both"}, Spec: spec, Status: prowv1.ProwJobStatus{State: prowv1.TriggeredState, StartTime: metav1.Now()},
	}
	must(t, service.Client.Create(t.Context(), job))
	await := func(what string, holds func() bool) {
		labtest.Eventually(t, what, func() error {
			if err := service.Client.Get(t.Context(), client.ObjectKeyFromObject(job), job); err != nil || !holds() {
				return errors.Join(err, fmt.Errorf("%+v", job.Status))
			}
			return nil
		})
	}
	pod := awaitPod(t, service, "")
	must(t, service.Clientset.CoreV1().Pods(testPods).EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: testPods, Name: pod.Name}}))
	await("a revival", func() bool {
		return job.Status.PodRevivalCount == 1 && job.Status.BuildID != pod.Labels[kube.ProwBuildIDLabel]
	})
	must(t, service.FinishPod(t.Context(), testPods, pod.Name, 0))
	await("success", func() bool { return job.Status.State == prowv1.SuccessState })
}

func TestAddedProgramsActOnGitHub(t *testing.T) {
	l := fleet(t)
	ctx, service := t.Context(), l.Cluster(lab.Service)
	l.GitHub.OnEvent(func(event github.Event) {
		if err := operator.SendToHook(l, event); err != nil {
			t.Error(err)
		}
	})
	defer l.GitHub.OnEvent(func(github.Event) {})
	repo, err := l.GitHub.AddRepo(ctx, "example/app")
	must(t, err)
	await := func(what string, holds func() bool) {
		t.Helper()
		labtest.Eventually(t, what, func() error {
			if !holds() {
				return errors.New("not yet")
			}
			return nil
		})
	}

	var hourly batchv1.CronJob
	must(t, service.Client.Get(ctx, client.ObjectKey{Namespace: prow, Name: "branchprotector"}, &hourly))
	once := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: prow, Name: "branchprotector"}, Spec: hourly.Spec.JobTemplate.Spec}
	must(t, service.Client.Create(ctx, once))

	pull, err := repo.Open(ctx, "conflicting.txt")
	must(t, err)
	pull.Conflict()
	pull.Comment(github.Maintainer, "/cherrypick release-1")
	settings, err := repo.Open(ctx, "settings.txt")
	must(t, errors.Join(err, settings.Merge(ctx)))

	await("needs-rebase's label", func() bool { return slices.Contains(pull.Labels(), "needs-rebase") })
	await("cherrypicker's answer", func() bool {
		return strings.Contains(strings.Join(pull.Comments(), ""), "I will cherry-pick it on top of `release-1`")
	})
	await("branchprotector to succeed", func() bool {
		return service.Client.Get(ctx, client.ObjectKeyFromObject(once), once) == nil && once.Status.Succeeded == 1
	})
	if asked := repo.Protection(); asked == nil || !slices.Contains(asked.RequiredStatusChecks.Contexts, "fleet-check") {
		t.Errorf("the branch's protection is %+v", asked)
	}
	for c, namespace := range map[*lab.Cluster]string{service: prow, l.Cluster(lab.Build): testPods} {
		await("config-updater's ConfigMap on "+c.Name, func() bool {
			var written corev1.ConfigMap
			return c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "settings"}, &written) == nil && written.Data["settings.txt"] != ""
		})
	}
}

// Slack is out of reach, so the report gets only as far as the lab's proxy.
func TestCrierTriesToTellSlack(t *testing.T) {
	l := fleet(t)
	service := l.Cluster(lab.Service)
	must(t, service.Client.Create(t.Context(), &prowv1.ProwJob{
		ObjectMeta: metav1.ObjectMeta{Namespace: prow, Name: "red"},
		Spec:       prowv1.ProwJobSpec{Type: prowv1.PostsubmitJob, Job: "post-red", Agent: prowv1.JenkinsAgent, Refs: &prowv1.Refs{Org: "example", Repo: "app"}},
		Status:     prowv1.ProwJobStatus{State: prowv1.FailureState, StartTime: metav1.Now(), CompletionTime: new(metav1.Now())},
	}))
	labtest.Eventually(t, "a call to Slack", func() error {
		log, err := os.ReadFile(service.Workloads.Deployment(prow, "crier")[0].Log)
		if err == nil && !bytes.Contains(log, []byte("slack.com/api/chat.postMessage")) {
			err = errors.New("the log has none")
		}
		return err
	})
	must(t, service.Client.Delete(t.Context(), &prowv1.ProwJob{ObjectMeta: metav1.ObjectMeta{Namespace: prow, Name: "red"}}))
}
