package join

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// When the equalities of an IN are hashed, the table finds only where it is true. What is here
// finds where it is unknown, because of a NULL on either side.

// markUnknowns is the rule for one value: any NULL will do.
func (p *Prober) markUnknowns() {
	if !p.keyIsTest || p.testsRow() || !p.hasRows {
		return
	}
	if key, _ := p.keys[0].Locate(0); !p.hasNullKey && !key.HasNulls() {
		return
	}
	for row, mark := range p.marks {
		if mark == eval.False && (p.hasNullKey || p.keys[0].IsNull(row)) {
			p.marks[row] = eval.Unknown
		}
	}
}

// testsRow reports whether the keys are those of (a, b) IN (...). A NULL then counts only if the
// other values agree, so pairs that have one are tested.
func (j *Join) testsRow() bool { return j.keyIsTest && len(j.LeftKeys) > 1 }

func hasNull(columns []*vector.Vector, row int) bool {
	return slices.ContainsFunc(columns, func(column *vector.Vector) bool { return column.IsNull(row) })
}

// listIncompleteFirst lists the rows whose keys have a NULL, and then the others.
func (t *table) listIncompleteFirst() {
	isComplete := make([]uint32, t.keys.Rows)
	for row := range isComplete {
		isComplete[row] = uint32(mem.Bit(!hasNull(t.keys.Columns, row)))
	}
	t.listByKey(isComplete, 2)
}

// searchUnknowns tests each left row that has no match against the incomplete right rows, or
// against all if it is incomplete itself.
func (p *Prober) searchUnknowns() error {
	var rows vector.Selection
	var lists []uint32
	for row, mark := range p.marks {
		if list := mem.Bit(hasNull(p.keys, row)); mark == eval.False && p.table.starts[1+list] > 0 {
			rows, lists = append(rows, uint16(row)), append(lists, uint32(list))
		}
	}
	return p.enumerate(rows, lists, []uint32{0, 0}, p.table.starts[1:])
}
