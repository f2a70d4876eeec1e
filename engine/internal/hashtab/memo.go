package hashtab

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	maxMemoCells    = 1 << 21
	freeMemoCells   = 1 << 12 // Clearing more must be paid for by rows seen.
	cheapMemoCells  = 1 << 9  // Filling more again for each dictionary costs more than interning those.
	memoCellsPerRow = 16
	maxWindow       = 1 << 16
	maxSoleWindow   = 1 << 19

	pending = math.MaxUint32 // In a cell whose answer is being sought.
)

// memo remembers an answer for each combination of codes. It has an axis for each key: a
// dictionary's entries, or a narrow window of integers, which may be evenly spaced as days are.
type memo struct {
	axes     []axis
	ids      []uint32 // The answer plus one; 0 for not known.
	stale    bool     // The axes have changed since ids was filled.
	rowsSeen int      // Since the axes changed.

	cells, out []uint32
	misses     vector.Selection
	missed     *vector.Batch
}

// lookup returns the answer for each row, asking resolve about combinations that it has not
// met. It returns nil if the keys do not suit it.
func (m *memo) lookup(keys []*vector.Vector, rows int, resolve func([]*vector.Vector, int) []uint32) []uint32 {
	if !m.prepare(keys, rows) {
		return nil
	}
	cells := m.locate()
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
		m.axes[0].isSole = len(keys) == 1
	}
	cells := 1
	for i, key := range keys {
		fits, changed := m.axes[i].fit(key, len(keys) > 1 && len(m.ids) > cheapMemoCells)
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

// locate returns each row's cell.
func (m *memo) locate() []uint32 {
	if len(m.axes) == 1 {
		return m.axes[0].positions
	}
	m.cells = append(m.cells[:0], m.axes[0].positions...)
	for k := 1; k < len(m.axes); k++ {
		simd.CombineCodes(m.cells, uint32(m.axes[k].size), m.axes[k].positions)
	}
	return m.cells
}
