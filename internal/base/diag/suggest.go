package diag

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostChoicesListed = 10
	longestCompared   = 256
)

var separators = strings.NewReplacer("_", "", "-", "")

// Nearest returns the choice most like name, and whether it is near enough to be a slip of the hand.
func Nearest(name string, choices []string) (nearest string, likely bool) {
	fold := func(s string) string { return separators.Replace(strings.ToLower(s[:min(len(s), longestCompared)])) }
	name = fold(name)
	// Edits are weighed against length, or every odd name would be nearest to some short one.
	fewest, leastShare := 0, math.Inf(1)
	for _, choice := range slices.Sorted(slices.Values(choices)) {
		edits := levenshtein.ComputeDistance(name, fold(choice))
		if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(fold(choice))))) {
			edits = 1 // Letters that have changed places are one slip.
		}
		if share := float64(edits) / float64(1+max(len(name), len(fold(choice)))); share < leastShare {
			nearest, fewest, leastShare = choice, edits, share
		}
	}
	return nearest, len(choices) > 0 && fewest <= max(1, (len(name)+1)/3)
}

// Suggest advises on a name that is not among the choices: a near miss if there is one, else the
// choices if they are few, else the fallback.
func Suggest(name string, choices []string, fallback string) string {
	if nearest, likely := Nearest(name, choices); likely {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(choices) == 0 || len(choices) > mostChoicesListed {
		return fallback
	}
	return "the choices are " + strings.Join(slices.Sorted(slices.Values(choices)), ", ")
}
