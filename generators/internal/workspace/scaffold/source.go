package scaffold

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strconv"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
)

// actionFile builds Bowsprit for a workspace's workflows.
const actionFile = ".github/actions/bowsprit/action.yml"

// origin is where this program's commit can be fetched. packaging/release.mk sets it.
var origin string

// sourcePattern has no room for credentials, or for what YAML or Actions would read as more than text.
var sourcePattern = regexp.MustCompile(`^(https://[\w.-]+(?::\d+)?(?:/[\w.~%+-]+)+/?)(?:@([0-9a-f]{40}))?$`)

// CheckSource accepts "", a URL from which workflows can fetch Bowsprit, or URL@COMMIT.
func CheckSource(url string) error {
	if url == "" || sourcePattern.MatchString(url) {
		return nil
	}
	// Not quoted, since it may hold a password.
	return errors.New("the source must be an https URL without credentials, such as https://github.com/example/bowsprit; @ and all 40 digits of a commit may follow")
}

// setSource has the workflows build this program's commit from url, or else from its origin.
// If they cannot run yet, it returns a sentence that says what to set.
func setSource(files output.Files, url string) (advice string) {
	var settings []debug.BuildSetting
	if build, ok := debug.ReadBuildInfo(); ok {
		settings = build.Settings
	}
	return fillSource(files, cmp.Or(url, origin), settings)
}

func fillSource(files output.Files, source string, settings []debug.BuildSetting) (advice string) {
	action, ok := files[actionFile]
	if !ok {
		return "" // The folder has its own, which init keeps.
	}
	var url, commit string
	if parts := sourcePattern.FindStringSubmatch(source); parts != nil {
		url, commit = parts[1], parts[2]
	}
	build := map[string]string{}
	for _, setting := range settings {
		build[setting.Key] = setting.Value
	}
	// Without the changes, the commit might refuse what this program generates.
	modified := build["vcs.modified"] == "true"
	if !modified {
		commit = cmp.Or(commit, build["vcs.revision"])
	}
	source = strconv.Quote(cmp.Or(url, "URL") + "@" + cmp.Or(commit, "COMMIT"))
	files[actionFile] = bytes.Replace(action, []byte(`"URL@COMMIT"`), []byte(source), 1)

	var missing string
	switch {
	case url != "" && commit != "":
		return ""
	case commit != "":
		missing = "URL with an https URL of Bowsprit's source that has this program's commit and needs no credentials"
	case url != "":
		missing = "COMMIT with the 40 digits of a pushed commit of Bowsprit"
	default:
		missing = "URL@COMMIT with a public https URL of Bowsprit's source and the 40 digits of a commit there"
	}
	if commit == "" && modified {
		missing += " (this program has changes that are in no commit)"
	}
	return fmt.Sprintf("Before the workflows can run, set `source` in %s: replace %s.", actionFile, missing)
}
