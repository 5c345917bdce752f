package aws

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/sites"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

func TestExampleAppliesToAdoptedClusters(t *testing.T) {
	m := startMoto(t)
	for _, name := range []string{lab.Service, lab.Build, "eks-prow-trusted"} {
		m.addCluster(name)
	}
	m.copyExample()
	m.mustTofu(inModule, "apply")
	m.plan(inModule, noChanges)
	m.wantNoticesToArrive(operator.QueueURL)

	// The state lives in generated/, which each generate swaps for a new folder.
	must(t, os.WriteFile(filepath.Join(m.dir, "prow", "days.cue"), []byte("package prow\naws: logDays: 7\n"), 0o600))
	must(t, operator.Bowsprit(t.Context(), m.dir, "generate"))
	m.plan(inModule, "0 to add, 1 to change, 0 to destroy")
}

func (m moto) command(text string) []string {
	words, err := sites.InstallCommand(text)
	must(m, err)
	return words[1:]
}

func (m moto) bowsprit(args ...string) *exec.Cmd {
	cmd, err := operator.Command(m.Context(), m.dir, args...)
	must(m, err)
	cmd.Env = slices.Concat(cmd.Env, m.env, []string{"GIT_AUTHOR_NAME=lab", "GIT_COMMITTER_NAME=lab", "EMAIL=lab@example.com"})
	return cmd
}

// test/install has the page's commands that need clusters.
func TestInstallPageInANewAccount(t *testing.T) {
	m := startMoto(t)
	m.call("route53", "/2013-04-01/hostedzone", "", "<CreateHostedZoneRequest><Name>example.com</Name><CallerReference>1</CallerReference></CreateHostedZoneRequest>")
	if output, err := m.bowsprit(m.command("bowsprit init")...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	// No registry can be reached, so the provider comes from a mirror.
	mirror := filepath.Join(t.TempDir(), "registry.opentofu.org", "hashicorp", "aws", filepath.Base(filepath.Dir(m.provider())))
	must(t, os.MkdirAll(mirror, 0o700))
	must(t, os.Symlink(m.provider(), filepath.Join(mirror, filepath.Base(m.provider()))))
	settings := fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(mirror, "../../../.."))
	_, err := m.tofu([]string{"TF_CLI_CONFIG_FILE=" + m.write("tofurc", settings)}, m.command("aws init")...)
	must(t, err)
	apply := m.command("aws apply")
	m.mustTofu(apply...)
	m.plan(apply[0], noChanges)
	m.wantNoticesToArrive(operator.QueueURL)

	repository := strings.TrimPrefix(m.command("make publish")[1], "REPOSITORY=")
	manifest, err := os.ReadFile(filepath.Join(m.dir, "fleet", "generated", "clusters", lab.Service, "bowsprit-revival.yaml"))
	must(t, err)
	if made := m.mustTofu(apply[0], "output", "image_repositories"); !strings.Contains(made, repository) || !strings.Contains(string(manifest), "image: "+repository+":") {
		t.Errorf("the page publishes to %s, and the module has made %s", repository, made)
	}

	m.connectGitHub()
	m.connectClusters()
	status, err := exec.Command("git", "-C", filepath.Join(m.dir, "fleet"), "status", "--porcelain").CombinedOutput()
	if err != nil || string(status) != "?? generated/aws/.terraform.lock.hcl\n" {
		t.Errorf("git would take %s (%v)", status, err)
	}
}

func (m moto) connectGitHub() {
	api, err := github.Start(m.TempDir())
	must(m, err)
	defer api.Close()
	_, err = sites.MakeApp(m.bowsprit(m.command("connect github")...), api)
	must(m, err)
	stored := m.call("secretsmanager", "/", "secretsmanager.GetSecretValue", `{"SecretId": "bowsprit/service/prow/github-app"}`)
	if !strings.Contains(stored, github.AppID) || !strings.Contains(stored, "PRIVATE KEY") {
		m.Errorf("Secrets Manager has %s", stored)
	}
	if output, err := m.bowsprit(m.command("connect github")...).CombinedOutput(); err != nil || !strings.Contains(string(output), "no App was made") {
		m.Errorf("a second run gave %v: %s", err, output)
	}
}

// connectClusters gets only as far as the contexts, since moto's clusters have no API server.
func (m moto) connectClusters() {
	output, _ := m.bowsprit(m.command("connect clusters")...).CombinedOutput()
	config, err := clientcmd.LoadFromFile(filepath.Join(m.dir, ".kube", "config"))
	if err != nil || config.Contexts[lab.Service] == nil || !slices.Contains(config.AuthInfos[lab.Build].Exec.Args, lab.Build) {
		m.Errorf("the kubeconfig is %+v (%v) after: %s", config, err, output)
	}
}
