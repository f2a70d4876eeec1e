package hashtab

import (
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// linker finds the repeated keys of one partition after another.
type linker struct {
	*merger
	slots   []uint64
	pairs   []storedKey // A repeat, then the key that it repeats, and so on.
	touched uint64
}

type storedKey struct {
	columns       []*vector.Vector
	row, position int
}

// link notes each key's first occurrence. Unless it is careful it trusts the tags and checks
// afterwards, so that the cache misses overlap; it then reports whether they told the truth.
func (l *linker) link(entries []uint64, careful bool) bool {
	l.slots, l.pairs = mem.ZeroExtend(l.slots[:0], 2<<bits.Len(uint(len(entries)))), l.pairs[:0]
	slots, mask := l.slots, uint64(len(l.slots)-1)
	for _, entry := range entries {
		tag := entry >> 32
		at := seek(slots, tag&mask, tag)
		for careful && slots[at] != 0 && !l.locate(entry).equals(l.locate(slots[at])) {
			at = seek(slots, (at+1)&mask, tag)
		}
		if slots[at] == 0 {
			slots[at] = entry
		} else {
			l.pairs = append(l.pairs, l.locate(entry), l.locate(slots[at]))
		}
	}
	if !careful && !l.pairsAreEqual() {
		return false
	}
	for i := 0; i < len(l.pairs); i += 2 {
		l.earlier[l.pairs[i].position] = uint32(l.pairs[i+1].position + 1)
	}
	return true
}

func (l *linker) locate(entry uint64) storedKey {
	position, at := int(uint32(entry))-1, 0
	for n := len(l.runs); n > 1; n -= n / 2 {
		at += n / 2 & -mem.Bit(l.runs[at+n/2].position <= position)
	}
	run := &l.runs[at]
	return storedKey{run.Table.Keys.Columns, run.From + position - run.position, position}
}

func (k storedKey) equals(other storedKey) bool {
	return sameKey(k.columns, k.row, other.columns, other.row)
}

func (l *linker) pairsAreEqual() bool {
	var spans [256]vector.Span
	for keys := range slices.Chunk(l.pairs, len(spans)) {
		for c := range keys[0].columns {
			l.touched += warmKeys(keys, c, spans[:len(keys)])
		}
		for i := 0; i < len(keys); i += 2 {
			if !keys[i].equals(keys[i+1]) {
				return false
			}
		}
	}
	return true
}

// warmKeys loads one column of some keys, in loops whose loads do not wait for each other.
func warmKeys(keys []storedKey, column int, spans []vector.Span) (sum uint64) {
	for i := range keys {
		switch v := keys[i].columns[column]; v.Form {
		case vector.Ints:
			sum += uint64(v.Ints[keys[i].row])
		case vector.Texts:
			spans[i] = v.Spans[keys[i].row]
		}
	}
	for i := range keys {
		if v := keys[i].columns[column]; v.Form == vector.Texts && spans[i].Len() > 0 {
			sum += uint64(v.Bytes[spans[i].Offset()])
		}
	}
	return sum
}
