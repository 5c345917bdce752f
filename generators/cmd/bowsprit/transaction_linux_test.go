package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// describeTree has the mode of each file, and its text or where it links to.
func describeTree(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		// Another thread of a traced command may just have removed it.
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			target, _ := os.Readlink(filepath.Join(dir, name))
			files[name] = fmt.Sprintln(info.Mode(), target, string(text))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func exactCopy(t *testing.T, dir string) string {
	to := t.TempDir()
	run(t, dir, "cp", "-a", ".", to)
	return to
}

// killAt ends a command once it has made that many changes to the folder.
func killAt(t *testing.T, dir string, changes int, args []string) (killed bool) {
	last := describeTree(t, dir)
	return runUntil(t, dir, args, func() bool {
		if now := describeTree(t, dir); !maps.Equal(now, last) {
			last, changes = now, changes-1
		}
		return changes == 0
	})
}

// killAtEachWrite wants a second run to leave what one unbroken run does.
func killAtEachWrite(t *testing.T, start string, args ...string) {
	// No edit needs these, and they would be read at every write.
	run(t, start, "rm", "-rf", "generated", ".github", "cue.mod/gen")
	unbroken := exactCopy(t, start)
	run(t, unbroken, "bowsprit", args...)
	want := describeTree(t, unbroken)
	for changes := 1; ; changes++ {
		dir := exactCopy(t, start)
		if !killAt(t, dir, changes, args) {
			t.Logf("killed at each of %d writes", changes-1)
			if changes < 8 { // The journal alone takes five.
				t.Error("that is too few for an edit")
			}
			return
		}
		if !maps.Equal(want, describeTree(t, dir)) {
			run(t, dir, "bowsprit", args...)
		}
		if diff := cmp.Diff(want, describeTree(t, dir)); diff != "" {
			t.Fatalf("killed at write %d and run again (-unbroken):\n%s", changes, diff)
		}
	}
}

const twoRepos = `package jobs
defaults: {image: "tools:v1-main", size: "small", command: ["make"]}
presubmits: unit: annotations: "fork-per-release": "true"
`

func TestKilledEditsComeOutTheSame(t *testing.T) {
	t.Parallel()
	source := filepath.Join(t.TempDir(), "jobs.yaml")
	sourceWith := func(image string) {
		writeTree(t, filepath.Dir(source), map[string]string{"jobs.yaml": `presubmits:
  acme/new:
  - name: unit
    cluster: old
    decorate: true
    spec:
      containers:
      - {image: "` + image + `", command: [make], resources: {requests: &size {cpu: 1, memory: 1Gi}, limits: *size}}
`})
	}
	sourceWith("x:1")
	root := initWorkspace(t, map[string]string{"jobs/acme/app/jobs.cue": twoRepos, "jobs/acme/lib/jobs.cue": twoRepos})
	run(t, root, "chmod", "640", "jobs/acme/app/jobs.cue")
	// Each starts from what the one before has left.
	for _, edit := range []struct {
		command string
		prepare func()
	}{
		{command: "import --jobs " + source},
		{"import --update --jobs " + source, func() { sourceWith("x:2") }},
		{command: "migrate apply --from old --to eks-prow-build-cluster"},
		{command: "bump tools:v2-main"},
		{command: "release cut release-1.2 acme/app acme/lib"},
		{command: "release retire release-1.2 acme/app acme/lib"},
		{"upgrade", func() { runShell(t, root, "sed -i 's/format: 3/format: 1/' cue.mod/module.cue") }},
	} {
		if edit.prepare != nil {
			edit.prepare()
		}
		args := strings.Fields(edit.command)
		t.Run(strings.TrimSuffix(edit.command, source), func(t *testing.T) { killAtEachWrite(t, root, args...) })
		run(t, root, "bowsprit", args...)
	}
}

func TestKilledHealthComesOutTheSame(t *testing.T) {
	t.Parallel()
	s := simulate(t, `periodics: killed: size: {cpu: 4, memory: "8Gi"}`)
	killed := s.add("killed", eks, 0, false, time.Minute)
	killed.Status.State, killed.Status.Description = prowv1.ErrorState, "Job pod was OOM killed by the cluster."
	killAtEachWrite(t, s.root, append([]string{"health", "--apply"}, s.snapshots()...)...)
}

// halfBumped returns a workspace in which a killed bump has changed one file of two.
func halfBumped(t *testing.T) (root string, before map[string]string, bumped string) {
	root = initWorkspace(t, map[string]string{"jobs/acme/app/jobs.cue": twoRepos, "jobs/acme/lib/jobs.cue": twoRepos})
	run(t, root, "bowsprit", "generate")
	before = describeTree(t, root)
	if !runUntil(t, root, []string{"bump", "tools:v2-main"}, func() bool {
		for name, text := range describeTree(t, root) {
			if filepath.Base(name) == "jobs.cue" && strings.Contains(text, "v2-main") {
				bumped = name
			}
		}
		return bumped != ""
	}) {
		t.Fatal("the bump was not killed")
	}
	return root, before, bumped
}

func TestNextCommandUndoesAKilledEdit(t *testing.T) {
	t.Parallel()
	root, before, bumped := halfBumped(t)
	for _, command := range []string{"check", "generate", "explain unit"} {
		dir := exactCopy(t, root)
		output := run(t, dir, "bowsprit", strings.Fields(command)...)
		if diff := cmp.Diff(before, describeTree(t, dir)); diff != "" || !strings.Contains(output, "so it is undone, in 1 file") {
			t.Errorf("%s prints\n%s\nand leaves (-before):\n%s", command, output, diff)
		}
	}

	t.Run("even if it is killed too", func(t *testing.T) {
		for changes := 1; ; changes++ {
			dir := exactCopy(t, root)
			killed := killAt(t, dir, changes, []string{"check"})
			run(t, dir, "bowsprit", "check")
			if diff := cmp.Diff(before, describeTree(t, dir)); diff != "" {
				t.Fatalf("killed at write %d (-before):\n%s", changes, diff)
			}
			if !killed {
				return
			}
		}
	})

	t.Run("but not what was written since", func(t *testing.T) {
		dir, mine := exactCopy(t, root), twoRepos+"// Mine.\n"
		writeTree(t, dir, map[string]string{bumped: mine})
		if output := run(t, dir, "bowsprit", "generate"); readTree(t, dir)[bumped] != mine || !strings.Contains(output, bumped+": warning: this file has changed since") {
			t.Errorf("generate prints\n%s\nand leaves\n%s", output, readTree(t, dir)[bumped])
		}
	})

	t.Run("and not by a journal that came through git", func(t *testing.T) {
		dir, clone := exactCopy(t, root), t.TempDir()
		writeTree(t, dir, map[string]string{".gitignore": ""})
		commitAll(t, dir, "with the journal")
		runGit(t, dir, "clone", "--quiet", ".", clone)
		if output := runShell(t, clone, "! bowsprit check && git diff --exit-code"); !strings.Contains(output, "was not left by an edit in this workspace") {
			t.Errorf("check prints\n%s", output)
		}
	})
}
