// Package install follows the install page in the lab, from a workspace that init makes. Its service cluster also runs jobs.
// test/aws has the page's commands that need only AWS. The tests share one fleet, and run one at a time.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/sites"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

const (
	prow     = operator.ProwNamespace
	testPods = operator.PodNamespace
	bucket   = "prow-logs-111122223333-us-east-2"
)

var (
	must   = labtest.Must
	shared = labtest.Shared{Setup: install, Deck: true, Options: lab.Options{Clusters: []lab.ClusterOptions{
		{Name: lab.Service, Groups: []asg.Group{{Name: "main", Min: 2, Max: 2}}},
		{Name: lab.Build, Groups: []asg.Group{{Name: "on-demand", Min: 1, Max: 10, Labels: map[string]string{"capacity": "on-demand"}}, {Name: "spot", Max: 50}}},
	}}}
)

func TestMain(m *testing.M) { shared.Main(m) }

// bowsprit runs where the page does, beside a folder called fleet.
func bowsprit(ctx context.Context, l *lab.Lab, args ...string) *exec.Cmd {
	cmd, err := operator.Command(ctx, filepath.Join(l.Dir, "home"), args...)
	cmd.Env, cmd.Err = slices.Concat(cmd.Env, l.AWSEnv(), []string{"KUBECONFIG=" + l.Kubeconfig}), err
	return cmd
}

// asWritten prepares the page's command that has the text.
func asWritten(ctx context.Context, l *lab.Lab, text string, more ...string) *exec.Cmd {
	words, err := sites.InstallCommand(text)
	if err != nil {
		return &exec.Cmd{Err: err}
	}
	return bowsprit(ctx, l, append(words[1:], more...)...)
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd.Args, err, output)
	}
	return nil
}

func replace(l *lab.Lab, file string, oldAndNew ...string) error {
	text, err := os.ReadFile(filepath.Join(l.Repo.Dir, file))
	changed := strings.NewReplacer(oldAndNew...).Replace(string(text))
	if err == nil && changed == string(text) {
		err = fmt.Errorf("%s lacks %q", file, oldAndNew[0])
	}
	return errors.Join(err, l.Repo.Write(file, []byte(changed)))
}

// firstReport is what doctor said before anything was connected.
var firstReport string

func install(ctx context.Context, l *lab.Lab) error {
	home := filepath.Join(l.Dir, "home")
	if err := errors.Join(os.Mkdir(home, 0o700), os.Symlink(l.Repo.Dir, filepath.Join(home, "fleet")), run(asWritten(ctx, l, "bowsprit init")), adaptToLab(ctx, l)); err != nil {
		return err
	}
	revision, err := operator.Publish(ctx, l, "Add the fleet")
	if err != nil {
		return err
	}
	report, _ := bowsprit(ctx, l, "-C", "fleet", "doctor").Output()
	firstReport = string(report)

	if _, err := sites.MakeApp(asWritten(ctx, l, "connect github"), l.GitHub); err != nil {
		return err
	}
	l.GitHub.Install("example")
	if err := errors.Join(addSecrets(ctx, l), run(asWritten(ctx, l, "connect clusters", "--argocd-manifest", l.ArgoCD.Manifest()))); err != nil {
		return err
	}
	if err := wait.For(ctx, "the Ingress", func() error { return setLoadBalancer(ctx, l, "lab.elb.amazonaws.com") }); err != nil {
		return errors.Join(err, l.WaitSynced(ctx, revision))
	}
	return l.WaitSynced(ctx, revision)
}

// adaptToLab takes out what needs a Helm repository or GitHub Actions.
func adaptToLab(ctx context.Context, l *lab.Lab) error {
	crd := fmt.Sprintf("installation: crd: {repoURL: %q, revision: %q}\ninstallation: bucket:", l.ProwRepo.URL(), l.ProwCommit)
	err := errors.Join(
		os.CopyFS(l.Repo.Dir, os.DirFS("testdata")),
		replace(l, "prow/delivery.cue", "https://github.com/example/fleet.git", l.Repo.URL(), "onlyChecked: true", "", `controller:  "installed"`, "", "installation: bucket:", crd),
		replace(l, "prow/aws.cue", "externalSecrets: {}", ""),
		replace(l, "clusters/service.cue", `role:    "service"`, `role: "both"`),
	)
	for _, c := range l.Clusters {
		const crds = "example/prometheus-operator-crd/monitoring.coreos.com_"
		err = errors.Join(err, c.AddCRDs(ctx, "prometheus-operator", crds+"podmonitors.yaml", crds+"prometheusrules.yaml"))
	}
	return err
}

// addSecrets includes the kubeconfigs, since the lab's API servers know nothing of IAM. connect keeps those that are there.
func addSecrets(ctx context.Context, l *lab.Lab) error {
	service := l.Cluster(lab.Service)
	err := errors.Join(
		service.ApplySecret(ctx, prow, "slack", map[string][]byte{"token": []byte("xoxb-lab")}),
		service.ApplySecret(ctx, prow, "github-bot", map[string][]byte{"token": []byte(github.BotToken)}),
	)
	for _, program := range []string{"hook", "prow-controller-manager", "sinker", "crier", "deck", "revival"} {
		files := map[string][]byte{}
		for _, c := range l.Clusters {
			var failure error
			files[c.Name], failure = c.KubeconfigAs(program, "bowsprit:"+program)
			err = errors.Join(err, failure)
		}
		err = errors.Join(err, service.ApplySecret(ctx, prow, "kubeconfigs-"+program, files))
	}
	return err
}

// setLoadBalancer does what its controller would.
func setLoadBalancer(ctx context.Context, l *lab.Lab, hosts ...string) error {
	var ingress networkingv1.Ingress
	service := l.Cluster(lab.Service).Client
	if err := service.Get(ctx, client.ObjectKey{Namespace: prow, Name: "bowsprit"}, &ingress); err != nil {
		return err
	}
	ingress.Status.LoadBalancer.Ingress = nil
	for _, host := range hosts {
		ingress.Status.LoadBalancer.Ingress = append(ingress.Status.LoadBalancer.Ingress, networkingv1.IngressLoadBalancerIngress{Hostname: host})
	}
	return service.Status().Update(ctx, &ingress)
}

func TestThePageHasEightCommands(t *testing.T) {
	commands, err := sites.InstallCommands()
	must(t, err)
	if len(commands) > 8 || strings.ContainsAny(strings.Join(commands, ""), ";&|`$") {
		t.Errorf("it has %q", commands)
	}
}
