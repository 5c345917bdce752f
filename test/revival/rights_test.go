package revival

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
)

// asController sends no group, so that its refusals stay out of the audit log that other tests read.
func asController(t *testing.T, service *lab.Cluster) client.Client {
	config := rest.CopyConfig(service.Config)
	config.Impersonate.UserName = "system:serviceaccount:" + prow + ":" + controller
	c, err := client.New(config, client.Options{Scheme: service.Client.Scheme(), Mapper: service.Client.RESTMapper(), DryRun: new(true)})
	must(t, err)
	return c
}

func TestTheControllerHasOnlyItsOwnSecretAndNoPod(t *testing.T) {
	t.Parallel()
	l := shared.Get(t)
	service, ctx := l.Cluster(lab.Service), t.Context()
	c := asController(t, service)
	plank := service.Workloads.Deployment(prow, "prow-controller-manager")[0].Pod
	must(t, c.Get(ctx, client.ObjectKey{Namespace: prow, Name: controller}, &corev1.Secret{}))
	for what, err := range map[string]error{
		"read another Secret": c.Get(ctx, client.ObjectKey{Namespace: prow, Name: "kubeconfigs-crier"}, &corev1.Secret{}),
		"list Secrets":        c.List(ctx, &corev1.SecretList{}, client.InNamespace(prow)),
		"create a Secret":     c.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: prow, Name: "another"}}),
		"patch Plank's pod":   c.Patch(ctx, plank.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"a":"b"}}}`))),
	} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("the attempt to %s gave %v", what, err)
		}
	}
}

func TestTheControllerCannotWidenItsWebhook(t *testing.T) {
	t.Parallel()
	c := asController(t, shared.Get(t).Cluster(lab.Service))
	type configuration = admissionv1.ValidatingWebhookConfiguration
	update := func(change func(*configuration)) error {
		return retry.RetryOnConflict(retry.DefaultRetry, func() error {
			var webhooks configuration
			must(t, c.Get(t.Context(), client.ObjectKey{Name: controller}, &webhooks))
			change(&webhooks)
			return c.Update(t.Context(), &webhooks)
		})
	}
	must(t, update(func(c *configuration) { c.Webhooks[0].ClientConfig.CABundle = []byte("other") }))
	for what, change := range map[string]func(*configuration){
		"more resources":   func(c *configuration) { c.Webhooks[1].Rules[0].Resources = []string{"*"} },
		"every namespace":  func(c *configuration) { c.Webhooks[0].NamespaceSelector = nil },
		"fewer conditions": func(c *configuration) { c.Webhooks[0].MatchConditions = nil },
		"failing closed":   func(c *configuration) { c.Webhooks[0].FailurePolicy = new(admissionv1.Fail) },
		"another Service":  func(c *configuration) { c.Webhooks[0].ClientConfig.Service.Name = "hook" },
		"a URL": func(c *configuration) {
			c.Webhooks[0].ClientConfig = admissionv1.WebhookClientConfig{URL: new("https://127.0.0.1")}
		},
		"a third webhook": func(c *configuration) {
			c.Webhooks = append(c.Webhooks, c.Webhooks[0])
			c.Webhooks[2].Name = "third.example.com"
		},
	} {
		if err := update(change); err == nil || !strings.Contains(err.Error(), "may change only the caBundle") {
			t.Errorf("%s gave %v", what, err)
		}
	}
}

func TestTheControllerCannotWidenItsIntake(t *testing.T) {
	t.Parallel()
	c := asController(t, shared.Get(t).Cluster(lab.Service))
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var intake admissionv1.MutatingWebhookConfiguration
		must(t, c.Get(t.Context(), client.ObjectKey{Name: controller}, &intake))
		intake.Webhooks[0].Rules[0].Resources = []string{"*"}
		return c.Update(t.Context(), &intake)
	})
	if err == nil || !strings.Contains(err.Error(), "may change only the caBundle") {
		t.Errorf("more resources gave %v", err)
	}
}

// firstRelease returns the manifests of commit aae0f33, with the lab's policy, kubeconfigs and flags,
// and the one further right that today's program asks for.
func firstRelease(t *testing.T, present []byte) []byte {
	const separator = "\n---\n"
	isPolicy := func(document string) bool { return strings.Contains(document, "\nkind: ConfigMap\n") }
	released, err := os.ReadFile(filepath.Join("testdata", "first-release.yaml"))
	must(t, err)
	documents, presentDocuments := strings.Split(string(released), separator), strings.Split(string(present), separator)
	documents[slices.IndexFunc(documents, isPolicy)] = presentDocuments[slices.IndexFunc(presentDocuments, isPolicy)]
	return []byte(strings.NewReplacer(
		"resources: [validatingwebhookconfigurations]", "resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]",
		"secretName: kubeconfigs\n", "secretName: kubeconfigs-revival\n",
		"- --webhook-address=:9443\n", "- --webhook-address=:9443\n        - --certificate-lifetime=80s\n",
	).Replace(strings.Join(documents, separator)))
}

// Both sets of manifests run today's program, so the test moves a replica to the second door as the old one did.
func TestUpgradeFromTheFirstReleaseTurnsNoJobRed(t *testing.T) {
	l := shared.Get(t)
	const file = "generated/clusters/service/" + controller + ".yaml"
	present, err := os.ReadFile(filepath.Join(l.Repo.Dir, file))
	must(t, errors.Join(err, l.Repo.Write(file, firstRelease(t, present))))
	revision, err := l.Push(t.Context(), "Go back to the first release")
	must(t, err)
	must(t, l.WaitSynced(labtest.Context(t), revision))
	labtest.Eventually(t, "only the old replicas to be left", func() error {
		if len(replicas(l)) != 2 {
			return errors.New("there are others")
		}
		return nil
	})
	secondDoor := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"bowsprit.dev/door":"second"}}}`))
	must(t, l.Cluster(lab.Service).Client.Patch(t.Context(), replicas(l)[0].Pod.DeepCopy(), secondDoor))
	awaitLeader(t, l)

	bystander := plain(t)
	labtest.Publish(t, l, nil)
	isOld := func(c workload.Container) bool { return c.Pod.Spec.PriorityClassName == "" }
	var runs []*run
	for ctx := labtest.Context(t); slices.ContainsFunc(replicas(l), isOld); must(t, ctx.Err()) {
		r := plain(t)
		r.reclaim()
		runs = append(runs, r)
	}
	reviveAll(runs, v1alpha1.CauseNodeLost)
	bystander.succeeds()
	awaitReady(t, l)
	// The Deployment ends one old replica at once. With the other preempted, none would answer.
	var preemptions corev1.EventList
	must(t, l.Cluster(lab.Service).Client.List(t.Context(), &preemptions, client.InNamespace(prow), client.MatchingFields{"reason": "Preempted"}))
	for _, event := range preemptions.Items {
		t.Errorf("%s: %s", event.InvolvedObject.Name, event.Message)
	}
	if both := replicas(l); len(runs) == 0 || both[0].Pod.Spec.NodeName == both[1].Pod.Spec.NodeName {
		t.Errorf("%d jobs were lost during the upgrade, and the replicas are on %s and %s", len(runs), both[0].Pod.Spec.NodeName, both[1].Pod.Spec.NodeName)
	}
}
