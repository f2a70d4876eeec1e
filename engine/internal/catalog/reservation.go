package catalog

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	noCurrentValue    sqlerr.Code = 8002
	sequenceExhausted sqlerr.Code = 8004
)

// mostReserved bounds the gap that a crash leaves in a sequence.
const mostReserved = 1 << 20

// Reservations are the numbers that a session holds, by the names of their sequences.
type Reservations map[string]*Reservation

// Reservation is numbers of a sequence that only one session can draw. They are reserved in a
// transaction of their own, so that no ROLLBACK or crash has a number given out twice.
type Reservation struct {
	ctx      context.Context // Of the statement that is drawing.
	store    *store.Store
	sequence Sequence // As the latest reserving left it.

	next, left int64
	last       int64
	drawn      int64
}

// Of returns the session's reservation in a sequence, for one statement to use.
func (all Reservations) Of(ctx context.Context, from *store.Store, s Sequence) *Reservation {
	if held := all[s.Name]; held == nil || !held.sequence.Created.Equal(s.Created) {
		all[s.Name] = &Reservation{store: from, sequence: s}
	}
	all[s.Name].ctx = ctx
	return all[s.Name]
}

// Release gives back the numbers that were not drawn, where no session has reserved any since.
func (all Reservations) Release(ctx context.Context) {
	for name, r := range all {
		if delete(all, name); r.left == 0 {
			continue
		}
		r.ctx = ctx
		_ = r.update(func(s *Sequence) { // A failure only leaves a gap.
			if s.Next == r.sequence.Next && s.Exhausted == r.sequence.Exhausted {
				s.Next, s.Exhausted = r.next, false
			}
		})
	}
}

// Draw fills values with the next numbers.
func (r *Reservation) Draw(values []int64) error {
	for i := range values {
		if r.left == 0 {
			if err := r.reserve(int64(len(values) - i)); err != nil {
				return err
			}
		}
		values[i], r.last = r.next, r.next
		r.next, r.left, r.drawn = r.next+r.sequence.Increment, r.left-1, r.drawn+1
	}
	return nil
}

// Current returns the number that was drawn last.
func (r *Reservation) Current() (int64, error) {
	if r.drawn == 0 {
		return 0, sqlerr.New(noCurrentValue, "sequence %s.CURRVAL is not yet defined in this session", r.sequence.Name).WithHint("Use its NEXTVAL first.")
	}
	return r.last, nil
}

// reserve takes more numbers each time, so that a large load makes few commits.
func (r *Reservation) reserve(wanted int64) error {
	if r.sequence.Cache > 1 {
		wanted = min(max(wanted, r.sequence.Cache, r.drawn), mostReserved)
	}
	var reserved Sequence
	var first, count int64
	err := r.update(func(s *Sequence) {
		first, count = s.Reserve(wanted)
		reserved = *s
	})
	switch {
	case err != nil:
		return err
	case count == 0:
		return sqlerr.New(sequenceExhausted, "sequence %s has no more numbers from %d to %d", reserved.Name, reserved.Min, reserved.Max)
	}
	r.sequence, r.next, r.left = reserved, first, count
	return nil
}

// update commits a change to the sequence, and starts again if another session gets in first.
func (r *Reservation) update(change func(*Sequence)) error {
	c := &Catalog{Tx: r.store.Begin()}
	defer c.Tx.Rollback()
	for {
		err := c.Tx.Statement(r.ctx, func() error {
			s, err := c.Sequence(r.sequence.Name)
			if err != nil || !s.Created.Equal(r.sequence.Created) {
				return sqlerr.New(noSuchSequence, "sequence %s has been dropped", r.sequence.Name)
			}
			change(&s)
			return c.PutSequence(s)
		})
		if err == nil {
			err = c.Tx.Commit(r.ctx)
		}
		if !store.IsConflict(err) || r.ctx.Err() != nil {
			return err
		}
	}
}
