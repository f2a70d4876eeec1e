// Package mem accounts for large memory, and holds the casts that need package unsafe.
//
// Whatever grows with the data reserves from one Budget. Caches take only what is free, and
// give it back when a query needs it.
package mem

import (
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Budget is the memory that a database may use. It is safe for concurrent use.
type Budget struct {
	limit, used atomic.Int64
	whole       *Budget // Of which this is a part, if it is one.
	refused     atomic.Bool

	mu       sync.Mutex
	evictors []func(bytes int64)
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget {
	b := &Budget{}
	b.limit.Store(limit)
	return b
}

// Part returns a budget that draws on b, for at most limit bytes.
func (b *Budget) Part(limit int64) *Budget {
	part := NewBudget(limit)
	part.whole = b
	return part
}

// HasRefused reports whether a call of Reserve has failed.
func (b *Budget) HasRefused() bool { return b.refused.Load() }

// Limit returns the budget's size.
func (b *Budget) Limit() int64 { return b.limit.Load() }

// Used returns the bytes reserved.
func (b *Budget) Used() int64 { return b.used.Load() }

// SetLimit resizes the budget, evicting caches if they no longer fit.
func (b *Budget) SetLimit(limit int64) {
	b.limit.Store(limit)
	b.evictFor(0)
}

// OnPressure registers a cache. Its evict should Release about the given bytes, if it can.
func (b *Budget) OnPressure(evict func(bytes int64)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.evictors = append(b.evictors, evict)
}

// TryReserve takes bytes only if they are free. Caches use it.
func (b *Budget) TryReserve(bytes int64) bool {
	if b.used.Add(bytes) > b.limit.Load() || b.whole != nil && !b.whole.TryReserve(bytes) {
		b.used.Add(-bytes)
		return false
	}
	return true
}

// Reserve takes bytes, evicting caches to make room.
func (b *Budget) Reserve(bytes int64) error {
	if b.TryReserve(bytes) {
		return nil
	}
	root := b
	for root.whole != nil {
		root = root.whole
	}
	if b == root || b.Used()+bytes <= b.Limit() { // Evicting is no help to a part that is full.
		if root.evictFor(bytes); b.TryReserve(bytes) {
			return nil
		}
	}
	b.refused.Store(true)
	return sqlerr.New(sqlerr.OutOfMemory, "the statement needs more than the memory limit of %d MB", root.Limit()>>20).
		WithHint("Select fewer rows or columns, or raise the limit with %%memory.")
}

// Release gives bytes back.
func (b *Budget) Release(bytes int64) {
	for ; b != nil; b = b.whole {
		b.used.Add(-bytes)
	}
}

func (b *Budget) evictFor(bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, evict := range b.evictors {
		if short := b.Used() + bytes - b.Limit(); short > 0 {
			evict(short)
		}
	}
}

// Account tracks what one structure holds as it grows. It belongs to one goroutine.
type Account struct {
	Budget *Budget
	held   int64
}

// Resize makes the reservation bytes. Resize(0) gives everything back.
func (a *Account) Resize(bytes int64) error {
	if bytes > a.held {
		if err := a.Budget.Reserve(bytes - a.held); err != nil {
			return err
		}
	} else if bytes < a.held {
		a.Budget.Release(a.held - bytes)
	}
	a.held = bytes
	return nil
}

// Add grows the reservation.
func (a *Account) Add(bytes int64) error { return a.Resize(a.held + bytes) }

// Close gives everything back.
func (a *Account) Close() {
	a.Budget.Release(a.held)
	a.held = 0
}

// Held returns the bytes reserved.
func (a *Account) Held() int64 { return a.held }
