package exec

import (
	"errors"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// workTable pushes the wanted columns of a recursion's latest round, which has the given columns.
type workTable func(columns, want []*plan.Column, to consumer) error

// firstSpin is the round at which a recursion is taken to be a long one.
const firstSpin = 32

func (x *execution) recursive(n *plan.Recursive, want []*plan.Column, to consumer) error {
	perRound, nextSpin := sharedReaders(n), firstSpin
	watch, maySpin := cycleWatch{step: n.Step.Plan, limit: maxRounds}, false
	if streams(n.Step.Plan, n) && !isRandom(n.Step.Plan) {
		watch.limit, maySpin = maxStreamedRounds, !x.Settings.NoFastPaths
	}
	round, err := x.collect(n.Anchor.Plan, plan.AsExprs(n.Anchor.Columns))
	defer func() { round.close() }()
	for err == nil && round.rows > 0 {
		var small *vector.Batch
		if round.isOneBlock() && round.rows <= x.Settings.BatchSize() {
			small = vector.NewBatch(len(n.Columns))
			round.blocks[0].packed.Unpack(small)
		}
		if err := watch.next(small); err != nil {
			return err
		}
		if err := x.replay(round, n.Columns, want, to); err != nil {
			return err
		}
		if maySpin && watch.rounds >= nextSpin && small != nil {
			if err := x.spin(n, round, small, &watch, want, to); err != nil {
				return err
			}
			nextSpin = watch.rounds + firstSpin
		}
		last := round
		x.workTables[n] = func(columns, want []*plan.Column, to consumer) error { return x.replay(last, columns, want, to) }
		round, err = x.collect(n.Step.Plan, plan.AsExprs(n.Step.Columns))
		last.close()
		for _, shared := range perRound {
			if rows := x.shared[shared]; rows != nil {
				rows.close()
				delete(x.shared, shared)
			}
		}
	}
	return err
}

var errCannotSpin = errors.New("the step needs a pipeline for each round")

// spin passes on rounds for as long as each is one batch, by feeding a single run of the step with its
// own output: to set up a pipeline costs far more than a small round does. It leaves the last of them in
// round, for the step to be run on again; so the step must not be random.
func (x *execution) spin(n *plan.Recursive, round *store, current *vector.Batch, watch *cycleWatch, want []*plan.Column, to consumer) error {
	next := vector.NewBatch(len(n.Columns))
	defer func() {
		round.blocks[0], round.rows = block{packed: new(pile.Packer).Pack(current), rows: current.Rows}, current.Rows
	}()
	toNext := newSink(func(int) push {
		return func(b *vector.Batch) error {
			if next.Rows+b.Rows > x.Settings.BatchSize() {
				return errCannotSpin
			}
			next.Append(b)
			return nil
		}
	}, func(int, int) error { return nil })
	loop := func(step, emit push) error {
		for x.ctx.Err() == nil {
			next.Reset()
			if err := step(current); err != nil || next.Rows == 0 {
				return err
			}
			current, next = next, current
			if err := watch.next(current); err != nil {
				return err
			}
			if err := emit(current); err != nil {
				return err
			}
		}
		return x.ctx.Err()
	}
	return oneMorsel(to, func(emit push) error {
		x.workTables[n] = func(columns, stepWants []*plan.Column, toStep consumer) error {
			if toStep.sink != toNext.sink { // A join is spilling.
				return errCannotSpin
			}
			return oneMorsel(toStep, func(step push) error {
				return loop(x.newSifter(columns, stepWants, nil).over(step), x.newSifter(n.Columns, want, nil).over(emit))
			})
		}
		if err := x.evaluate(n.Step.Plan, plan.AsExprs(n.Step.Columns), toNext); !errors.Is(err, errCannotSpin) {
			return err
		}
		return nil
	})
}

// streams reports whether a step turns each batch of its work table into output at once, and keeps nothing of it.
func streams(step plan.Node, of *plan.Recursive) bool {
	switch n := step.(type) {
	case *plan.WorkTable:
		return n.Of == of
	case *plan.Filter:
		return streams(n.Input, of)
	case *plan.Project:
		return streams(n.Input, of)
	case *plan.Unnest:
		return streams(n.Input, of)
	case *plan.Join:
		return !n.Kind.KeepsRight() && !readsWorkTable(n.Right, of) && streams(n.Left, of)
	}
	return false
}

func readsWorkTable(root plan.Node, of *plan.Recursive) (reads bool) {
	plan.Walk(root, func(node plan.Node) {
		table, ok := node.(*plan.WorkTable)
		reads = reads || ok && table.Of == of
	})
	return reads
}

// sharedReaders returns the shared plans that read a recursion's work table, and so hold
// for only one round.
func sharedReaders(n *plan.Recursive) (readers []*plan.Shared) {
	plan.Walk(n.Step.Plan, func(node plan.Node) {
		if scan, ok := node.(*plan.SharedScan); ok && readsWorkTable(scan.Shared.Plan, n) {
			readers = append(readers, scan.Shared)
		}
	})
	return readers
}
