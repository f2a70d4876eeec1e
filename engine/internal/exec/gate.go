package exec

import (
	"context"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// queuedBytesPerWorker is how far ahead of the receiver a worker may get.
const queuedBytesPerWorker = 16 << 20

// inOrder evaluates expressions over a node's rows, in parallel, and passes them to emit one
// batch at a time and in order.
func (x *execution) inOrder(node plan.Node, exprs []plan.Expr, rowsWanted int64, emit push) error {
	return x.feedInOrder(x.evaluating(node, exprs), rowsWanted, emit)
}

func (x *execution) feedInOrder(from feed, rowsWanted int64, emit push) error {
	g := &gate{emit: emit, lanes: make([]lane, x.workers), parked: map[int]lane{}}
	g.room = min(int64(x.workers)*queuedBytesPerWorker, x.Budget.Limit()/8)
	g.moved.L = &g.mu
	return from(consumer{
		open:       func(worker int) push { return func(b *vector.Batch) error { return g.push(&g.lanes[worker], b) } },
		sink:       &sink{begin: g.begin, end: g.end, abort: g.abort},
		rowsWanted: rowsWanted,
	})
}

// gate is the sink that restores order. The worker with the earliest unfinished morsel
// passes its batches straight on; the others queue copies. An error waits its turn too, so
// that one beyond a row limit is never seen.
type gate struct {
	emit  push
	lanes []lane

	mu      sync.Mutex
	moved   sync.Cond
	head    int          // The morsel whose turn it is.
	parked  map[int]lane // Finished before their turn.
	room    int64        // Bytes that may yet be queued.
	spare   []*vector.Batch
	aborted bool
}

// lane is one morsel's way through the gate.
type lane struct {
	morsel int
	isHead bool
	queue  []*vector.Batch
	err    error
}

func (g *gate) begin(worker, morsel int) { g.lanes[worker] = lane{morsel: morsel} }

func (g *gate) abort() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.aborted = true
	g.moved.Broadcast()
}

func (g *gate) push(l *lane, b *vector.Batch) error {
	if !l.isHead {
		copied, err := g.await(l, len(b.Columns))
		if err != nil {
			return err
		}
		if copied != nil {
			g.enqueue(l, copied, b)
			return nil
		}
		if err := g.flush(l); err != nil {
			return err
		}
	}
	return g.emit(b)
}

// await waits for the lane's turn, or for room; then it returns an empty batch to queue.
func (g *gate) await(l *lane, columns int) (*vector.Batch, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.head != l.morsel && g.room <= 0 && !g.aborted {
		g.moved.Wait()
	}
	switch l.isHead = g.head == l.morsel; {
	case g.aborted:
		return nil, context.Canceled
	case l.isHead:
		return nil, nil
	case len(g.spare) == 0:
		return vector.NewBatch(columns), nil
	}
	b := g.spare[len(g.spare)-1]
	g.spare = g.spare[:len(g.spare)-1]
	return b, nil
}

func (g *gate) enqueue(l *lane, copied, b *vector.Batch) {
	copied.Reset()
	copied.Append(b)
	l.queue = append(l.queue, copied)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.room -= copied.Footprint()
}

func (g *gate) flush(l *lane) error {
	for _, b := range l.queue {
		if err := g.emit(b); err != nil {
			return err
		}
		g.mu.Lock()
		g.room, g.spare = g.room+b.Footprint(), append(g.spare, b)
		g.moved.Broadcast()
		g.mu.Unlock()
	}
	l.queue = nil
	return nil
}

func (g *gate) end(worker, _ int, err error) error {
	l := g.lanes[worker]
	if l.err = err; !g.turnOrPark(l) {
		if err != nil {
			return errRetired
		}
		return nil
	}
	for more := true; more; l, more = g.advance() {
		if l.isHead && l.err != nil { // The receiver may be what failed: give it nothing more.
			return l.err
		}
		if err := g.flush(&l); err != nil {
			return err
		}
		if l.err != nil {
			return l.err
		}
	}
	return nil
}

func (g *gate) turnOrPark(l lane) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.head != l.morsel {
		g.parked[l.morsel] = l
	}
	return g.head == l.morsel
}

// advance passes the turn on, and returns the next morsel if that has already finished.
func (g *gate) advance() (lane, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.head++
	l, finished := g.parked[g.head]
	delete(g.parked, g.head)
	g.moved.Broadcast()
	return l, finished
}
