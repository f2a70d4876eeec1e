package eval

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// entryWork decides when to evaluate over a whole dictionary: once the rows seen with it
// have cost about as much. A large dictionary behind a few rows is then never worth it.
type entryWork struct {
	dict     *vector.Vector
	rowsSeen int
	done     bool
	failed   bool // Some entry gave an error. No row may use it, so go row by row.

	scratch vector.Vector
	column  [1]*vector.Vector
	batch   vector.Batch
}

// ready reports whether v's dictionary has been evaluated, first calling each for every
// part of it if that is now due.
func (w *entryWork) ready(v *vector.Vector, each func(part *vector.Batch, from int) error) bool {
	if v.Form != vector.Coded {
		return false
	}
	if v.Dict != w.dict {
		w.dict, w.rowsSeen, w.done, w.failed = v.Dict, 0, false, false
	}
	entries := v.Dict.Len()
	if w.rowsSeen += len(v.Codes); w.done || w.failed || 2*w.rowsSeen < entries {
		return w.done
	}
	var part vector.Vector
	for from := 0; from < entries && !w.failed; from += config.MaxBatchRows {
		part.View(v.Dict, from, min(entries, from+config.MaxBatchRows))
		w.failed = each(w.alone(&part), from) != nil
	}
	w.done = !w.failed
	return w.done
}

// alone returns a batch of just v, flat.
func (w *entryWork) alone(v *vector.Vector) *vector.Batch {
	w.column[0] = v.Flat(&w.scratch)
	w.batch = vector.Batch{Columns: w.column[:], Rows: v.Len()}
	return &w.batch
}

// byEntry computes an expression of one column. Over codes it gives the same codes, into a
// dictionary of results.
type byEntry struct {
	column  columnRef
	inner   *Program
	work    entryWork
	results *vector.Vector
	out     vector.Vector
}

func (e *byEntry) value(in *vector.Batch) (*vector.Vector, error) {
	v := in.Columns[e.column]
	if e.work.ready(v, e.addResults) {
		e.out.ViewCodes(v.Codes, e.results)
		return &e.out, nil
	}
	out, err := e.inner.Run(e.work.alone(v))
	if err != nil {
		return nil, err
	}
	return out.Columns[0], nil
}

func (e *byEntry) addResults(part *vector.Batch, from int) error {
	if from == 0 {
		renewed := new(vector.Vector) // New contents need a new pointer; the buffers carry over.
		if e.results != nil {
			*renewed = *e.results
			renewed.Reset(vector.Ints)
		}
		e.results = renewed
	}
	out, err := e.inner.Run(part)
	if err == nil {
		e.results.Append(out.Columns[0])
	}
	return err
}

// selectByEntry tests one column, and over codes tests each entry once.
type selectByEntry struct {
	column columnRef
	inner  Selector
	work   entryWork
	passes []bool
	sel    vector.Selection
}

// ByEntry wraps a selector of batches of one flat column, so that it takes a coded one too.
func ByEntry(inner Selector) Selector { return &selectByEntry{inner: inner} }

func (e *selectByEntry) Select(in *vector.Batch) (vector.Selection, error) {
	v := in.Columns[e.column]
	if !e.work.ready(v, e.addOutcomes) {
		return e.inner.Select(e.work.alone(v))
	}
	e.sel = compute.SelectCodes(e.sel, v.Codes, e.passes)
	return e.sel, nil
}

func (e *selectByEntry) addOutcomes(part *vector.Batch, from int) error {
	e.passes = mem.ZeroExtend(e.passes[:from], from+part.Rows)
	sel, err := e.inner.Select(part)
	for _, entry := range sel {
		e.passes[from+int(entry)] = true
	}
	return err
}
