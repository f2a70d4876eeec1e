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
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Aggregation is one run of a GROUP BY.
type Aggregation struct {
	inputs     Inputs
	keys       int
	calls      []call
	plain      layout
	distincts  []*distinct
	ordered    []*orderedCall
	kept       Inputs // What those need of each row,
	keptPlaces []int  // and where that is among the inputs.
	settings   config.Settings
	workers    []Worker
	merging    mem.Account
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
	values *vector.Vector
}

// New prepares to group by keys, and to compute calls.
func New(keys []plan.Expr, calls []plan.AggregateCall, settings config.Settings, budget *mem.Budget) *Aggregation {
	a := &Aggregation{inputs: slices.Clone(keys), keys: len(keys), settings: settings, merging: mem.Account{Budget: budget}}
	a.plain.groupsHaveRows = len(keys) > 0
	a.workers = slices.Repeat([]Worker{{of: a}}, settings.WorkerCount())
	for _, c := range calls {
		a.calls = append(a.calls, a.prepare(c))
	}
	for _, e := range a.kept {
		a.keptPlaces = append(a.keptPlaces, a.inputs.Place(e))
	}
	return a
}

// InputsOf returns the columns that the workers of such an aggregation take. The keys are first.
func InputsOf(keys []plan.Expr, calls []plan.AggregateCall) Inputs {
	return New(keys, calls, config.Settings{Workers: 1}, nil).inputs
}

func (a *Aggregation) prepare(c plan.AggregateCall) call {
	formula, ok := FormulaOf(c)
	switch {
	case !ok || c.Keep != plan.KeepAll:
		o := &orderedCall{Ordered: NewOrdered(c, &a.kept)}
		a.ordered = append(a.ordered, o)
		return call{ordered: o}
	case IsDistinct(c):
		d := a.distinctOf(c.Args[0])
		c.Args = []plan.Expr{d.value}
		formula, _ = FormulaOf(c)
		return call{formula: formula, measures: d.layout.add(formula, &d.inputs), distinct: d}
	}
	return call{formula: formula, measures: a.plain.add(formula, &a.inputs)}
}

func (a *Aggregation) distinctOf(arg plan.Expr) *distinct {
	place := a.inputs.Place(arg)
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

func (a *Aggregation) started() (all []*share) {
	for _, w := range a.workers {
		all = append(all, w.shares...)
	}
	return all
}

// Worker aggregates the morsels that one goroutine reads.
type Worker struct {
	of     *Aggregation
	shares []*share // Only the last takes rows.
	open   int      // The first of those that have rows of the current morsel.
}

// Worker returns the worker with an index, which only one goroutine may use at a time.
func (a *Aggregation) Worker(index int) *Worker { return &a.workers[index] }

// Push adds a batch of the inputs.
func (w *Worker) Push(in *vector.Batch) error {
	if len(w.shares) == 0 {
		w.shares = append(w.shares, w.of.newShare(nil))
	} else if last := w.shares[len(w.shares)-1]; last.isFull() {
		w.shares = append(w.shares, w.of.newShare(last))
	}
	return w.shares[len(w.shares)-1].push(in)
}

// EndMorsel says which morsel the batches since the last call came from.
func (w *Worker) EndMorsel(number int) {
	for _, s := range w.shares[w.open:] {
		s.endMorsel(number)
	}
	w.open = max(0, len(w.shares)-1)
}
