// Package inorder prepares pieces of output on several goroutines, and delivers them in order.
package inorder

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Piece is a reusable unit of work.
type Piece interface {
	// Prepare runs beside that of other pieces.
	Prepare() error
	// Deliver runs once all earlier pieces are delivered, and never beside another.
	Deliver() error
}

// Line passes a bounded number of pieces round. One goroutine fills them and submits them, and
// must call Wait before it leaves. After a failure, no piece is delivered.
type Line[P Piece] struct {
	newPiece func() P
	unmade   int
	free     chan P
	last     chan struct{} // Closed once the last piece to be submitted is done.
	failure  atomic.Pointer[error]
}

// New returns a line of at most so many pieces, which are made as they are needed.
func New[P Piece](pieces int, newPiece func() P) *Line[P] {
	l := &Line[P]{newPiece: newPiece, unmade: pieces, free: make(chan P, pieces), last: make(chan struct{})}
	close(l.last)
	return l
}

// Take returns a piece to fill, waiting for one if all are under way.
func (l *Line[P]) Take() P {
	if len(l.free) == 0 && l.unmade > 0 {
		l.unmade--
		return l.newPiece()
	}
	return <-l.free
}

// Submit starts on a piece that Take gave. It returns the line's first failure so far.
func (l *Line[P]) Submit(piece P) error {
	before, done := l.last, make(chan struct{})
	l.last = done
	go func() {
		err := l.attempt(piece.Prepare)
		if <-before; err == nil {
			err = l.attempt(piece.Deliver)
		}
		if err != nil {
			l.failure.CompareAndSwap(nil, &err)
		}
		l.free <- piece
		close(done)
	}()
	return l.err()
}

func (l *Line[P]) attempt(step func() error) (err error) {
	defer sqlerr.Recover(&err)
	if err := l.err(); err != nil {
		return err
	}
	return step()
}

// Wait returns, once every submitted piece is done, the failure of the earliest that failed.
func (l *Line[P]) Wait() error {
	<-l.last
	return l.err()
}

func (l *Line[P]) err() error {
	if err := l.failure.Load(); err != nil {
		return *err
	}
	return nil
}
