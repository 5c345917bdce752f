package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repositoryRoot, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func runShell(t *testing.T, dir, script string) string {
	t.Helper()
	return run(t, dir, "env", slices.Concat(plainGit, []string{"bash", "-c", script})...)
}

// runGuide runs a page's sh blocks, and wants its text and cue blocks in what they print.
func runGuide(t *testing.T, page string) {
	script, shown := "set -eu\n", []string{}
	for _, block := range regexp.MustCompile("(?s)```(sh|text|cue)\n(.*?)```").FindAllStringSubmatch(readPage(t, "docs/"+page), -1) {
		if block[1] == "sh" {
			script += block[2]
		} else {
			shown = append(shown, block[2])
		}
	}
	output := runShell(t, t.TempDir(), script)
	for _, text := range shown {
		if !strings.Contains(output, text) {
			t.Errorf("the guide shows\n%s\nand its commands print\n%s", text, output)
		}
	}
	if len(shown) == 0 {
		t.Error("the guide shows no output")
	}
}

func TestTutorial(t *testing.T) { runGuide(t, "tutorial.md") }

// Each page starts from a new workspace. A block whose first line is a comment with a path is written
// to that path. In a console block each "$ " line is run, and must print what follows it.
func TestExamplesInTheManualShowRealOutput(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	pathComment := regexp.MustCompile(`^(?://|#) ([\w./-]+\.(?:cue|yaml))\n`)
	prompt := regexp.MustCompile(`(?m)^\$ `)
	for _, page := range []string{"aws", "prow", "clusters", "commands", "delivery", "import", "jobs", "pull-requests", "releases", "repos", "rules", "switching"} {
		t.Run(page, func(t *testing.T) {
			root, commands := t.TempDir(), 0
			run(t, root, "bowsprit", "init", ".")
			commitAll(t, root, "init")
			for _, block := range blocks.FindAllStringSubmatch(readPage(t, "docs/"+page+".md"), -1) {
				language, text := block[1], block[2]
				if path := pathComment.FindStringSubmatch(text); path != nil {
					writeTree(t, root, map[string]string{path[1]: text})
				}
				if language != "console" {
					continue
				}
				for _, example := range prompt.Split(text, -1)[1:] {
					commands++
					command, shown, _ := strings.Cut(example, "\n")
					// Some examples show a command that fails.
					if output := runShell(t, root, command+" || true"); !shows(shown, output) {
						t.Errorf("for %s the page shows\n%s\nand it prints\n%s", command, shown, output)
					}
				}
			}
			if commands == 0 {
				t.Error("the page has no console block")
			}
		})
	}
}

// shows reports whether shown is the output, in which a line "..." stands for any lines.
func shows(shown, output string) bool {
	pattern := ""
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(output)
}

// The README's first diff block is a pull request, and its quotation is the comment on it.
func TestREADMEShowsTheRealComment(t *testing.T) {
	const file = "jobs/acme/app/jobs.cue"
	readme := readPage(t, "README.md")
	change := regexp.MustCompile("(?s)\n```diff\n(.*?)```").FindStringSubmatch(readme)
	if change == nil {
		t.Fatal("the README shows no change")
	}
	var before, after, quoted string
	for line := range strings.Lines(change[1]) {
		if !strings.HasPrefix(line, "+") {
			before += line[1:]
		}
		if !strings.HasPrefix(line, "-") {
			after += line[1:]
		}
	}
	for line := range strings.Lines(readme) {
		if text, ok := strings.CutPrefix(line, ">"); ok {
			quoted += strings.TrimPrefix(text, " ")
		}
	}

	root := initWorkspace(t, map[string]string{file: before})
	run(t, root, "bowsprit", "generate")
	commitAll(t, root, "base")
	writeTree(t, root, map[string]string{file: after})
	runShell(t, root, "bowsprit generate && bowsprit check")
	report := run(t, root, "bowsprit", "diff", "--base", "HEAD", "--format", "markdown")
	comment := startGitHub(t).pushAndComment(t, 1, 1, report)
	// The comment's first paragraph only names the commit and the run.
	_, body, _ := strings.Cut(comment, "\n\n")
	if strings.TrimSpace(body) != strings.TrimSpace(quoted) {
		t.Errorf("the README shows\n%s\nand the comment is\n%s", quoted, body)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := map[string]string{"README.md": readPage(t, "README.md")}
	for name, text := range readTree(t, filepath.Join(repositoryRoot, "docs")) {
		pages["docs/"+name] = text
	}
	anchors := map[string]bool{}
	for name, text := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
			words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
			anchors[name+"#"+strings.ReplaceAll(words, " ", "-")] = true
		}
	}
	linked := map[string]bool{"README.md": true}
	for name, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(name), cmp.Or(link[1], filepath.Base(name)))
			linked[target] = linked[target] || name == "README.md"
			if found, _ := filepath.Glob(filepath.Join(repositoryRoot, target)); found == nil || link[2] != "" && !anchors[target+link[2]] {
				t.Errorf("%s links to %s, which does not exist", name, target+link[2])
			}
		}
	}
	for name := range pages {
		if !linked[name] {
			t.Errorf("the README does not lead to %s", name)
		}
	}
}
