package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInstallFromAnArchive(t *testing.T) {
	t.Parallel()
	r, dir := underTest(t), t.TempDir()
	archives, name := filepath.Join(r.dist, "archives"), "bowsprit_"+r.version+"_"+host.String()
	if verified := succeed(t, in(archives, exec.Command("sha256sum", "--check", "--strict", "SHA256SUMS"))); !strings.Contains(verified, name+".tar.gz: OK") {
		t.Errorf("the checksums cover only:\n%s", verified)
	}
	succeed(t, exec.Command("tar", "-xzf", filepath.Join(archives, name+".tar.gz"), "-C", dir))
	must(os.Stat(filepath.Join(dir, name, "LICENSE")))(t)
	checkNotices(t, filepath.Join(dir, name), "cuelang.org/go", "sigs.k8s.io/prow")
	program := filepath.Join(dir, name, "bowsprit")
	if says := succeed(t, offline(t, program, "version")); *built != "" && !strings.HasPrefix(says, "bowsprit "+*built+"\n") {
		t.Errorf("the program in %s says %s", name, says)
	}
	workOffline(t, program)
}

// This installs the last commit, so it does not see changes that are not yet committed.
func TestInstallFromAClone(t *testing.T) {
	t.Parallel()
	// The path is fixed because Go's build cache goes by it.
	source, bin := must(filepath.Abs(".."))(t), t.TempDir()
	clone := filepath.Join(source, ".tools", "clone")
	must(0, os.RemoveAll(clone))(t)
	succeed(t, exec.Command("git", "clone", "--quiet", "--depth=1", "file://"+source, clone))
	git(t, clone, "remote", "set-url", "origin", "git@git.example.com:acme/bowsprit.git")
	git(t, clone, "update-ref", "refs/remotes/origin/main", "HEAD")
	want := `"https://git.example.com/acme/bowsprit.git@` + git(t, clone, "rev-parse", "HEAD") + `"`
	install := in(clone, exec.Command("make", "install"))
	install.Env = append(os.Environ(), "GOBIN="+bin)
	succeed(t, install)
	must(0, os.RemoveAll(clone))(t)
	workspace := workOffline(t, filepath.Join(bin, "bowsprit"))
	if action := must(os.ReadFile(filepath.Join(workspace, ".github/actions/bowsprit/action.yml")))(t); !strings.Contains(string(action), want) {
		t.Errorf("the workflows do not build %s:\n%s", want, action)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(succeed(t, withPlainGit(in(dir, exec.Command("git", args...)))))
}

func withPlainGit(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return cmd
}

func TestOriginIsStampedOnlyIfWorkflowsCouldFetchFromIt(t *testing.T) {
	t.Parallel()
	const public = "https://git.example.com/acme/bowsprit.git"
	clone, script := t.TempDir(), must(filepath.Abs("origin.sh"))(t)
	check := func(when, want string) {
		t.Helper()
		if got := strings.TrimSpace(succeed(t, withPlainGit(in(clone, exec.Command("sh", script))))); got != want {
			t.Errorf("with %s, the stamp is %q, want %q", when, got, want)
		}
	}
	check("no repository", "")
	git(t, clone, "init")
	git(t, clone, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "--message", "first")
	check("no origin", "")
	git(t, clone, "remote", "add", "origin", public)
	check("a commit that is not pushed", "")
	git(t, clone, "tag", "v1.0.0")
	check("only a tag, as the release workflow has", public)
	git(t, clone, "tag", "--delete", "v1.0.0")
	git(t, clone, "update-ref", "refs/remotes/origin/main", "HEAD")
	for origin, want := range map[string]string{
		public:                           public,
		"https://git.example.com:8443/b": "https://git.example.com:8443/b",
		"https://me:se@cret@git.example.com/acme/bowsprit.git": public,
		"git@git.example.com:acme/bowsprit.git":                public,
		"ssh://git@git.example.com/acme/bowsprit.git":          public,
		"ssh://git@git.example.com:2222/acme/bowsprit.git":     "",
		"git@alias:acme/bowsprit.git":                          "",
		"https://me:se/cret@git.example.com/b":                 "",
		"https://git.example.com/b?token=secret":               "",
		"https://git.example.com/it's here":                    "",
		"http://git.example.com/b":                             "",
		"/home/me/bowsprit":                                    "",
	} {
		git(t, clone, "remote", "set-url", "origin", origin)
		check(origin, want)
	}
}

func workOffline(t *testing.T, program string) string {
	dir := t.TempDir()
	bowsprit := func(args ...string) *exec.Cmd { return in(dir, offline(t, program, args...)) }
	succeed(t, bowsprit("init", "."))
	must(0, os.WriteFile(filepath.Join(dir, "jobs/example/widget/more.cue"), []byte(`package jobs
presubmits: more: {command: ["true"], size: "small"}`), 0o666))(t)
	if out, err := bowsprit("check").CombinedOutput(); err == nil || !strings.Contains(string(out), "generated/prow/jobs/") {
		t.Errorf("before generate, check gives %v:\n%s", err, out)
	}
	if out := succeed(t, bowsprit("generate")); !strings.Contains(out, "1 changed") {
		t.Errorf("generate says %s", out)
	}
	succeed(t, bowsprit("check"))
	return dir
}
