package csv

import (
	"math"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

// summedRecords returns the texts of those records of a piece that add up the rows above them:
// all of those, or the ones since the last such record.
func summedRecords(piece text.Piece, d dialect, width int) map[string]bool {
	summed := map[string]bool{}
	for _, point := range []byte{'.', ','} { // Which it is has not yet been settled.
		grand, group := make([]sum, width), make([]sum, width)
		for r := range records(piece, d) {
			fields := r.fields[:min(len(r.fields), width)]
			if labelOf(fields) != noLabel && (addUp(grand, fields, point, 1) || addUp(group, fields, point, 1)) ||
				mayBeBareTotal(fields) && addUp(grand, fields, point, width) {
				summed[r.text] = true
				clear(group)
				continue
			}
			for i, field := range fields {
				if value, _, ok := roughNumber(field, point); ok {
					grand[i].add(value)
					group[i].add(value)
				}
			}
		}
	}
	return summed
}

// mayBeBareTotal reports whether a record could be a total that has no label.
func mayBeBareTotal(fields []string) bool { return firstFilled(fields) > 0 && areNumbers(fields) }

type sum struct {
	total float64
	terms int
}

func (s *sum) add(value float64) { s.total, s.terms = s.total+value, s.terms+1 }

// addUp reports whether enough of a record's numbers, or else all of them, equal their columns'
// sums. A spreadsheet adds before it rounds, so the last digit may differ.
func addUp(sums []sum, fields []string, point byte, enough int) bool {
	const mostError = 1e-3
	numbers, equal, proofs := 0, 0, 0
	for i, field := range fields {
		value, unit, ok := roughNumber(field, point)
		if !ok || value == 0 {
			continue
		}
		numbers++
		slack := min(unit*float64(sums[i].terms)/2, mostError*math.Abs(value)) + 1e-12*math.Abs(value)
		if math.Abs(sums[i].total-value) <= slack {
			equal, proofs = equal+1, proofs+mem.Bit(sums[i].terms > 1)
		}
	}
	// One term proves little, since a row may just repeat a value of the one above.
	return proofs > 0 && proofs >= min(enough, numbers) || enough == 1 && equal > 0 && equal == numbers
}

// roughNumber reads a number however it is dressed, and gives the worth of its last digit.
func roughNumber(field string, point byte) (value, unit float64, ok bool) {
	if !startsWithNumber(field) {
		return 0, 0, false
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == rune(point):
			return '.'
		case '0' <= r && r <= '9':
			return r
		}
		return -1
	}, field)
	value, err := strconv.ParseFloat(plain, 64)
	if strings.ContainsAny(field, "-−(") {
		value = -value
	}
	_, decimals, _ := strings.Cut(plain, ".")
	return value, math.Pow10(-len(decimals)), err == nil
}
