package sort

import (
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

// cursor is a position in the string of bits.
type cursor struct{ field, bit int }

// stage is as much of the string, from some cursor on, as fits in a word above a place.
type stage struct {
	parts []part
	// keyAt is the key that each bit belongs to, from the highest on. Past the end, it is the number of keys.
	keyAt [65]uint16
	next  cursor

	// If the stage ends within a text, a last bit tells the texts that go on. For those, the next is more.
	goesOn, reversed uint64
	more             cursor
}

// part is some bits of one field.
type part struct {
	*field
	from, count int
}

// plan makes st the stage that starts at a cursor.
func (s *sorter) plan(st *stage, at cursor) {
	*st = stage{parts: st.parts[:0]}
	used, room := 0, 64-s.rows.PlaceBits
	for ; at.field < len(s.fields); at = (cursor{field: at.field + 1}) {
		f := &s.fields[at.field]
		count := min(f.bits-at.bit, room-used)
		isCut := count < f.bits-at.bit
		if isCut && f.kind == textField {
			count = max(0, count-1) &^ 7
		}
		if count == 0 {
			break
		}
		st.parts = append(st.parts, part{f, at.bit, count})
		for range count + mem.Bit(isCut && f.kind == textField) {
			st.keyAt[used], used = uint16(f.key), used+1
		}
		if isCut && f.kind != textField {
			at.bit += count
			break
		}
		if isCut {
			st.goesOn, st.reversed, st.more = 1<<(64-used), -uint64(mem.Bit(f.reverse)), cursor{at.field, at.bit + count}
		}
		if isCut || f.kind == textField && at.bit > 0 { // However long they were, texts that end resume together.
			at = cursor{field: at.field + 1}
			break
		}
	}
	for st.next = at; used < len(st.keyAt); used++ {
		st.keyAt[used] = uint16(s.keys)
	}
}

// load puts the stage's bits above the places in some items.
func (st *stage) load(items []pile.Place, r *reader, placeBits int) {
	for i := range items {
		items[i] &= 1<<(placeBits&63) - 1
	}
	r.gathered = nil
	used := uint(0)
	for _, p := range st.parts {
		keep, flip := ^(^uint64(0) >> p.count), -uint64(mem.Bit(p.reverse))
		for i, word := range r.read(p.field, p.from, items)[:len(items)] {
			items[i] |= (word ^ flip) & keep >> (used & 63)
		}
		used += uint(p.count)
	}
	if st.goesOn != 0 {
		end, bit, flip := int64(st.parts[len(st.parts)-1].skipped+st.more.bit/8), st.goesOn, st.reversed
		for i, length := range r.lengths[:len(items)] {
			items[i] |= (-uint64(mem.Bit(length > end)) ^ flip) & bit
		}
	}
}

// continues reports whether items that tie with this one are within a text that goes on.
func (st *stage) continues(item uint64) bool { return (item^st.reversed)&st.goesOn != 0 }
