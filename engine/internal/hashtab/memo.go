package hashtab

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	maxMemoCells    = 1 << 21
	freeMemoCells   = 1 << 12 // Clearing more must be paid for by rows seen.
	memoCellsPerRow = 16
	maxWindow       = 1 << 16

	pending = math.MaxUint32 // In a cell whose answer is being sought.
)

// memo remembers an answer for each combination of codes. It has an axis for each key: a
// dictionary's entries, or a narrow window of integers.
type memo struct {
	axes     []axis
	ids      []uint32 // The answer plus one; 0 for not known.
	stale    bool     // The axes have changed since ids was filled.
	rowsSeen int      // Since the axes changed.

	cells, out []uint32
	misses     vector.Selection
	missed     *vector.Batch
}

type axis struct {
	size  int
	dict  *vector.Vector
	base  int64 // Of a window, in which position 0 is NULL.
	scale int
	wide  bool // No window will do.
}

// lookup returns the answer for each row, asking resolve about combinations that it has not
// met. It returns nil if the keys do not suit it.
func (m *memo) lookup(keys []*vector.Vector, rows int, resolve func([]*vector.Vector, int) []uint32) []uint32 {
	if !m.prepare(keys, rows) {
		return nil
	}
	cells := m.locate(keys, rows)
	m.out = mem.Resize(m.out, rows)
	if simd.LookUpCodes(m.out, m.ids, cells) {
		return m.out
	}
	m.misses = m.misses[:0]
	for i, cell := range cells {
		if m.ids[cell] == 0 {
			m.ids[cell] = pending
			m.misses = append(m.misses, uint16(i))
		}
	}
	vector.GatherBatch(m.missed, &vector.Batch{Columns: keys}, m.misses)
	for i, id := range resolve(m.missed.Columns, len(m.misses)) {
		m.ids[cells[m.misses[i]]] = id + 1
	}
	simd.LookUpCodes(m.out, m.ids, cells)
	return m.out
}

func (m *memo) prepare(keys []*vector.Vector, rows int) bool {
	if m.axes == nil {
		m.axes, m.missed = make([]axis, len(keys)), vector.NewBatch(len(keys))
	}
	cells := 1
	for i, key := range keys {
		fits, changed := m.axes[i].fit(key)
		if changed {
			m.stale, m.rowsSeen = true, 0
		}
		if cells *= m.axes[i].size; !fits || cells > maxMemoCells {
			return false
		}
	}
	if m.rowsSeen += rows; cells > freeMemoCells+memoCellsPerRow*m.rowsSeen {
		return false
	}
	if m.stale {
		m.ids, m.stale = mem.ZeroExtend(m.ids[:0], cells), false
	}
	return true
}

func (a *axis) fit(key *vector.Vector) (fits, changed bool) {
	if key.Form == vector.Coded {
		changed = a.dict != key.Dict
		a.dict, a.size = key.Dict, key.Dict.Len()
		return true, changed
	}
	if key.Form != vector.Ints || a.wide {
		return false, false
	}
	least, greatest := simd.Extremes(key.Ints)
	if a.dict == nil && a.size > 0 && a.scale == key.Scale {
		if least > a.base && uint64(greatest-a.base) < uint64(a.size) {
			return true, false
		}
		least, greatest = min(least, a.base+1), max(greatest, a.base+int64(a.size)-1)
	}
	span := uint64(greatest - least)
	if a.wide = span > maxWindow || least < math.MinInt64/2 || greatest > math.MaxInt64/2; a.wide {
		return false, false
	}
	margin := int64(span / 8)
	*a = axis{base: least - margin - 1, size: int(int64(span) + 2*margin + 2), scale: key.Scale}
	return true, true
}

// locate returns each row's cell.
func (m *memo) locate(keys []*vector.Vector, rows int) []uint32 {
	if len(keys) == 1 && keys[0].Form == vector.Coded {
		return keys[0].Codes
	}
	m.cells = mem.ZeroExtend(m.cells[:0], rows)
	cells := m.cells
	for k, key := range keys {
		size, base := uint32(m.axes[k].size), m.axes[k].base
		switch {
		case key.Form == vector.Coded:
			simd.CombineCodes(cells, size, key.Codes)
		case compute.AnyNull(key):
			for i, n := range key.Ints[:len(cells)] {
				cells[i] = cells[i]*size + uint32(n-base)&uint32(mem.Bit(key.Nulls[i])-1)
			}
		default:
			for i, n := range key.Ints[:len(cells)] {
				cells[i] = cells[i]*size + uint32(n-base)
			}
		}
	}
	return cells
}
