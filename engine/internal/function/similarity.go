package function

import (
	"math"

	"github.com/agnivade/levenshtein"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// maxCompared bounds the work of one comparison, which grows with the product of the two lengths.
const maxCompared = 4000

func similarityFunctions() []Declaration {
	whole := func(measure func(a, b string) float64) []form {
		return []form{takes(varchar, varchar).gives(number, similarity(vector.Ints, measure))}
	}
	return []Declaration{
		{Name: "UTL_MATCH.EDIT_DISTANCE", Params: "a, b", forms: whole(editDistance), Example: "UTL_MATCH.EDIT_DISTANCE('Malmo', 'Malmö C')",
			Summary: "How many characters must be inserted, deleted or changed to make one text the other. Each may have 4,000 bytes."},
		{Name: "UTL_MATCH.EDIT_DISTANCE_SIMILARITY", Params: "a, b", forms: whole(editSimilarity), Example: "UTL_MATCH.EDIT_DISTANCE_SIMILARITY('Malmo', 'Malmö C')",
			Summary: "The same as a score, from 0 for nothing in common to 100 for equal texts."},
		{Name: "UTL_MATCH.JARO_WINKLER", Params: "a, b", forms: []form{takes(varchar, varchar).gives(double, similarity(vector.Floats, jaroWinkler))},
			Summary: "A score from 0 to 1 that forgives swapped characters and favours a common start, for matching names.", Example: "ROUND(UTL_MATCH.JARO_WINKLER('Malmo', 'Malmö C'), 3)"},
		{Name: "UTL_MATCH.JARO_WINKLER_SIMILARITY", Params: "a, b", forms: whole(func(a, b string) float64 { return percent(jaroWinkler(a, b)) }),
			Summary: "The same, from 0 to 100.", Example: "UTL_MATCH.JARO_WINKLER_SIMILARITY('Malmo', 'Malmö C')"},
	}
}

func similarity(result vector.Form, measure func(a, b string) float64) maker {
	return pure(func(args columns, rows int, out *vector.Vector) error {
		return eachRow(args, rows, out, result, func(i int) error {
			a, b := args[0].Text(i), args[1].Text(i)
			if longer := max(len(a), len(b)); longer > maxCompared {
				return sqlerr.New(sqlerr.ArgumentOutOfRange, "UTL_MATCH compares texts of up to %d bytes, and one has %d", maxCompared, longer).
					WithHint("Compare their starts, with SUBSTRB.")
			}
			if score := measure(string(a), string(b)); result == vector.Floats {
				out.AppendFloat(score)
			} else {
				out.AppendInt(int64(score), 0)
			}
			return nil
		})
	})
}

func editDistance(a, b string) float64 { return float64(levenshtein.ComputeDistance(a, b)) }

func editSimilarity(a, b string) float64 {
	return math.Round(100 - 100*editDistance(a, b)/float64(max(len([]rune(a)), len([]rune(b)))))
}

// percent rounds down, but not for the error of a float that stands for a whole percentage.
func percent(share float64) float64 { return math.Floor(share*100 + 1e-9) }

func jaroWinkler(first, second string) float64 {
	a, b := []rune(first), []rune(second)
	reach, taken := max(max(len(a), len(b))/2-1, 0), make([]bool, len(b))
	var common []rune // The characters of a that b has within reach of the same place.
	for i, r := range a {
		for j := max(i-reach, 0); j <= min(i+reach, len(b)-1); j++ {
			if b[j] == r && !taken[j] {
				taken[j], common = true, append(common, r)
				break
			}
		}
	}
	if len(common) == 0 {
		return 0
	}
	misplaced, next := 0, 0
	for j, r := range b {
		if taken[j] {
			if next++; r != common[next-1] {
				misplaced++
			}
		}
	}
	m := float64(len(common))
	jaro := (m/float64(len(a)) + m/float64(len(b)) + (m-float64(misplaced/2))/m) / 3
	const longestPrefix, prefixWeight = 4, 0.1
	prefix := 0
	for prefix < min(longestPrefix, len(a), len(b)) && a[prefix] == b[prefix] {
		prefix++
	}
	return jaro + float64(prefix)*prefixWeight*(1-jaro)
}
