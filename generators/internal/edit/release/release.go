// Package release cuts and retires the jobs of a release branch. It reads the annotations of the
// Kubernetes project's config-forker, so that imported jobs need no change.
package release

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Branch is the name of a release branch.
type Branch string

var (
	plainBranch   = regexp.MustCompile(`^[A-Za-z0-9]([\w./+-]*[A-Za-z0-9])?$`)
	numbered      = regexp.MustCompile(`^(\D*)(\d+(?:\.\d+)*)(.*)$`)
	notInName     = regexp.MustCompile(`[^a-z0-9]+`)
	endsInNumber  = regexp.MustCompile(`-\d+$`)
	notInFileName = regexp.MustCompile(`[^A-Za-z0-9.]+`)
)

// usualTrunks are the branches that releases are cut from, unless the user names one.
var usualTrunks = []string{"main", "master"}

// ParseBranch refuses a pattern, and a branch that is no release.
func ParseBranch(name string) (Branch, error) {
	isPlain := plainBranch.MatchString(name) && !strings.Contains(name, "..") && !strings.Contains(name, ".+")
	if !isPlain || slices.Contains(usualTrunks, name) {
		return "", fmt.Errorf("%q is not the name of a release branch, such as release-1.2", name)
	}
	return Branch(name), nil
}

// version is 1.2 for release-v1.2, and the whole name if that has no number.
func (b Branch) version() string {
	if parts := numbered.FindStringSubmatch(string(b)); parts != nil {
		return parts[2] + parts[3]
	}
	return string(b)
}

// dotless is the index of the spelling 12.
const dotless = 6

// spellings are the ways to write release-1.2 in a job's name. The first is for a repo that has no habit yet.
func (b Branch) spellings() []string {
	dashed := func(text string) string { return notInName.ReplaceAllString(strings.ToLower(text), "-") }
	version := b.version()
	return []string{
		dashed(version), dashed(string(b)), "v" + dashed(version),
		version, strings.ReplaceAll(string(b), "/", "-"), "v" + version, strings.ReplaceAll(version, ".", ""),
	}
}

// isSpelled reports whether text is the branch in any spelling, as a list for a loop would have it.
func (b Branch) isSpelled(text string) bool {
	asPattern := tree.NewMap("", tree.NewString("pattern", text))
	return nameIn(asPattern) == string(b) || slices.Contains(b.spellings(), strings.TrimPrefix(text, "-"))
}

func (b Branch) fileName() string { return notInFileName.ReplaceAllString(string(b), "-") + ".cue" }

// follows reports whether the names differ only in their numbers, and b has the higher.
func (b Branch) follows(other Branch) bool {
	mine, theirs := numbered.FindStringSubmatch(string(b)), numbered.FindStringSubmatch(string(other))
	if mine == nil || theirs == nil {
		return false
	}
	sameWords := mine[1] == theirs[1] && mine[3] == theirs[3]
	return sameWords && slices.Compare(b.numbers(), other.numbers()) > 0
}

// numbers takes a branch that has some.
func (b Branch) numbers() (all []int) {
	for part := range strings.SplitSeq(numbered.FindStringSubmatch(string(b))[2], ".") {
		n, _ := strconv.Atoi(part) // digits, and the largest int if there are too many
		all = append(all, n)
	}
	return all
}
