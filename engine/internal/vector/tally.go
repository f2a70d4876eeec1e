package vector

import "github.com/lakebook/lakebook/engine/internal/mem"

// Tally is the working memory of CountCodes. The zero Tally is ready for use.
type Tally struct {
	counts []int
	used   []uint32
	values Vector
}

// CountCodes returns the entries of dict that the codes use, and how often each is used. They are
// valid until the tally is used again.
func CountCodes[T uint8 | uint16 | uint32](t *Tally, dict *Vector, codes []T) (*Vector, []int) {
	counts := mem.ZeroExtend(t.counts[:0], dict.Len())
	for _, code := range codes {
		counts[code]++
	}
	t.counts, t.used = counts, t.used[:0]
	for code, count := range counts {
		if count > 0 {
			counts[len(t.used)] = count
			t.used = append(t.used, uint32(code))
		}
	}
	Gather(&t.values, dict, t.used)
	return &t.values, counts[:len(t.used)]
}
