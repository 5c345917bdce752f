package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

type result struct{ Check, Status, Message, Fix string }

func examine(t *testing.T, l *lab.Lab, env ...string) (results []result, exitCode int) {
	t.Helper()
	cmd := bowsprit(t.Context(), l, "-C", "fleet", "doctor", "--format", "json")
	cmd.Env = append(cmd.Env, env...)
	output, failure := cmd.Output()
	var report struct{ Checks []result }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("%v, %#v: %s", err, failure, output)
	}
	return report.Checks, cmd.ProcessState.ExitCode()
}

func having(status string, results []result) string {
	return fmt.Sprint(slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Status != status }))
}

func awaitHealth(t *testing.T, l *lab.Lab) {
	t.Helper()
	labtest.Eventually(t, "doctor to be content", func() error {
		if results, exitCode := examine(t, l); exitCode != 0 {
			return errors.New(having("failed", results))
		}
		return nil
	})
}

func TestDoctorsFirstRunGuidesTheInstall(t *testing.T) {
	shared.Get(t)
	for _, want := range []string{"Next: bowsprit connect clusters", "To mend it: bowsprit connect github", "create secret generic slack --from-file=token=FILE"} {
		if !strings.Contains(firstReport, want) {
			t.Errorf("it lacks %q:\n%s", want, firstReport)
		}
	}
}

func TestDoctorSaysWhatItCouldNotCheck(t *testing.T) {
	l := shared.Get(t)
	awaitHealth(t, l)
	// Nothing listens there.
	results, exitCode := examine(t, l, "AWS_ENDPOINT_URL_STS=http://127.0.0.1:1", "AWS_MAX_ATTEMPTS=1")
	for _, want := range []string{"the bucket, the queues and the access entries", "gives pods their roles", "its webhook arrives"} {
		if exitCode != 0 || !strings.Contains(having("not-checked", results), want) {
			t.Errorf("it exits %d, and does not own up to %q: %v", exitCode, want, results)
		}
	}
}

// planter makes a fault that lasts until the end of its test.
type planter struct {
	*testing.T
	*lab.Lab
	env []string
}

func in(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func (p *planter) add(c string, object client.Object) {
	must(p, p.Cluster(c).Client.Create(p.Context(), object))
	p.Cleanup(func() { must(p, p.Cluster(c).Client.Delete(context.Background(), object)) })
}

func (p *planter) remove(c string, object client.Object) {
	api := p.Cluster(c).Client
	must(p, errors.Join(api.Get(p.Context(), client.ObjectKeyFromObject(object), object), api.Delete(p.Context(), object)))
	object.SetResourceVersion("")
	p.Cleanup(func() { must(p, api.Create(context.Background(), object)) })
}

func (p *planter) patch(c string, object client.Object, change string) {
	api := p.Cluster(c).Client
	must(p, api.Get(p.Context(), client.ObjectKeyFromObject(object), object))
	before := object.DeepCopyObject().(client.Object)
	must(p, api.Patch(p.Context(), object, client.RawPatch(types.MergePatchType, []byte(change))))
	before.SetResourceVersion(object.GetResourceVersion())
	p.Cleanup(func() { must(p, api.Patch(context.Background(), before, client.MergeFrom(object))) })
}

// edit changes the workspace, and not what has been delivered.
func (p *planter) edit(file string, oldAndNew ...string) {
	text, err := os.ReadFile(filepath.Join(p.Repo.Dir, file))
	must(p, errors.Join(err, replace(p.Lab, file, oldAndNew...)))
	p.Cleanup(func() { must(p, p.Repo.Write(file, text)) })
}

// giveSinker has doctor look at another kubeconfig than the one that sinker runs with, which would restart it.
func (p *planter) giveSinker(change func(*clientcmdapi.Config)) {
	files := map[string][]byte{}
	for _, c := range p.Clusters {
		text, err := c.KubeconfigAs("sinker", "bowsprit:sinker")
		config, loadErr := clientcmd.Load(text)
		must(p, errors.Join(err, loadErr))
		if c.Name == lab.Build {
			change(config)
		}
		files[c.Name], err = clientcmd.Write(*config)
		must(p, err)
	}
	p.add(lab.Service, &corev1.Secret{ObjectMeta: in(prow, "planted"), Data: files})
	p.edit("prow/lab.cue", "monitoring:", "installation: components: sinker: kubeconfigSecret: \"planted\"\nmonitoring:")
}

var faults = []struct {
	name, cause, fix string
	plant            func(*planter)
}{
	{"no context", "has no usable context " + lab.Build, "bowsprit connect clusters", func(p *planter) {
		file := filepath.Join(p.TempDir(), "kubeconfig")
		must(p, clientcmd.WriteToFile(cluster.Kubeconfig(p.Cluster(lab.Service).Cluster), file))
		p.env = []string{"KUBECONFIG=" + file}
	}},
	{"no bucket", bucket + " does not exist", "tofu -chdir=generated/aws apply", func(p *planter) {
		p.S3.Missing.Store(bucket, true)
		p.Cleanup(p.S3.Missing.Clear)
	}},
	{"no queue", operator.QueueURL + " does not exist", "tofu", func(p *planter) { p.Cleanup(p.SQS.Misconfigure(operator.QueueURL, nil)) }},
	{"queue closed to EventBridge", "does not let EventBridge send", "tofu", func(p *planter) { p.Cleanup(p.SQS.Misconfigure(operator.QueueURL, new("{}"))) }},
	{"no Application", "the Application bowsprit-prowjob-crd does not exist", "bowsprit-root", func(p *planter) {
		p.remove(lab.Service, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": map[string]any{"namespace": "argocd", "name": "bowsprit-prowjob-crd"},
		}})
	}},
	{"no health check", "argocd-cm has no health check", "bowsprit connect clusters", func(p *planter) {
		p.patch(lab.Service, &corev1.ConfigMap{ObjectMeta: in("argocd", "argocd-cm")}, `{"data": {"resource.customizations.health.argoproj.io_Application": null}}`)
	}},
	{"another revision", "differs from this workspace in 1 generated file, such as generated/prow/config.yaml", "same commit", func(p *planter) {
		p.edit("generated/prow/config.yaml", "15m", "16m")
	}},
	{"no Secret", "the Secret prow/slack does not exist", "create secret generic slack", func(p *planter) { p.remove(lab.Service, &corev1.Secret{ObjectMeta: in(prow, "slack")}) }},
	{"no key", "the Secret prow/github-app lacks the key cookie", "patch secret github-app", func(p *planter) {
		p.patch(lab.Service, &corev1.Secret{ObjectMeta: in(prow, "github-app")}, `{"data": {"cookie": null}}`)
	}},
	{"kubeconfig without the cluster", "has the context " + lab.Build, "bowsprit connect clusters", func(p *planter) {
		p.giveSinker(func(config *clientcmdapi.Config) { clear(config.Contexts) })
	}},
	{"kubeconfig of another cluster", "leads to https://old.invalid", "bowsprit connect clusters", func(p *planter) {
		p.giveSinker(func(config *clientcmdapi.Config) { config.Clusters[lab.Build].Server = "https://old.invalid" })
	}},
	{"expired token", "refuses the credentials in the Secret prow/planted", "new credentials", func(p *planter) {
		p.giveSinker(func(config *clientcmdapi.Config) { config.AuthInfos[lab.Build].Token = "expired" })
	}},
	{"no access entry", "role/bowsprit-service-sinker, the role of sinker, has no access entry", "tofu", func(p *planter) {
		p.giveSinker(func(config *clientcmdapi.Config) {
			config.AuthInfos[lab.Build] = &clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{Command: "false"}}
		})
		p.EKS.Revoked.Store("bowsprit-service-sinker", true)
		p.Cleanup(p.EKS.Revoked.Clear)
	}},
	{"no binding", "deck may not get pods", "argocd app sync bowsprit-cluster-" + lab.Build, func(p *planter) {
		p.remove(lab.Build, &rbacv1.RoleBinding{ObjectMeta: in(testPods, "bowsprit:deck")})
	}},
	{"program turned off", "horologium has been scaled to no replica", "argocd app sync", func(p *planter) {
		p.patch(lab.Service, &appsv1.Deployment{ObjectMeta: in(prow, "horologium")}, `{"spec": {"replicas": 0}}`)
	}},
	{"pods without their roles", "a pod of bowsprit-removal was made without the role", "rollout restart deployment", func(p *planter) {
		p.add(lab.Build, &admissionv1.MutatingWebhookConfiguration{ObjectMeta: in("", "pod-identity-webhook")})
	}},
	{"no group", "the group gpu does not exist", "tofu", func(p *planter) {
		p.edit("clusters/"+lab.Build+".cue", "nodeGroups: spot:", "nodeGroups: gpu: max: 2\nnodeGroups: spot:")
	}},
	{"group without its tags", "do not tell the autoscaler of the label team=a", "tofu", func(p *planter) {
		p.edit("clusters/"+lab.Build+".cue", "max: 50", `max: 50, labels: team: "a"`)
	}},
	{"node without its label", "of on-demand, lacks the label capacity=on-demand", "bowsprit drain", func(p *planter) {
		nodes, err := p.Cluster(lab.Build).ReadyNodes(p.Context())
		must(p, err)
		p.patch(lab.Build, &nodes[0], `{"metadata": {"labels": {"capacity": null}}}`)
	}},
	{"smaller nodes", "has 16 of cpu for pods", "correct the CUE at clusters/", func(p *planter) { p.edit("clusters/"+lab.Build+".cue", "r5ad.4xlarge", "r5ad.8xlarge") }},
	{"gate out of reach", "reaches the controller through 1 of its 2 Services", "port 9443", func(p *planter) {
		p.patch(lab.Service, &corev1.Service{ObjectMeta: in(prow, "bowsprit-revival-second")}, `{"spec": {"selector": {"bowsprit.dev/door": "none"}}}`)
	}},
	{"no gate", "a webhook configuration bowsprit-revival does not exist", "argocd app sync", func(p *planter) {
		p.remove(lab.Service, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: in("", "bowsprit-revival")})
	}},
	{"no load balancer", "the Ingress has no load balancer", "describe ingress", func(p *planter) {
		must(p, setLoadBalancer(p.Context(), p.Lab))
		p.Cleanup(func() { must(p, setLoadBalancer(context.Background(), p.Lab, "lab.elb.amazonaws.com")) })
	}},
}

func TestDoctorNamesEachPlantedFault(t *testing.T) {
	l := shared.Get(t)
	awaitHealth(t, l)
	resume := l.ArgoCD.Pause()
	defer resume()
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			p := &planter{T: t, Lab: l}
			fault.plant(p)
			// Some take a moment to reach the API server's caches.
			labtest.Eventually(t, fault.cause, func() error {
				results, exitCode := examine(t, l, p.env...)
				if exitCode != 1 || !slices.ContainsFunc(results, func(r result) bool {
					return r.Status == "failed" && strings.Contains(r.Message, fault.cause) && strings.Contains(r.Fix, fault.fix)
				}) {
					return fmt.Errorf("it exits %d with %s", exitCode, having("failed", results))
				}
				return nil
			})
		})
	}
	resume()
	awaitHealth(t, l)
}
