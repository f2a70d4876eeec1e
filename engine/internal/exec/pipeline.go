package exec

import (
	"context"
	"errors"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// push takes a batch, which is never empty.
type push = func(*vector.Batch) error

// consumer is the rest of a pipeline, from some point in it.
type consumer struct {
	open       func(worker int) push // Sets up one worker's part.
	sink       *sink
	rowsWanted int64 // If above 0, it will probably stop after about so many.
}

// behind returns the consumer with a stage in front of it.
func (c consumer) behind(stage func(worker int, next push) push) consumer {
	open := c.open
	c.open = func(worker int) push { return stage(worker, open(worker)) }
	return c
}

// sink is the end of a pipeline. Several scans may feed it, one after the other; their
// morsels are numbered on.
type sink struct {
	morsels int
	begin   func(worker, morsel int)
	// end is told how a morsel went. An error that it returns stops the pipeline.
	end   func(worker, morsel int, err error) error
	abort func() // Wakes any worker that waits in the sink.
}

// errRetired, from a sink's end, stops one worker and no other.
var errRetired = errors.New("worker retired")

// newSink returns the consumer for a sink that takes morsels in any order.
func newSink(open func(worker int) push, end func(worker, morsel int) error) consumer {
	return consumer{open: open, sink: &sink{
		begin: func(int, int) {},
		abort: func() {},
		end: func(worker, morsel int, err error) error {
			if err != nil {
				return err
			}
			return end(worker, morsel)
		},
	}}
}

// oneMorsel gives a consumer whatever feed pushes, as a single morsel.
func oneMorsel(to consumer, feed func(push) error) error {
	morsel := to.sink.morsels
	to.sink.morsels++
	to.sink.begin(0, morsel)
	return to.sink.end(0, morsel, feed(to.open(0)))
}

// input is where a pipeline starts.
type input struct {
	open      func(context.Context) (source.Scan, error)
	newSifter func() *sifter
	slow      bool // Even its first morsel is worth other workers.
}

// pipeline is a running scan and its workers.
type pipeline struct {
	*execution
	input
	ctx    context.Context
	cancel context.CancelCauseFunc
	scan   source.Scan
	to     consumer

	batchesAlone int // Left to read before the other workers start.
	others       sync.WaitGroup
	claimed      []int // One more than each worker's last morsel.
}

// drive runs a pipeline to its end. It starts with one worker, since waking others costs
// more than a small scan does.
func (x *execution) drive(from input, to consumer) error {
	ctx, cancel := context.WithCancelCause(x.ctx)
	defer cancel(nil)
	p := &pipeline{execution: x, input: from, ctx: ctx, cancel: cancel, to: to, claimed: make([]int, x.workers)}
	if err := x.timed(func() (err error) { p.scan, err = from.open(ctx); return err }); err != nil {
		return err
	}
	defer p.scan.Close()
	switch {
	case to.rowsWanted > 0:
		p.batchesAlone = 8
	case from.slow:
		p.startOthers()
	default:
		p.batchesAlone = 3
	}
	p.work(0)
	p.others.Wait()
	first := to.sink.morsels
	for _, claimed := range p.claimed {
		to.sink.morsels = max(to.sink.morsels, first+claimed)
	}
	if err := x.ctx.Err(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

func (p *pipeline) startOthers() {
	for worker := 1; worker < p.workers; worker++ {
		p.others.Go(func() { p.work(worker) })
	}
}

// tick counts the first worker's progress toward starting the others.
func (p *pipeline) tick(worker int) {
	if worker == 0 && p.batchesAlone > 0 {
		if p.batchesAlone--; p.batchesAlone == 0 {
			p.startOthers()
		}
	}
}

func (p *pipeline) work(worker int) {
	if err := p.timed(func() error { return p.drain(worker) }); err != nil && !errors.Is(err, errRetired) {
		p.cancel(err)
		p.to.sink.abort()
	}
}

func (p *pipeline) drain(worker int) (err error) {
	defer sqlerr.Recover(&err)
	reader, sink := p.scan.NewReader(), p.to.sink
	var rows *sifter
	var next push
	for {
		number, ok, err := reader.NextMorsel()
		if err != nil || !ok {
			return err
		}
		if next == nil {
			rows, next = p.input.newSifter(), p.to.open(worker)
		}
		p.claimed[worker] = number + 1
		sink.begin(worker, sink.morsels+number)
		if err := sink.end(worker, sink.morsels+number, p.pump(worker, reader, rows, next)); err != nil {
			return err
		}
	}
}

func (p *pipeline) pump(worker int, reader source.Reader, rows *sifter, next push) error {
	if rows.rulesOut(reader) {
		return p.ctx.Err()
	}
	for done := p.ctx.Done(); ; p.tick(worker) {
		select {
		case <-done:
			return p.ctx.Err()
		default:
		}
		n, err := reader.NextBatch()
		if n == 0 || err != nil {
			p.tick(worker)
			return err
		}
		if err := rows.sift(reader, n, next); err != nil {
			return err
		}
	}
}
