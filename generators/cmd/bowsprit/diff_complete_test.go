package main

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bowsprit-ci/bowsprit/generators/internal/review/diff"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Each line stands by itself, so that any can go.
var busyWorkspace = map[string]string{
	"jobs/acme/app/jobs.cue": `package jobs
defaults: {image: "go:1", command: ["make"]}
presets: "preset-used": env: USED: "u"
presets: "preset-idle": env: IDLE: "i"
templates: spare: env: SPARE: "s"
presubmits: unit: {always_run: true, size: "small", labels: "preset-used": "true"}
presubmits: lint: {optional: true, waive: resources: "it is tiny"}
postsubmits: push: {size: "small", cluster: "vault", branches: ["main"]}
periodics: nightly: {interval: "24h", size: "small", revival: maxRevivals: 2}
`,
	"jobs/acme/app/repo.cue": `package jobs
owners: ["@acme/app"]
plugins: lgtm: true
tide: labels: lgtm: "required"
tide: labels: signed: "required"
external: labels: signed: "a bot"
external: trigger: "another Prow"
branch_protection: protect: true
`,
	"prow/rules.cue": `package prow
rules: trustedFolders: ["jobs/acme/app"]
rules: severity: "owners-enforced": "warning"
rules: maxSize: cpu: 4
_image: "go:1"
rules: custom: pinned: {reason: "r", fix: "f", #job: _, #holds: #job.spec.containers[0].image == _image}
revival: maxPerHour: 5
`,
	"clusters/more.cue": `package clusters
clusters: vault: role: "external"
clusters: vault: trusted: true
clusters: "eks-prow-build-cluster": drain: jobTimeout: "1h"
clusters: "eks-prow-build-cluster": autoscaler: flags: expander: "priority"
clusters: "eks-prow-build-cluster": setGOMAXPROCS: true
`,
}

const marker = "zq"

var literal = regexp.MustCompile(`"[^"]+"|\btrue\b|\b\d+\b`)

// slip removes a line of CUE, or alters one value in it.
func slip(t *rapid.T, text string) string {
	lines := strings.SplitAfter(text, "\n")
	i := rapid.IntRange(1, len(lines)-2).Draw(t, "line")
	spans := literal.FindAllStringIndex(lines[i], -1)
	if len(spans) == 0 || rapid.Bool().Draw(t, "remove") {
		return strings.Join(slices.Delete(lines, i, i+1), "")
	}
	span := rapid.SampledFrom(spans).Draw(t, "value")
	value := lines[i][span[0]:span[1]]
	switch {
	case value == "true":
		value = "false"
	case value[0] == '"':
		value = value[:len(value)-1] + marker + `"`
	default:
		value += "0"
	}
	lines[i] = lines[i][:span[0]] + value + lines[i][span[1]:]
	return strings.Join(lines, "")
}

// outcome is what generate writes, and what check then says, less the places.
func outcome(root string) (generated string, findings map[diag.Finding]bool, err error) {
	built, err := workspace.Build(load.Source{Root: root})
	if err != nil {
		return "", nil, err
	}
	if _, _, err := built.Write(root); err != nil {
		return "", nil, err
	}
	for _, name := range built.Files.Paths() {
		generated += name + "\n" + string(built.Files[name])
	}
	found, err := workspace.Check(root)
	findings = map[diag.Finding]bool{}
	for _, f := range found {
		findings[diag.Finding{Severity: f.Severity, Subject: f.Subject, Rule: f.Rule, Field: f.Field}] = true
	}
	return regexp.MustCompile(`(?m)^ *#.*\n`).ReplaceAllString(generated, ""), findings, err
}

func TestDiffShowsEveryChangeToTheOutputOrToAVerdict(t *testing.T) {
	root := initWorkspace(t, busyWorkspace)
	files := readTree(t, root)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return path.Ext(name) != ".cue" || path.Base(name) == "schema.cue" || strings.HasPrefix(name, "cue.mod/")
	})
	// Most of the rules are in these.
	names = append(names, slices.Repeat(slices.Sorted(maps.Keys(busyWorkspace)), 2)...)
	wasGenerated, wasFound, err := outcome(root)
	if err != nil {
		t.Fatal(err)
	}
	before, err := diff.FromCUE(root)
	if err != nil {
		t.Fatal(err)
	}
	var outputs, onlyVerdicts int
	checkProperty(t, func(rt *rapid.T, _ string, check func(error)) {
		name := rapid.SampledFrom(names).Draw(rt, "file")
		writeTree(t, root, map[string]string{name: slip(rt, files[name])})
		defer writeTree(t, root, map[string]string{name: files[name]})
		generated, found, err := outcome(root)
		if err != nil {
			rt.Skip("it does not build")
		}
		after, err := diff.FromCUE(root)
		check(err)
		changes, err := diff.Compare(before, after)
		check(err)
		var text bytes.Buffer
		check(changes.WriteText(&text))
		shows := func(words string) bool { return !changes.Empty() && strings.Contains(text.String(), words) }

		saysNothing := generated != wasGenerated && changes.Empty()
		hidesValue := strings.Contains(generated, marker) && !shows(marker)
		if saysNothing || hidesValue {
			rt.Fatalf("the output changes, and diff says:\n%s", &text)
		}
		all := maps.Clone(found)
		maps.Copy(all, wasFound)
		for f := range all {
			if found[f] != wasFound[f] && !shows(f.Subject.Name) {
				rt.Fatalf("the finding %q comes or goes, and diff says:\n%s", f, &text)
			}
		}
		if generated != wasGenerated {
			outputs++
		} else if !maps.Equal(found, wasFound) {
			onlyVerdicts++
		}
	})
	// Few slips change only a verdict, and -short tries a fifth as many.
	if lacksVerdicts := onlyVerdicts == 0 && !testing.Short(); outputs == 0 || lacksVerdicts {
		t.Errorf("%d cases changed the output, and %d only a verdict; want some of each", outputs, onlyVerdicts)
	}
}
