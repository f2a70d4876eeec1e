package sort

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A text's word is seven of its bytes, above how many are left: 8 stands for more than fit.
const (
	bytesPerWord = 7
	continues    = bytesPerWord + 1
)

func (k Key) flip() uint64 { return -uint64(mem.Bit(k.Descending)) }

// load gives the items of a task, none of which is NULL, their word.
func (s *Sorter) load(t task) {
	key := s.keys[t.key]
	if key.Values.Form == vector.Decimals {
		rankDecimals(s.ctx, s.items[t.from:t.to], key.Values, key.flip())
		return
	}
	for from, to := range parallel.Steps(s.ctx, t.from, t.to) {
		loadWords(s.items[from:to], key.Values, t.offset, key.flip())
	}
}

func loadWords(items []item, v *vector.Vector, offset int, flip uint64) {
	const sign = 1 << 63
	switch v.Form {
	case vector.Ints:
		for i := range items {
			items[i].word = uint64(v.Ints[items[i].row]) ^ sign ^ flip
		}
	case vector.Floats:
		for i := range items {
			items[i].word = uint64(compute.FloatKey(v.Floats[items[i].row])) ^ sign ^ flip
		}
	case vector.Texts:
		var buffer [256]vector.Span
		for part := range slices.Chunk(items, len(buffer)) {
			spans := buffer[:len(part)]
			for i := range part {
				spans[i] = v.Spans[part[i].row]
			}
			vector.Prefetch(v.Bytes[min(offset, len(v.Bytes)):], spans)
			for i, span := range spans {
				part[i].word = TextWord(v.Bytes, span, offset) ^ flip
			}
		}
	}
}

// TextWord returns a word that orders as a text does from an offset on, as far as it can tell.
func TextWord(bytes []byte, span vector.Span, offset int) uint64 {
	from, left := span.Offset()+offset, min(span.Len()-offset, continues)
	var word uint64
	if from+8 <= len(bytes) {
		word = binary.BigEndian.Uint64(bytes[from:])
	} else {
		var padded [8]byte
		copy(padded[:], bytes[from:])
		word = binary.BigEndian.Uint64(padded[:])
	}
	return word&^(^uint64(0)>>(8*uint(min(left, bytesPerWord))&63)) | uint64(left)
}

// next returns the task for items that tie on the word of t.
func (s *Sorter) next(t task, from, to int) task {
	if key := s.keys[t.key]; key.Values.Form == vector.Texts && byte(s.items[from].word^key.flip()) == continues {
		return task{from: from, to: to, key: t.key, offset: t.offset + bytesPerWord}
	}
	return task{from: from, to: to, key: t.key + 1}
}

// rankDecimals gives wide numbers their ranks as words, by comparing them.
func rankDecimals(ctx context.Context, items []item, v *vector.Vector, flip uint64) {
	order := func(a, b item) int { return v.Decimals[a.row].Cmp(v.Decimals[b.row]) }
	comparisons, interrupted := 0, false
	slices.SortFunc(items, func(a, b item) int {
		if comparisons++; comparisons%parallel.StepRows == 0 {
			interrupted = ctx.Err() != nil
		}
		if interrupted {
			return 0 // Equal items are soon sorted.
		}
		return cmp.Or(order(a, b), cmp.Compare(a.row, b.row))
	})
	var rank uint64
	for from, to := range parallel.Steps(ctx, 0, len(items)) {
		for i := from; i < to; i++ {
			if i > 0 && order(items[i-1], items[i]) != 0 {
				rank++
			}
			items[i].word = rank ^ flip
		}
	}
}

// Tie reports whether two rows are equal on every key.
func Tie(keys []Key, i, j int) bool { return Compare(keys, i, keys, j) == 0 }

// Compare orders row i of some keys, and row j of the same keys of other rows.
func Compare(a []Key, i int, b []Key, j int) int {
	for k, key := range a {
		order := vector.Compare(key.Values, i, b[k].Values, j)
		if order == 0 {
			continue
		}
		reversed := key.Descending
		if key.Values.IsNull(i) || b[k].Values.IsNull(j) {
			reversed = key.NullsFirst
		}
		return order * (1 - 2*mem.Bit(reversed))
	}
	return 0
}
