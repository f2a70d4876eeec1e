package csv

import (
	"math/bits"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// index marks, with a bit for each byte of a block, the separators that are outside quotes.
//
// A quote opens a field only at its start; anywhere else, as in 5" nail, it is plain text.
type index struct {
	fields   []uint64 // Where a delimiter or a terminator starts.
	records  []uint64 // Where a terminator starts.
	unclosed bool     // The text ends within quotes.
	orderly  bool     // Every closing quote is known to end its field.
}

func (x *index) build(data []byte, d *dialect) {
	words := len(data)/64 + 1 // With room to mark the end of a last record that has no terminator.
	x.fields, x.records = mem.Resize(x.fields, words), mem.Resize(x.records, words)
	x.fields[words-1], x.records[words-1] = 0, 0
	if !d.noFastPaths && len(d.delimiter) == 1 && len(d.terminator) == 1 && len(d.quote) <= 1 && d.endQuote == d.quote && d.escape == "" {
		x.buildByWords(data, d)
	} else {
		x.buildByBytes(data, d)
	}
}

// buildByWords takes 64 bytes at a step.
func (x *index) buildByWords(data []byte, d *dialect) {
	wanted, quoting := [4]byte{d.delimiter[0], d.terminator[0], 0, '\r'}, uint64(0)
	if d.quote != "" {
		wanted[2], quoting = d.quote[0], ^uint64(0)
	}
	var matches [256]simd.Matches
	var inQuotes, disorder uint64
	// What the last byte of the word before was: a closing quote, a carriage return after
	// one, and something that an opening quote may follow.
	var closed, returned, mayOpen uint64 = 0, 0, 1
	for base := 0; base < len(data); base += 64 * len(matches) {
		for i, m := range simd.Match(matches[:], data[base:min(base+64*len(matches), len(data))], wanted) {
			separators, quotes, quoted := m[0]|m[1], m[2]&quoting, inQuotes
			for quotes != 0 {
				quoted = simd.PrefixXor(quotes) ^ inQuotes
				stray := quotes & quoted &^ ((separators|quotes)<<1 | mayOpen)
				for stray != 0 && d.trimLeft && d.blanksSinceSeparator(data[:base+64*i+bits.TrailingZeros64(stray)]) {
					stray &= stray - 1
				}
				if stray == 0 {
					break
				}
				quotes, quoted = quotes&^(stray&-stray), inQuotes // Dropping the first changes what the rest are.
			}
			closing := quotes &^ quoted
			afterClosing := closing<<1 | closed
			returns := afterClosing & m[3]
			disorder |= afterClosing&^(separators|quotes|returns) | (returns&^separators<<1|returned)&^m[1]
			closed, returned = closing>>63, returns&^separators>>63
			inQuotes, mayOpen = uint64(int64(quoted)>>63), (separators|quotes)>>63
			x.fields[base/64+i], x.records[base/64+i] = separators&^quoted, m[1]&^quoted
		}
	}
	x.unclosed, x.orderly = inQuotes != 0, disorder == 0
}

// blanksSinceSeparator reports whether the text ends in a field that so far is only blanks.
func (d *dialect) blanksSinceSeparator(before []byte) bool {
	end := len(before)
	for end > 0 && d.isBlank(before[end-1]) {
		end--
	}
	return end == 0 || before[end-1] == d.delimiter[0] || before[end-1] == d.terminator[0]
}

// buildByBytes serves every dialect, and is the plain twin of buildByWords.
func (x *index) buildByBytes(data []byte, d *dialect) {
	clear(x.fields)
	clear(x.records)
	text := mem.String(data)
	at := func(i int, mark string) bool {
		return mark != "" && text[i] == mark[0] && strings.HasPrefix(text[i:], mark)
	}
	quoted, atStart := false, true
	for i, step := 0, 0; i < len(text); i += step {
		wasAtStart := atStart
		step, atStart = 1, false
		switch {
		case at(i, d.escape):
			step = 2
		case quoted && at(i, d.endQuote):
			if step = len(d.endQuote); strings.HasPrefix(text[i+step:], d.endQuote) {
				step *= 2
			} else {
				quoted = false
			}
		case quoted:
		case at(i, d.terminator):
			x.mark(i, true)
			step, atStart = len(d.terminator), true
		case at(i, d.delimiter):
			x.mark(i, false)
			step, atStart = len(d.delimiter), true
		case wasAtStart && at(i, d.quote):
			step, quoted = len(d.quote), true
		default:
			atStart = wasAtStart && d.trimLeft && d.isBlank(text[i])
		}
	}
	x.unclosed, x.orderly = quoted, d.quote == ""
}

func (x *index) mark(position int, endsRecord bool) {
	x.fields[position/64] |= 1 << (position % 64)
	x.records[position/64] |= uint64(mem.Bit(endsRecord)) << (position % 64)
}

// nextRecordEnd returns where the first terminator at or after a position starts, or -1.
func (x *index) nextRecordEnd(from int) int {
	for w, mask := from/64, ^uint64(0)<<(from%64); w < len(x.records); w, mask = w+1, ^uint64(0) {
		if word := x.records[w] & mask; word != 0 {
			return 64*w + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// fieldEnds fills ends with where the fields in [from, to) end, as many as fit, and returns how many there are.
func (x *index) fieldEnds(ends []int32, from, to int) int {
	n, last := 0, to/64
	for w, mask := from/64, ^uint64(0)<<(from%64); w <= last; w, mask = w+1, ^uint64(0) {
		word := x.fields[w] & mask
		if w == last {
			word &= 1<<(to%64) - 1
		}
		for ; word != 0 && n < len(ends); word &= word - 1 {
			ends[n] = int32(64*w + bits.TrailingZeros64(word))
			n++
		}
		n += bits.OnesCount64(word)
	}
	if n < len(ends) {
		ends[n] = int32(to)
	}
	return n + 1
}
