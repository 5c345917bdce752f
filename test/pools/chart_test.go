package pools

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

var helm = flag.String("helm", "", "the Helm program, which `make test-chart` gives")

// chartOnly are the variables that the chart always writes, with the values that Karpenter takes without them.
var chartOnly = map[string]string{
	"KUBERNETES_MIN_VERSION": "1.19.0-0", "LOG_LEVEL": "info", "LOG_OUTPUT_PATHS": "stdout", "LOG_ERROR_OUTPUT_PATHS": "stderr",
	"METRICS_PORT": "8080", "HEALTH_PROBE_PORT": "8081", "BATCH_MAX_DURATION": "10s", "BATCH_IDLE_DURATION": "1s",
	"PREFERENCE_POLICY": "Respect", "MIN_VALUES_POLICY": "Strict", "VM_MEMORY_OVERHEAD_PERCENT": "0.075", "RESERVED_ENIS": "0",
	"IGNORE_DRA_REQUESTS": "true", "AMI_REFRESH_INTERVAL": "1m", "SUBNET_REFRESH_INTERVAL": "1m", "SECURITY_GROUP_REFRESH_INTERVAL": "1m",
	"FEATURE_GATES ReservedCapacity": "true",
}

func TestKarpenterAgreesWithItsChart(t *testing.T) {
	if *helm == "" {
		t.Skip("needs Helm; run `make test-chart`")
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/aws/karpenter-provider-aws").Output()
	must(t, err)
	chart := filepath.Join(strings.TrimSpace(string(module)), "charts", "karpenter")
	for name, values := range map[string][]string{
		"every-field.cue": {"--values", "testdata/values.yaml"},
		"kubernetes.cue": {"--set", "settings.clusterName=prow-build-cluster", "--set-json",
			`tolerations=[{"key":"CriticalAddonsOnly","operator":"Exists"},{"key":"node-group","value":"stable","effect":"NoSchedule"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			template := exec.Command(*helm, append([]string{"template", "karpenter", chart, "--namespace", "kube-system", "--kube-version", "1.36.0"}, values...)...)
			template.Env = process.Environment(t.TempDir(), nil)
			output, err := template.Output()
			must(t, err)
			theirs, ours := essences(t, output), essences(t, generate(t, name)("karpenter.yaml"))
			delete(theirs, "ClusterRole /karpenter-admin") // It lets every admin delete pools.
			if len(ours) < 12 {
				t.Errorf("only %v are rendered", slices.Sorted(maps.Keys(ours)))
			}
			if diff := cmp.Diff(theirs, ours); diff != "" {
				t.Errorf("-chart +ours:\n%s", diff)
			}
		})
	}
}

// essences has what each object does, by its kind and name, without the ways to spell that.
func essences(t *testing.T, manifests []byte) map[string]any {
	all := map[string]any{}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		var raw runtime.RawExtension
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return all
		}
		must(t, err)
		if raw.Raw == nil {
			continue
		}
		decoded, kind, err := scheme.Codecs.UniversalDeserializer().Decode(raw.Raw, nil, nil)
		must(t, err)
		object := decoded.(client.Object)
		all[kind.Kind+" "+client.ObjectKeyFromObject(object).String()] = essence(object)
	}
}

func essence(object client.Object) any {
	switch o := object.(type) {
	case *rbacv1.ClusterRole:
		return rights(o.Rules)
	case *rbacv1.Role:
		return rights(o.Rules)
	case *rbacv1.ClusterRoleBinding:
		return []any{o.RoleRef, o.Subjects}
	case *rbacv1.RoleBinding:
		return []any{o.RoleRef, o.Subjects}
	case *corev1.ServiceAccount:
		return []any{o.Annotations, o.AutomountServiceAccountToken}
	case *policyv1.PodDisruptionBudget:
		return o.Spec
	case *corev1.Service:
		o.Spec.Type, o.Spec.Ports[0].Protocol = "", ""
		return o.Spec
	case *appsv1.Deployment:
		return workload(o.Spec)
	}
	return object
}

func rights(rules []rbacv1.PolicyRule) []string {
	all := sets.New[string]()
	for _, rule := range rules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, verb := range rule.Verbs {
					all.Insert(fmt.Sprintln(verb, group, resource, rule.ResourceNames))
				}
			}
		}
	}
	return sets.List(all)
}

// workload drops the API server's defaults, and the resources, which the chart leaves to its user.
func workload(spec appsv1.DeploymentSpec) []any {
	pod := &spec.Template.Spec
	spec.RevisionHistoryLimit, pod.DNSPolicy, pod.SchedulerName = nil, "", ""
	c := &pod.Containers[0]
	c.ImagePullPolicy, c.Resources = "", corev1.ResourceRequirements{}
	for i := range c.Ports {
		c.Ports[i].Protocol = ""
	}
	// We set the user on the pod, and the chart on its container.
	if own := c.SecurityContext; own.RunAsUser != nil {
		pod.SecurityContext.RunAsUser, pod.SecurityContext.RunAsGroup, pod.SecurityContext.RunAsNonRoot = own.RunAsUser, own.RunAsGroup, own.RunAsNonRoot
		own.RunAsUser, own.RunAsGroup, own.RunAsNonRoot = nil, nil, nil
		if !*own.Privileged {
			own.Privileged = nil
		}
	}
	settings := settingsOf(c.Env)
	c.Env = slices.DeleteFunc(c.Env, func(variable corev1.EnvVar) bool { return variable.ValueFrom == nil })
	return []any{spec, settings}
}

// settingsOf has the variables and feature gates that are not at their defaults.
func settingsOf(env []corev1.EnvVar) map[string]string {
	settings := map[string]string{}
	for _, variable := range env {
		if !strings.HasSuffix(variable.Name, "FEATURE_GATES") {
			settings[variable.Name] = variable.Value
			continue
		}
		for gate := range strings.SplitSeq(variable.Value, ",") {
			name, value, _ := strings.Cut(gate, "=")
			if key := variable.Name + " " + name; value == "true" || chartOnly[key] != "" {
				settings[key] = value
			}
		}
	}
	maps.DeleteFunc(settings, func(name, value string) bool { return value == chartOnly[name] })
	delete(settings, "AWS_REGION") // The chart leaves it to the metadata service.
	return settings
}
