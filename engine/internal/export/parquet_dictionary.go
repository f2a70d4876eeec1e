package export

import (
	"bytes"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	rowsPerEntry    = 3 // A dictionary is kept if its entries have so many rows on average,
	dictionaryBytes = 1 << 20
	trialRows       = 8 << 10 // and is given up if so many rows have hardly a repeat.
)

// coder finds the dictionary of one column after another, in the same memory. Since the most
// entries that one may have is known from the start, its table never grows.
type coder struct {
	codes   []uint32
	firsts  []uint32 // The row in which each entry first appears.
	slots   []uint32 // Open addressing; a code plus 1.
	entries vector.Vector
}

// code takes Ints or Texts with no NULL. It returns their distinct values and sets c.codes, or
// returns nil if a dictionary would not pay.
func (c *coder) code(v *vector.Vector) *vector.Vector {
	rows := v.Len()
	most := rows / rowsPerEntry
	c.codes, c.firsts = mem.Resize(c.codes, rows), c.firsts[:0]
	c.slots = mem.ZeroExtend(c.slots[:0], 2<<bits.Len(uint(most)))
	textBytes, mask := 0, uint64(len(c.slots)-1)
	for row := range c.codes {
		var slot *uint32
		if v.Form == vector.Ints {
			const odd = 0x9e3779b97f4a7c15
			n := v.Ints[row]
			high, low := bits.Mul64(uint64(n), odd)
			at := (high ^ low) * odd >> 32
			for slot = &c.slots[at&mask]; *slot != 0 && v.Ints[c.firsts[*slot-1]] != n; slot = &c.slots[at&mask] {
				at++
			}
		} else {
			text := v.Text(row)
			at := xxh3.Hash(text)
			for slot = &c.slots[at&mask]; *slot != 0 && !bytes.Equal(v.Text(int(c.firsts[*slot-1])), text); slot = &c.slots[at&mask] {
				at++
			}
			textBytes += len(text) * mem.Bit(*slot == 0)
		}
		if *slot == 0 {
			c.firsts = append(c.firsts, uint32(row))
			entries := len(c.firsts)
			if entries > most || textBytes > dictionaryBytes || row >= trialRows && entries > row-row/16 {
				return nil
			}
			*slot = uint32(entries)
		}
		c.codes[row] = *slot - 1
	}
	if rows == 0 {
		return nil
	}
	vector.Gather(&c.entries, v, c.firsts)
	return &c.entries
}
