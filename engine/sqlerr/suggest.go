package sqlerr

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest hints at the candidate nearest to a misspelt name, if one is near, and returns e.
func (e *Error) Suggest(name string, candidates []string) *Error {
	best, least := "", max(2, len(name)/3)+1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToUpper(name), strings.ToUpper(candidate))
		if distance == 2 && slices.Equal(letters(name), letters(candidate)) {
			distance = 1 // Swapping two letters is one slip.
		}
		if distance < least && distance < len(name) {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return e
	}
	return e.WithHint("Did you mean %s?", best)
}

func letters(name string) []rune { return slices.Sorted(slices.Values([]rune(strings.ToUpper(name)))) }
