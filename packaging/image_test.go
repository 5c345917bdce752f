package main

import (
	"crypto/x509"
	"debug/elf"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"sigs.k8s.io/yaml"
)

// pull returns the image for each architecture, as a registry serves it after a push.
func pull(t *testing.T, r release) map[string]v1.Image {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	repository := server.Listener.Addr().String() + "/" + controller
	must(0, r.run([]string{"push", repository}))(t)
	index := must(remote.Index(must(name.NewTag(repository + ":" + r.version))(t)))(t)
	must(0, validate.Index(index, validate.Fast))(t)
	images := map[string]v1.Image{}
	for _, entry := range must(index.IndexManifest())(t).Manifests {
		images[entry.Platform.Architecture] = must(index.Image(entry.Digest))(t)
	}
	return images
}

func TestImage(t *testing.T) {
	t.Parallel()
	images := pull(t, underTest(t))
	if images[host.arch] == nil || *built != "" && (images["amd64"] == nil || images["arm64"] == nil) {
		t.Fatalf("an architecture is missing from %v", images)
	}
	for arch, image := range images {
		root, config := t.TempDir(), must(image.ConfigFile())(t)
		unpack := exec.Command("tar", "-x", "-C", root)
		unpack.Stdin = mutate.Extract(image)
		succeed(t, unpack)
		if uid, _, _ := strings.Cut(config.Config.User, ":"); strings.Trim(uid, "0") == "" || strings.Trim(uid, "0123456789") != "" {
			t.Errorf("a kubelet cannot tell that the user %q is not root", config.Config.User)
		}
		if !x509.NewCertPool().AppendCertsFromPEM(must(os.ReadFile(filepath.Join(root, "etc/ssl/certs/ca-certificates.crt")))(t)) {
			t.Error("the image trusts no certificate")
		}
		checkNotices(t, root, "k8s.io/client-go", "/etc/ssl/certs/ca-certificates.crt")
		program := filepath.Join(root, config.Config.Entrypoint[0])
		if *built != "" {
			checkNotices(t, root, "sigs.k8s.io/aws-iam-authenticator")
			checkRunsAlone(t, program, arch)
			checkRunsAlone(t, filepath.Join(root, bin, authenticator), arch)
		}
		if arch == host.arch {
			checkAcceptsGeneratedArguments(t, program)
		}
		if arch == host.arch && *built != "" {
			checkMakesAToken(t, filepath.Join(root, bin, authenticator))
		}
	}
}

func checkRunsAlone(t *testing.T, program, arch string) {
	file := must(elf.Open(program))(t)
	defer func() { _ = file.Close() }()
	if file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch] || file.Section(".interp") != nil {
		t.Errorf("%s is for %s and not %s, or needs a C library", program, file.Machine, arch)
	}
}

// A token is a signed URL, so making one asks AWS nothing.
func checkMakesAToken(t *testing.T, program string) {
	cmd := offline(t, program, "token", "-i", "cluster")
	cmd.Env = append(cmd.Env, "AWS_REGION=us-east-2", "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy")
	if out := succeed(t, cmd); !strings.Contains(out, `"client.authentication.k8s.io/v1beta1"`) || !strings.Contains(out, "k8s-aws-v1.") {
		t.Errorf("the authenticator prints %s", out)
	}
}

// Each controller must take its flags and its policy, and get as far as looking for its cluster.
func checkAcceptsGeneratedArguments(t *testing.T, program string) {
	var commands []string
	for _, manifests := range must(filepath.Glob("../generated/clusters/*/bowsprit-*.yaml"))(t) {
		args, policy := readController(t, manifests)
		mount := t.TempDir()
		must(0, os.WriteFile(filepath.Join(mount, "policy.yaml"), []byte(policy), 0o666))(t)
		for i := range args {
			args[i] = strings.NewReplacer("/etc/bowsprit", mount, "/etc/kubeconfigs", t.TempDir()).Replace(args[i])
		}
		accepted, refused := offline(t, program, args...), offline(t, program, append(args, "--unknown")...)
		if out, _ := accepted.CombinedOutput(); accepted.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "configuration") {
			t.Errorf("with the arguments in %s, the controller exits with %d:\n%s", manifests, accepted.ProcessState.ExitCode(), out)
		}
		if out, _ := refused.CombinedOutput(); refused.ProcessState.ExitCode() != 2 {
			t.Errorf("an unknown flag is no wrong usage:\n%s", out)
		}
		commands = append(commands, args[0])
	}
	if !slices.Contains(commands, "revival") || !slices.Contains(commands, "removal") {
		t.Errorf("the example fleet runs only %v", commands)
	}
}

func readController(t *testing.T, manifests string) (args []string, policy string) {
	for document := range strings.SplitSeq(string(must(os.ReadFile(manifests))(t)), "\n---\n") {
		var object struct {
			Data map[string]string
			Spec struct {
				Template struct {
					Spec struct{ Containers []struct{ Args []string } }
				}
			}
		}
		must(0, yaml.Unmarshal([]byte(document), &object))(t)
		policy += object.Data["policy.yaml"]
		for _, container := range object.Spec.Template.Spec.Containers {
			args = container.Args
		}
	}
	return args, policy
}
