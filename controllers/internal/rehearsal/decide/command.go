// Package decide has the rehearsal plugin's decisions. It reads and writes nothing.
package decide

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Verb is what a command asks for.
type Verb string

// The verbs.
const (
	Start Verb = ""
	Abort Verb = "abort"
	Skip  Verb = "skip"
)

// Command is a comment's /rehearse.
type Command struct {
	Verb Verb
	// Jobs are empty for the covering set.
	Jobs []string
	// Against is a pull request of the jobs' own repo, or nil.
	Against *Pull
}

// Pull names a pull request.
type Pull struct {
	Org, Repo string
	Number    int
}

func (p Pull) String() string { return fmt.Sprintf("%s/%s#%d", p.Org, p.Repo, p.Number) }

var (
	commandLine = regexp.MustCompile(`(?mi)^/rehearse([ \t].*)?\r?$`)
	pullName    = regexp.MustCompile(`^(\w[\w-]{0,38})/(\.?\w[\w.-]{0,99})#([1-9]\d{0,8})$`)
	jobName     = regexp.MustCompile(`^[\w.-]{1,160}$`)
)

// HasCommand reports whether a line of the comment starts with /rehearse.
func HasCommand(comment string) bool { return commandLine.MatchString(comment) }

// Parse reads the first command of a comment that has one.
func Parse(comment string) (c Command, _ error) {
	words := strings.Fields(commandLine.FindStringSubmatch(comment)[1])
	if len(words) > mostRuns {
		return c, fmt.Errorf("a command has at most %d words", mostRuns)
	}
	for _, word := range words {
		pull, verb := pullName.FindStringSubmatch(word), Verb(strings.ToLower(word))
		switch {
		case verb == Abort || verb == Skip:
			if len(words) > 1 {
				return c, fmt.Errorf("%s takes no other word", verb)
			}
			c.Verb = verb
		case pull != nil && c.Against != nil:
			return c, errors.New("name one pull request at most")
		case pull != nil:
			number, _ := strconv.Atoi(pull[3]) // It is all digits.
			c.Against = &Pull{pull[1], pull[2], number}
		case !jobName.MatchString(word):
			return c, fmt.Errorf("%.60q is neither a job's name nor a pull request such as org/repo#12", word)
		case !slices.Contains(c.Jobs, word):
			c.Jobs = append(c.Jobs, word)
		}
	}
	return c, nil
}
