package scaffold

import (
	"runtime/debug"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
)

const someURL = "https://git.example.com/acme/bowsprit.git"

var someCommit, otherCommit = strings.Repeat("a1", 20), strings.Repeat("b2", 20)

func sourceIn(t *testing.T, files output.Files) string {
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
	}
	if err := yaml.Unmarshal(files[actionFile], &action); err != nil || len(action.Inputs) != 1 {
		t.Fatalf("the action's inputs are %v: %v", action.Inputs, err)
	}
	return action.Inputs["source"].Default
}

func TestSourceIsFilledOrAdvised(t *testing.T) {
	clean := []debug.BuildSetting{{Key: "vcs.revision", Value: someCommit}, {Key: "vcs.modified", Value: "false"}}
	modified := []debug.BuildSetting{clean[0], {Key: "vcs.modified", Value: "true"}}
	for name, c := range map[string]struct {
		url          string
		build        []debug.BuildSetting
		want, advice string
	}{
		"both":                   {someURL, clean, someURL + "@" + someCommit, ""},
		"no URL":                 {"", clean, "URL@" + someCommit, "replace URL with"},
		"no commit":              {someURL, nil, someURL + "@COMMIT", "replace COMMIT with"},
		"neither":                {"", nil, "URL@COMMIT", "replace URL@COMMIT with"},
		"modified":               {someURL, modified, someURL + "@COMMIT", "changes that are in no commit"},
		"named commit":           {someURL + "@" + otherCommit, clean, someURL + "@" + otherCommit, ""},
		"named commit, modified": {someURL + "@" + otherCommit, modified, someURL + "@" + otherCommit, ""},
		"unchecked URL":          {someURL + "/${{ github.token }}\"\n", clean, "URL@" + someCommit, "replace URL with"},
	} {
		files := output.Files{actionFile: Sample(actionFile)}
		advice := fillSource(files, c.url, c.build)
		if got := sourceIn(t, files); got != c.want {
			t.Errorf("%s: the source is %q, want %q", name, got, c.want)
		}
		if (advice == "") != (c.advice == "") || !strings.Contains(advice, c.advice) {
			t.Errorf("%s: the advice is %q, want %q", name, advice, c.advice)
		}
	}
}

func TestSourceFlagGoesOverTheStamp(t *testing.T) {
	defer func(was string) { origin = was }(origin)
	origin = "https://git.example.com/stamped"
	for flag, want := range map[string]string{"": origin, someURL: someURL} {
		files := output.Files{actionFile: Sample(actionFile)}
		setSource(files, flag)
		if got := sourceIn(t, files); !strings.HasPrefix(got, want+"@") {
			t.Errorf("with the flag %q, the source is %q", flag, got)
		}
	}
}

func TestSourceLeavesAKeptActionAlone(t *testing.T) {
	files := output.Files{}
	if advice := setSource(files, someURL); advice != "" || len(files) != 0 {
		t.Errorf("the advice is %q, and the files are %v", advice, files.Paths())
	}
}

func TestCheckSource(t *testing.T) {
	for _, url := range []string{"", someURL, "https://git.example.com:8443/~me/b/", someURL + "@" + someCommit} {
		if err := CheckSource(url); err != nil {
			t.Errorf("%q: %v", url, err)
		}
	}
	for _, url := range []string{
		"https://me:secret@git.example.com/b", someURL + "?token=secret", "http://git.example.com/b", "git@git.example.com:acme/b", "../bowsprit",
		"https://git.example.com", someURL + "@main", someURL + "@a1a1a1a", someURL + "\n", someURL + `" # b`, someURL + "/${{github.token}}",
	} {
		if err := CheckSource(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", url, err)
		}
	}
}
