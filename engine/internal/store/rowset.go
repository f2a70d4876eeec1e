package store

import (
	"encoding/json"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// rowSet is a set of a segment's rows. The nil set is empty.
type rowSet struct {
	words []uint64
	count int
}

func (s *rowSet) has(row int) bool { return s != nil && s.words[row>>6]>>(row&63)&1 != 0 }

func (s *rowSet) add(row int) {
	s.words[row>>6] |= 1 << (row & 63)
	s.count++
}

func (s *rowSet) clone(rows int) *rowSet {
	if s == nil {
		return &rowSet{words: make([]uint64, (rows+63)/64)}
	}
	return &rowSet{slices.Clone(s.words), s.count}
}

// absent returns, in buffer, the rows in [from, to) that are not in the set, counting from from.
func (s *rowSet) absent(buffer vector.Selection, from, to int) vector.Selection {
	rows, n := mem.Resize(buffer, to-from), 0
	for i := range rows {
		rows[n] = uint16(i)
		n += int(^s.words[(from+i)>>6] >> ((from + i) & 63) & 1)
	}
	return rows[:n]
}

// deletions is some of a segment's rows, as the log holds them in whichever way is shorter: an array
// of pairs of a first row and a count, or the base 64 of a bit for each row.
type deletions struct {
	runs   []int
	bitmap []byte
}

func (d deletions) MarshalJSON() ([]byte, error) {
	if d.bitmap != nil {
		return json.Marshal(d.bitmap)
	}
	return json.Marshal(d.runs)
}

func (d *deletions) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &d.bitmap)
	}
	return json.Unmarshal(text, &d.runs)
}

// beyond returns the rows that s has and old lacks, if there are any.
func (s *rowSet) beyond(old *rowSet) (d deletions, ok bool) {
	if s == old {
		return d, false
	}
	words := slices.Clone(s.words)
	for i := 0; old != nil && i < len(words); i++ {
		words[i] &^= old.words[i]
	}
	for row := range rowsIn(words) {
		switch n := len(d.runs); {
		case n > 0 && d.runs[n-2]+d.runs[n-1] == row:
			d.runs[n-1]++
		case n > 2*len(words): // A run takes about as much text as a word does.
			return deletions{bitmap: mem.Cast[byte](words)}, true
		default:
			d.runs = append(d.runs, row, 1)
		}
	}
	return d, d.runs != nil
}

func rowsIn(words []uint64) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for i, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// with returns the set of a segment's rows with some more, or nil unless they are all new to it.
func (s *rowSet) with(d deletions, rows int) *rowSet {
	next := s.clone(rows)
	add := func(row int) bool {
		isNew := row < rows && !next.has(row)
		if isNew {
			next.add(row)
		}
		return isNew
	}
	if d.bitmap != nil && len(d.bitmap) != 8*len(next.words) {
		return nil
	}
	for row := range rowsIn(mem.Cast[uint64](d.bitmap)) {
		if !add(row) {
			return nil
		}
	}
	for run := range slices.Chunk(d.runs, 2) {
		if len(run) < 2 || run[0] < 0 {
			return nil
		}
		for row := range run[1] {
			if !add(run[0] + row) {
				return nil
			}
		}
	}
	return next
}
