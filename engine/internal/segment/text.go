package segment

import (
	"bytes"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	trialEntries = 1024 // Values are matched with earlier ones until there are this many,
	leastRepeats = 4    // and after that for as long as each has this many rows on average.
	// A dictionary with more entries than this for each row of a batch is not worth mapping.
	entriesPerRow = 64
)

// textBuilder gathers text as codes into entries. While values repeat it finds each one's entry
// by hashing; once they prove not to, it stops looking, and each gets an entry of its own.
type textBuilder struct {
	entries  vector.Vector
	codes    []uint32
	expected int

	distinct bool     // Looking for repeats has been given up.
	slots    []uint32 // Open addressing; an entry's code plus 1.
	slotted  int      // How many of the entries are in slots.

	dict    *vector.Vector // The last dictionary seen.
	adopted bool           // Its codes are ours.
	mapped  []uint32       // Otherwise, our code plus 1 for each of its entries that has been used.
	scratch vector.Vector
}

func (b *textBuilder) start(expected int) {
	b.entries.Reset(vector.Texts)
	b.codes, b.slots, b.slotted = b.codes[:0], b.slots[:0], 0
	b.expected, b.distinct, b.dict = expected, false, nil
}

func (b *textBuilder) size() int64 {
	return b.entries.Size() + mem.SizeOf(b.codes) + mem.SizeOf(b.slots) + mem.SizeOf(b.mapped)
}

func (b *textBuilder) append(v *vector.Vector) {
	start := len(b.codes)
	b.distinct = b.distinct || b.entries.Len() > max(trialEntries, start/leastRepeats)
	b.codes = mem.Extend(b.codes, v.Len())
	codes := b.codes[start:]
	if v.Form == vector.Coded && v.Dict != b.dict {
		b.meet(v.Dict, len(codes))
	}
	switch {
	case v.Form != vector.Coded || v.Dict != b.dict:
		b.appendFlat(codes, v.Flat(&b.scratch))
	case b.adopted:
		copy(codes, v.Codes)
	default:
		for i, code := range v.Codes {
			if b.mapped[code] == 0 {
				b.mapped[code] = b.entryFor(v.Dict, int(code)) + 1
			}
			codes[i] = b.mapped[code] - 1
		}
	}
}

// meet decides how to take the rows of a new dictionary.
func (b *textBuilder) meet(dict *vector.Vector, rows int) {
	switch {
	case b.entries.Len() == 0 && dict.Len() <= b.expected+1:
		b.entries.Append(dict)
		b.dict, b.adopted = dict, true
	case dict.Len() <= rows*entriesPerRow:
		b.mapped = mem.ZeroExtend(b.mapped[:0], dict.Len())
		b.dict, b.adopted = dict, false
	}
}

func (b *textBuilder) appendFlat(codes []uint32, v *vector.Vector) {
	if !b.distinct {
		for i := range codes {
			codes[i] = b.entryFor(v, i)
		}
		return
	}
	first := uint32(b.entries.Len())
	for i := range codes {
		codes[i] = first + uint32(i)
	}
	b.entries.Append(v)
}

// entryFor returns the code for row i of the flat v, adding an entry if it must.
func (b *textBuilder) entryFor(v *vector.Vector, i int) uint32 {
	text, next := textAt(v, i), uint32(b.entries.Len())
	if !b.distinct {
		b.fillSlots()
		slot := b.slotOf(text)
		if *slot != 0 {
			return *slot - 1
		}
		*slot = next + 1
		b.slotted++
	}
	b.entries.AppendText(text)
	return next
}

// fillSlots puts every entry in the slots, and leaves room for one more.
func (b *textBuilder) fillSlots() {
	if 2*b.entries.Len() >= len(b.slots) {
		size := 64
		for size < 4*b.entries.Len() {
			size *= 2
		}
		b.slots, b.slotted = mem.ZeroExtend(b.slots[:0], size), 0
	}
	for ; b.slotted < b.entries.Len(); b.slotted++ {
		*b.slotOf(textAt(&b.entries, b.slotted)) = uint32(b.slotted) + 1
	}
}

func (b *textBuilder) slotOf(text []byte) *uint32 {
	for at := xxh3.Hash(text); ; at++ {
		slot := &b.slots[at&uint64(len(b.slots)-1)]
		if *slot == 0 || bytes.Equal(textAt(&b.entries, int(*slot-1)), text) {
			return slot
		}
	}
}

// textAt gives NULL as empty text, which no value is.
func textAt(v *vector.Vector, i int) []byte {
	if v.HasNulls() && v.Nulls[i] {
		return nil
	}
	return v.Text(i)
}

func (b *Builder) finishTexts(c *Column) {
	entries, codes := &b.texts.entries, b.texts.codes
	count := entries.Len()
	c.values.Form, b.texts.dict = vector.Texts, nil
	if count != 1 && count > c.rows/2 || c.rows == 0 {
		c.values.Spans = room(b, &b.spans, c.rows)
		vector.Pick(c.values.Spans, entries.Spans, codes)
		if entries.HasNulls() {
			vector.Pick(c.values.NullFlags(), entries.Nulls, codes)
		}
		c.values.Bytes = take(b, &entries.Bytes)
		return
	}
	c.values.Spans, c.values.Bytes, c.values.Nulls = take(b, &entries.Spans), take(b, &entries.Bytes), b.takeNulls(entries)
	switch {
	case count == 1:
		c.encoding = coded
	case count <= math.MaxUint8+1:
		simd.NarrowCodes(b.pack(c, coded, 1, 0), codes)
	case count <= math.MaxUint16+1:
		simd.NarrowCodes(mem.Cast[uint16](b.pack(c, coded, 2, 0)), codes)
	default:
		copy(mem.Cast[uint32](b.pack(c, coded, 4, 0)), codes)
	}
}
