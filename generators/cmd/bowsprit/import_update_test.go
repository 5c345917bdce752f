package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/imageref"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// installation is job files that a test edits as their owners would.
type installation struct {
	t     *testing.T
	files map[string]*tree.Node
	rand  *rand.Rand
	// spared is a job that random edits leave alone.
	spared string
	made   int
}

func readInstallation(t *testing.T, dir string, seed uint64) *installation {
	in := &installation{t: t, files: map[string]*tree.Node{}, rand: rand.New(rand.NewPCG(seed, 0))}
	for name, text := range readTree(t, dir) {
		if file, _ := yamlsource.Parse(name, []byte(text)); filepath.Ext(name) == ".yaml" && len(jobLists(file.Root)) > 0 {
			in.files[name] = file.Root.Clone()
		}
	}
	return in
}

func jobLists(file *tree.Node) (lists []*tree.Node) {
	lists = slices.Concat(file.Get("presubmits").Each(), file.Get("postsubmits").Each(), []*tree.Node{file.Get("periodics")})
	return slices.DeleteFunc(lists, func(list *tree.Node) bool { return len(list.Each()) == 0 })
}

func (in *installation) pickFile() string {
	names := slices.Sorted(maps.Keys(in.files))
	return names[in.rand.IntN(len(names))]
}

func (in *installation) fresh(prefix string) string {
	in.made++
	return prefix + strconv.Itoa(in.made)
}

// edit makes random edits, and saves the files that they touch.
func (in *installation) edit(dir string, count int) {
	touched := map[string]bool{}
	for range count {
		name := in.pickFile()
		if lists := jobLists(in.files[name]); len(lists) > 0 {
			touched[name] = true
			in.editList(name, lists[in.rand.IntN(len(lists))], touched)
		}
	}
	in.save(dir, slices.Collect(maps.Keys(touched))...)
}

func (in *installation) save(dir string, names ...string) {
	for _, name := range names {
		err := os.RemoveAll(filepath.Join(dir, name))
		if in.files[name] != nil && err == nil {
			text, _ := in.files[name].YAML()
			err = writeFile(filepath.Join(dir, name), string(text))
		}
		if err != nil {
			in.t.Fatal(err)
		}
	}
}

func (in *installation) editList(file string, list *tree.Node, touched map[string]bool) {
	at := in.rand.IntN(len(list.Children))
	j := list.Children[at]
	if j.Get("name").Value() == in.spared {
		return
	}
	container := j.Get("spec", "containers").Children[0]
	rename := func(j *tree.Node) *tree.Node {
		j.Delete("context", "trigger", "rerun_command")
		j.Set(tree.NewString("name", in.fresh("edited-job-")))
		return j
	}
	switch in.rand.IntN(12) {
	case 0:
		list.Children = slices.Delete(list.Children, at, at+1)
	case 1:
		list.Children = append(list.Children, rename(j.Clone()))
	case 2:
		rename(j)
	case 3:
		container.Set(tree.NewList("args", append(container.Get("args").Each(), tree.NewString("", in.fresh("--flag=")))...))
	case 4:
		variables := container.Get("env").Each()
		added := tree.NewMap("", tree.NewString("name", in.fresh("EDITED_")), tree.NewString("value", "1"))
		container.Set(tree.NewList("env", slices.Insert(variables, in.rand.IntN(len(variables)+1), added)...))
	case 5:
		container.Delete("env", "securityContext")
	case 6:
		amounts := tree.NewMap("", tree.NewInt("cpu", 1+in.rand.IntN(4)), tree.NewString("memory", "3Gi"))
		container.Set(tree.NewMap("resources", amounts.As("requests"), amounts.As("limits")))
	case 7:
		container.Set(tree.NewString("image", in.fresh("example.com/tools:v")))
	case 8:
		j.Delete("annotations")
	case 9:
		j.Set(tree.NewString("cluster", "moved-to"))
	case 10:
		in.bump(container.Get("image").Text, touched)
	default:
		// The file moves to another team.
		moved := filepath.Join(filepath.Dir(in.pickFile()), in.fresh("moved-")+".yaml")
		in.files[moved], touched[moved] = in.files[file], true
		delete(in.files, file)
	}
}

func (in *installation) bump(image string, touched map[string]bool) {
	parsed := imageref.Split(image)
	_, variant := parsed.Version()
	bumped := parsed.Name + ":" + in.fresh("v20270101-abc") + variant
	for name, file := range in.files {
		file.Walk(func(n *tree.Node) {
			if n.Text == image {
				n.Text, touched[name] = bumped, true
			}
		})
	}
}

func (in *installation) find(name string) (file string, found *tree.Node) {
	for file, content := range in.files {
		for _, list := range jobLists(content) {
			if i := slices.IndexFunc(list.Children, func(j *tree.Node) bool { return j.Get("name").Value() == name }); i >= 0 {
				return file, list.Children[i]
			}
		}
	}
	in.t.Fatalf("there is no job %s", name)
	return "", nil
}

// markEdited adds a comment to about half of the folders, which an update must then edit in place.
func markEdited(t *testing.T, root string) (marked []string) {
	files := readTree(t, filepath.Join(root, "jobs"))
	for i, name := range slices.Sorted(maps.Keys(files)) {
		if filepath.Ext(name) == ".cue" && i%5 == 0 && strings.Contains(files[name], "submits: ") {
			writeTree(t, filepath.Join(root, "jobs"), map[string]string{name: files[name] + "\n// Edited here.\n"})
			marked = append(marked, name)
		}
	}
	return marked
}

// checkUpdates follows rounds of edits to the source, with an edit of its own to a presubmit that the source changes too.
func checkUpdates(t *testing.T, original, imported, presubmit string, seed uint64, rounds, edits int) {
	root, source := copyOf(t, imported), original
	if len(markEdited(t, root)) == 0 {
		t.Fatal("no file was edited")
	}
	built, err := workspace.Build(load.Source{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	local := built.Fleet.Jobs[slices.IndexFunc(built.Fleet.Jobs, func(j *fleet.Job) bool { return j.Name == presubmit })]
	if _, err := edit.Make(root, built, edit.Change{Edits: []edit.Edit{{Job: local, Fields: tree.NewMap("", tree.NewInt("max_concurrency", 77))}}}); err != nil {
		t.Fatal(err)
	}
	for round := range rounds {
		// Each round is a checkout of its own.
		source = copyOf(t, source)
		jobs := filepath.Join(source, "jobs")
		in := readInstallation(t, jobs, seed+uint64(round))
		in.spared, in.made = presubmit, 1000*round
		in.edit(jobs, edits)
		file, changed := in.find(presubmit)
		changed.Set(tree.NewString("path_alias", in.fresh("example.com/changed")))
		in.save(jobs, file)

		t.Log(run(t, root, "bowsprit", "import", "--update", "--jobs", jobs))
		want := loadProw(t, filepath.Join(source, "config.yaml"), jobs)
		for _, j := range prowjob.Jobs(&want.JobConfig) {
			if j.Base().Name == presubmit {
				j.Base().MaxConcurrency = 77
			}
		}
		generateAndCheck(t, root)
		compareJobs(t, want, loadGenerated(t, root))
		if again := run(t, root, "bowsprit", "import", "--update", "--jobs", jobs); !strings.Contains(again, "Added 0 jobs, changed 0 and removed 0, in 0 files.") {
			t.Errorf("the same update again:\n%s", again)
		}
	}
	run(t, root, "cue", "fmt", "--check", "./...")
}

// gridInstallation has what real ones do: teams, release branches, a matrix of versions, presets and a generated file.
func gridInstallation(t *testing.T) string {
	files := map[string]string{"config.yaml": "pod_namespace: pods\n", "plugins.yaml": "plugins: {acme: {plugins: [trigger]}}\n", "jobs/OWNERS": "approvers: [lead]\n"}
	for _, team := range []string{"app", "lib", "web", "web/edge"} {
		repo := filepath.Base(team)
		files["jobs/acme/"+team+"/OWNERS"] = "approvers: [" + repo + "-lead]\n"
		for _, branch := range []string{"main", "release-1.9", "release-1.10"} {
			text := "presubmits:\n  acme/" + repo + ":\n"
			for _, test := range []string{"unit", "lint", "e2e-1.33", "e2e-1.34", "e2e-1.35"} {
				text += fmt.Sprintf(`  - name: %s
    cluster: old
    branches: [^%s$]
    always_run: true
    labels: {preset-%s: "true"}
    annotations: {description: "Runs %s on %s"}
    spec:
      containers:
      - image: example.com/go:v20260101-abc-%s
        command: [runner.sh, make, %[4]s]
        env: [{name: GOFLAGS, value: -mod=vendor}, {name: BRANCH, value: %[5]s}]
        securityContext: {privileged: true}
        resources: {requests: {cpu: 2, memory: 4Gi}, limits: {memory: 8Gi}}
`, strings.ReplaceAll("pull-"+repo+"-"+test+"-"+branch, ".", "-"), regexp.QuoteMeta(branch), repo, test, branch, strings.TrimPrefix(branch, "release-"))
			}
			if branch == "main" {
				text += fmt.Sprintf("presets:\n- {labels: {preset-%s: \"true\"}, env: [{name: TEAM, value: %[1]s}]}\n- env: [{name: ALL_%[1]s, value: x}]\n", repo)
			}
			if team == "lib" && branch != "release-1.9" {
				text = "# Code generated by a script. DO NOT EDIT.\n" + text
			}
			files["jobs/acme/"+team+"/"+repo+"-"+branch+".yaml"] = text
		}
	}
	dir := t.TempDir()
	writeTree(t, dir, files)
	return dir
}

func TestUpdateFollowsRandomEdits(t *testing.T) {
	original := gridInstallation(t)
	for _, layout := range []string{"folders", "repos"} {
		root, _ := importInstallation(t, original, []string{"--layout", layout}, filepath.Join(original, "jobs"))
		for seed := range uint64(*updateSeeds) {
			t.Run(fmt.Sprint(layout, "/", seed), func(t *testing.T) { checkUpdates(t, original, root, "pull-app-e2e-1-34-release-1-9", 100*seed, 3, 12) })
		}
	}
}

var updateSeeds = flag.Int("update-seeds", 3, "how many seeds TestUpdateFollowsRandomEdits tries")
