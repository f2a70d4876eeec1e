// Package agg groups rows and computes aggregate functions.
//
// Each worker numbers the groups that it meets and accumulates measures for them, with no
// sharing. At the end the numberings are merged, in a way that does not depend on which
// worker read what, and the measures are added up under the merged numbers. The functions
// are then computed from the measures as the result is read.
package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Aggregation is one run of a GROUP BY.
type Aggregation struct {
	Inputs Inputs // The columns that workers take. The keys are first.

	keys      int
	calls     []call
	plain     layout
	distincts []*distinct
	ordered   []*orderedCall
	settings  config.Settings
	workers   []*Worker
	merging   mem.Account
}

// call is where a function's value comes from: a formula over a tally, or a finished column.
type call struct {
	formula  Formula
	measures []int
	distinct *distinct // Nil for the plain tally.
	ordered  *orderedCall
}

// distinct is the calls that see each value of one argument once in a group. Workers collect
// the distinct pairs of group and value; the measures are taken after merging those.
type distinct struct {
	arg    int
	inputs Inputs // Over the value alone.
	value  *plan.Column
	layout layout
	tally  *tally
}

type orderedCall struct {
	*Ordered
	places []int // Of its inputs among the aggregation's.
	values *vector.Vector
}

// New prepares to group by keys, and to compute calls.
func New(keys []plan.Expr, calls []plan.AggregateCall, settings config.Settings, budget *mem.Budget) *Aggregation {
	a := &Aggregation{Inputs: slices.Clone(keys), keys: len(keys), settings: settings, merging: mem.Account{Budget: budget}}
	a.plain.groupsHaveRows = len(keys) > 0
	a.workers = make([]*Worker, settings.WorkerCount())
	for _, c := range calls {
		a.calls = append(a.calls, a.prepare(c))
	}
	return a
}

func (a *Aggregation) prepare(c plan.AggregateCall) call {
	formula, ok := FormulaOf(c)
	switch {
	case !ok || c.Keep != plan.KeepAll:
		o := &orderedCall{Ordered: NewOrdered(c)}
		for _, e := range o.Inputs {
			o.places = append(o.places, a.Inputs.Place(e))
		}
		a.ordered = append(a.ordered, o)
		return call{ordered: o}
	case IsDistinct(c):
		d := a.distinctOf(c.Args[0])
		c.Args = []plan.Expr{d.value}
		formula, _ = FormulaOf(c)
		return call{formula: formula, measures: d.layout.add(formula, &d.inputs), distinct: d}
	}
	return call{formula: formula, measures: a.plain.add(formula, &a.Inputs)}
}

func (a *Aggregation) distinctOf(arg plan.Expr) *distinct {
	place := a.Inputs.Place(arg)
	for _, d := range a.distincts {
		if d.arg == place {
			return d
		}
	}
	d := &distinct{arg: place, value: &plan.Column{Typ: arg.Type()}}
	a.distincts = append(a.distincts, d)
	return d
}

// Memory returns the bytes reserved, once the workers have stopped.
func (a *Aggregation) Memory() int64 {
	bytes := a.merging.Held()
	for _, w := range a.started() {
		bytes += w.account.Held()
	}
	return bytes
}

// WasRefused reports whether the aggregation itself has run out of memory.
func (a *Aggregation) WasRefused() bool { return a.merging.Budget.HasRefused() }

// Close gives back the aggregation's memory.
func (a *Aggregation) Close() {
	a.merging.Close()
	for _, w := range a.started() {
		w.account.Close()
	}
}

func (a *Aggregation) started() []*Worker {
	return slices.DeleteFunc(slices.Clone(a.workers), func(w *Worker) bool { return w == nil })
}

// Worker aggregates the morsels that one goroutine reads.
type Worker struct {
	of        *Aggregation
	groups    *numbering // Nil when there are no keys.
	tally     *tally
	pairs     []*numbering // For each distinct.
	kept      []keptBatch
	ended     int // How many of those are of finished morsels.
	keptBytes int64
	numbers   vector.Vector
	account   mem.Account
}

// numbering is a table, and the morsels in which it met its keys.
type numbering struct {
	table *hashtab.Table
	runs  []hashtab.Run
	noted int
}

// keptBatch is a copy of an ordered call's inputs, followed by each row's group.
type keptBatch struct {
	*vector.Batch
	call, morsel int
}

// Worker returns the worker with an index, which only one goroutine may use at a time.
func (a *Aggregation) Worker(index int) *Worker {
	if a.workers[index] != nil {
		return a.workers[index]
	}
	w := &Worker{of: a, tally: a.plain.newTally(a.settings), account: mem.Account{Budget: a.merging.Budget}}
	if a.keys > 0 {
		w.groups = a.newNumbering(a.keys)
	} else {
		w.tally.grow(1)
	}
	for range a.distincts {
		w.pairs = append(w.pairs, a.newNumbering(min(a.keys, 1)+1))
	}
	a.workers[index] = w
	return w
}

func (a *Aggregation) newNumbering(columns int) *numbering {
	n := &numbering{table: hashtab.New(columns, a.settings)}
	if !a.settings.NoFastPaths {
		n.table.AllowRepeats()
	}
	return n
}

// Push adds a batch of the inputs.
func (w *Worker) Push(in *vector.Batch) error {
	var ids []uint32
	if w.groups != nil {
		ids = w.groups.table.Assign(in.Columns[:w.of.keys], in.Rows)
		w.tally.grow(w.groups.table.Len())
	}
	w.tally.update(ids, in)
	if len(w.pairs) > 0 || len(w.of.ordered) > 0 {
		w.keep(ids, in)
	}
	return w.account.Resize(w.size())
}

func (w *Worker) keep(ids []uint32, in *vector.Batch) {
	numbers := w.numbers.MakeInts(in.Rows, 0)
	for i, id := range orFirstGroup(ids, in.Rows) {
		numbers[i] = int64(id)
	}
	for i, d := range w.of.distincts {
		pair := [...]*vector.Vector{&w.numbers, in.Columns[d.arg]}
		w.pairs[i].table.Assign(pair[mem.Bit(ids == nil):], in.Rows)
	}
	for i, o := range w.of.ordered {
		kept := keptBatch{Batch: vector.NewBatch(len(o.places) + 1), call: i}
		for c, place := range o.places {
			kept.Columns[c].Append(in.Columns[place])
		}
		kept.Columns[len(o.places)].Append(&w.numbers)
		kept.Rows, w.kept, w.keptBytes = in.Rows, append(w.kept, kept), w.keptBytes+kept.Footprint()
	}
}

func (w *Worker) size() int64 {
	bytes := w.tally.size() + w.keptBytes
	if w.groups != nil {
		bytes += w.groups.table.Size()
	}
	for _, pairs := range w.pairs {
		bytes += pairs.table.Size()
	}
	return bytes
}

// EndMorsel says which morsel the batches since the last call came from.
func (w *Worker) EndMorsel(number int) {
	if w.groups != nil {
		w.groups.endMorsel(number)
	}
	for _, pairs := range w.pairs {
		pairs.endMorsel(number)
	}
	for ; w.ended < len(w.kept); w.ended++ {
		w.kept[w.ended].morsel = number
	}
}

func (n *numbering) endMorsel(number int) {
	if n.table.Len() > n.noted {
		n.runs = append(n.runs, hashtab.Run{Table: n.table, Morsel: number, From: n.noted, To: n.table.Len()})
		n.noted = n.table.Len()
	}
}
