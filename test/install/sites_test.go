package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/sites"
)

// Each kind that a site must get, and that only these fleets have.
var siteKinds = map[string][]string{
	sites.Istio:       {"ExternalSecret github-bot", "ExternalSecret github-clone", "ExternalSecret slack", "Deployment needs-rebase", "Deployment cherrypicker", "Deployment artifacts", "Ingress bowsprit"},
	sites.AutoMode:    {"IngressClass bowsprit", "ClusterSecretStore bowsprit", "Application bowsprit-secrets-service", "NodePool jobs"},
	sites.EveryOption: {"Application bowsprit-ingress-service", "PodMonitor bowsprit-prow", "PrometheusRule bowsprit-removal", "CronJob branchprotector"},
}

func TestSitesRenderWithNoPatchAndTheAPIServerTakesTheResult(t *testing.T) {
	l := shared.Get(t)
	service := l.Cluster(lab.Service)
	const crds = "config/crds/bases/external-secrets.io_"
	must(t, service.AddCRDs(t.Context(), "external-secrets", crds+"externalsecrets.yaml", crds+"clustersecretstores.yaml"))
	for site, wanted := range siteKinds {
		dir := t.TempDir()
		must(t, sites.Make(t.Context(), dir, site))
		if output, err := bowsprit(t.Context(), l, "-C", dir, "check").Output(); err != nil || len(output) > 0 {
			t.Errorf("%s: check gives %v: %s", site, err, output)
		}
		files, _ := filepath.Glob(filepath.Join(dir, "generated", "clusters", "*", "*.yaml"))
		for _, file := range append(files, filepath.Join(dir, "generated", "argocd", "root.yaml"), filepath.Join(dir, "generated", "argocd", "applications.yaml")) {
			for _, object := range objectsIn(t, file) {
				name := object.GetKind() + " " + object.GetName()
				wanted = slices.DeleteFunc(slices.Clone(wanted), func(w string) bool { return w == name })
				// test/pools has Karpenter's objects.
				if slices.Contains([]string{"Kustomization", "CustomResourceDefinition", "NodePool", "NodeClass", "EC2NodeClass"}, object.GetKind()) {
					continue
				}
				// A new name, so that nothing is merged with a live object.
				object.SetName(object.GetName() + "-copy")
				if err := service.Client.Create(t.Context(), object, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
					t.Errorf("%s: %s: %v", site, name, err)
				}
			}
		}
		if len(wanted) > 0 {
			t.Errorf("%s lacks %v", site, wanted)
		}
	}
}

func objectsIn(t *testing.T, file string) (objects []*unstructured.Unstructured) {
	text, err := os.ReadFile(file)
	must(t, err)
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); ; {
		object := &unstructured.Unstructured{}
		if err = decoder.Decode(object); errors.Is(err, io.EOF) {
			return objects
		}
		must(t, err)
		objects = append(objects, object)
	}
}

// The lab's own Argo CD knows the clusters already, and its programs have kubeconfigs, so this connects another fleet.
func TestConnectIntroducesClusters(t *testing.T) {
	l := shared.Get(t)
	service, build := l.Cluster(lab.Service), l.Cluster(lab.Build)
	for mode, servers := range map[string][2]string{
		"own":     {"https://kubernetes.default.svc", build.Config.Host},
		"managed": {"arn:aws:eks:us-east-2:111122223333:cluster/service", "arn:aws:eks:us-east-2:111122223333:cluster/" + lab.Build},
	} {
		dir := t.TempDir()
		settings := fmt.Sprintf("package prow\ndelivery: {namespace: %q, argoCD: mode: %[1]q}\nfor c in [\"sinker\"] {installation: components: (c): kubeconfigSecret: %[1]q}", mode)
		must(t, errors.Join(operator.Bowsprit(t.Context(), dir, "init", "."), os.WriteFile(filepath.Join(dir, "prow", "argocd.cue"), []byte(settings), 0o600),
			service.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: in("", mode)})))
		for range 2 {
			must(t, run(bowsprit(t.Context(), l, "-C", dir, "connect", "clusters")))
		}
		for key, want := range map[client.ObjectKey]string{
			{Namespace: mode, Name: "bowsprit-cluster-service"}:      servers[0],
			{Namespace: mode, Name: "bowsprit-cluster-" + lab.Build}: servers[1],
			{Namespace: prow, Name: mode}:                            "command: aws-iam-authenticator",
		} {
			var secret corev1.Secret
			must(t, service.Client.Get(t.Context(), key, &secret))
			if got := string(secret.Data["server"]) + string(secret.Data[lab.Build]); !strings.Contains(got, want) {
				t.Errorf("%s has %s, and not %s", key, got, want)
			}
		}
	}

	other := filepath.Join(t.TempDir(), "kubeconfig")
	const theirs = "{apiVersion: v1, kind: Config, contexts: [{name: service, context: {cluster: c}}], clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]}"
	must(t, os.WriteFile(other, []byte(theirs), 0o600))
	for want, args := range map[string][]string{
		"uses the name service for something other": {"--kubeconfig", other},
		"is not byte for byte the install.yaml":     {"--argocd-manifest", other},
	} {
		if err := run(asWritten(t.Context(), l, "connect clusters", args...)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %v: %v", args, err)
		}
	}
	if left, err := os.ReadFile(other); err != nil || string(left) != theirs {
		t.Errorf("the user's kubeconfig is now %s (%v)", left, err)
	}
}

// The managed one cannot run here. This shows that a real Argo CD syncs what is rendered for it.
func TestArgoCDTakesTheApplicationsOfAManagedOne(t *testing.T) {
	l := shared.Get(t)
	must(t, replace(l, "prow/delivery.cue", `mode: "installed"`, `mode: "managed"`))
	labtest.Deliver(t, l, nil)
	root, err := os.ReadFile(filepath.Join(l.Repo.Dir, "generated", "argocd", "root.yaml"))
	if err != nil || bytes.Contains(root, []byte("kubernetes.default.svc")) || !bytes.Contains(root, []byte("sourceNamespaces:")) {
		t.Errorf("root.yaml is %s (%v)", root, err)
	}
}
