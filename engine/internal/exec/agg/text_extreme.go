package agg

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// maxRanked is the largest dictionary that is worth sorting.
const maxRanked = 512

// textExtreme is MIN or MAX of text. Nearly every row is turned away by comparing one word:
// its first bytes or, if it is coded, its entry's rank.
type textExtreme struct {
	arg              *argument
	greatest, byRank bool

	words []uint64 // The start of each group's best, flipped for MIN; 0 until it has one.
	spans []vector.Span
	room  []uint32 // How long a text fits at the span's offset.
	bytes []byte

	dict    *vector.Vector
	ranks   []uint64 // By entry, better ones higher, and above those of any earlier dictionary; 0 for NULL.
	ranked  uint64   // The highest rank so far.
	stamps  []uint64 // The highest rank that each group has met.
	entries []uint32
}

func (e *textExtreme) size() int64 {
	return mem.SizeOf(e.words) + mem.SizeOf(e.spans) + mem.SizeOf(e.room) + mem.SizeOf(e.bytes) + mem.SizeOf(e.stamps)
}

func (e *textExtreme) grow(groups int) {
	e.words, e.spans, e.room = mem.ZeroExtend(e.words, groups), mem.ZeroExtend(e.spans, groups), mem.ZeroExtend(e.room, groups)
}

func (e *textExtreme) update(ids []uint32, rows int) {
	ids = orFirstGroup(ids, rows)
	v := e.arg.Vector
	if !e.byRank || v.Form != vector.Coded || v.Dict.Len() > maxRanked {
		v = e.arg.flat()
		e.offer(ids, v.Spans, v.Bytes, v.Nulls)
		return
	}
	if v.Dict != e.dict {
		e.rank(v.Dict)
	}
	e.stamps = mem.ZeroExtend(e.stamps, len(e.words))
	ranks, stamps := e.ranks, e.stamps
	for i, code := range v.Codes[:len(ids)] {
		if rank := ranks[code]; rank > stamps[ids[i]] {
			stamps[ids[i]] = rank
			e.offer(ids[i:i+1], v.Dict.Spans[code:], v.Dict.Bytes, nil)
		}
	}
}

func (e *textExtreme) rank(dict *vector.Vector) {
	e.dict, e.entries = dict, e.entries[:0]
	for entry := range dict.Len() {
		if !dict.IsNull(entry) {
			e.entries = append(e.entries, uint32(entry))
		}
	}
	slices.SortFunc(e.entries, func(a, b uint32) int { return bytes.Compare(dict.Text(int(a)), dict.Text(int(b))) })
	if !e.greatest {
		slices.Reverse(e.entries)
	}
	e.ranks = mem.ZeroExtend(e.ranks[:0], dict.Len())
	for _, entry := range e.entries {
		e.ranked++
		e.ranks[entry] = e.ranked
	}
}

func (e *textExtreme) offer(ids []uint32, spans []vector.Span, data []byte, nulls []bool) {
	words, flip := e.words, -uint64(mem.Bit(!e.greatest))
	for i, id := range ids {
		span := spans[i]
		word := firstWord(data, span) ^ flip
		if word < words[id] || span.Len() == 0 || len(nulls) > 0 && nulls[i] {
			continue
		}
		if text := span.Of(data); word > words[id] || e.spans[id].Len() == 0 ||
			bytes.Compare(text, e.spans[id].Of(e.bytes)) == 2*mem.Bit(e.greatest)-1 {
			words[id] = word
			e.keep(id, text)
		}
	}
}

// firstWord returns a text's first eight bytes, as a number that orders as they do.
func firstWord(data []byte, span vector.Span) uint64 {
	return bits.ReverseBytes64(compute.TextWord(data, span.Offset(), min(span.Len(), 8)))
}

// keep stores a group's new best. Outgrown room is left behind, and so grows geometrically.
func (e *textExtreme) keep(id uint32, text []byte) {
	offset := e.spans[id].Offset()
	if len(text) > int(e.room[id]) {
		offset, e.room[id] = len(e.bytes), uint32(len(text)+len(text)/4)
		e.bytes = mem.Extend(e.bytes, int(e.room[id]))
	}
	e.spans[id] = vector.NewSpan(offset, copy(e.bytes[offset:], text))
}

func (e *textExtreme) merge(ids []uint32, other state, first int) {
	o := other.(*textExtreme)
	e.offer(ids, o.spans[first:], o.bytes, nil)
}

func (e *textExtreme) read(ids []uint32, into *Measured) {
	vector.Pick(into.Values.MakeSpans(len(ids), e.bytes), e.spans, ids)
	into.Values.MarkEmptyNull()
}
