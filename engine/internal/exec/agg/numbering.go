package agg

import (
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// numbering is a table, and the morsels in which it met its keys.
type numbering struct {
	table *hashtab.Table
	runs  []hashtab.Run
	noted int // Keys of the table that are in runs.
	ended int // Runs that are of finished morsels.

	full      []*hashtab.Table // Those before it, if the keys are only being collected.
	fullBytes int64
}

func (a *Aggregation) newNumbering(columns int) *numbering {
	if columns == 0 {
		return nil
	}
	n := &numbering{table: hashtab.New(columns, a.settings)}
	if !a.settings.NoFastPaths {
		n.table.AllowRepeats()
	}
	return n
}

// collect adds keys whose numbers nobody needs.
func (n *numbering) collect(keys []*vector.Vector, rows int) {
	if n.table.IsFull() {
		n.note()
		n.full, n.fullBytes = append(n.full, n.table), n.size()
		n.table, n.noted = n.table.Successor(), 0
	}
	n.table.Assign(keys, rows)
}

func (n *numbering) size() int64 { return n.fullBytes + n.table.Size() }

func (n *numbering) note() {
	if n.table.Len() > n.noted {
		n.runs = append(n.runs, hashtab.Run{Table: n.table, From: n.noted, To: n.table.Len()})
		n.noted = n.table.Len()
	}
}

func (n *numbering) endMorsel(number int) {
	for n.note(); n.ended < len(n.runs); n.ended++ {
		n.runs[n.ended].Morsel = number
	}
}
