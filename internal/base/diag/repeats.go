package diag

import (
	"fmt"
	"regexp"
	"strings"
)

// A mistake that is made in more than mostRepeats places is shown in examplesShown of them.
const (
	mostRepeats   = 5
	examplesShown = 2
)

var listIndex = regexp.MustCompile(`\[\d+\]`)

type mistake struct {
	severity             Severity
	rule, field, message string
}

// mistake leaves out the way to the field, which may hold the name of a repo.
func (f Finding) mistake() mistake {
	field := listIndex.ReplaceAllString(f.Field[strings.LastIndexByte(f.Field, '.')+1:], "")
	return mistake{f.Severity, f.Rule, field, f.Message}
}

func (l List) Error() string {
	sorted := l.Sorted()
	places, shown := map[mistake]int{}, map[mistake]int{}
	for _, f := range sorted {
		places[f.mistake()]++
	}
	var lines []string
	for _, f := range sorted {
		m := f.mistake()
		shown[m]++
		switch {
		case places[m] <= mostRepeats, shown[m] < examplesShown:
			lines = append(lines, f.String())
		case shown[m] == examplesShown:
			lines = append(lines, fmt.Sprintf("%s (the same in %d more places)", f, places[m]-examplesShown))
		}
	}
	return strings.Join(lines, "\n")
}
