package lake

import (
	"context"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// checkPermission starts to ask whether a file that the table last listed may still be read. A
// fresh listing shows only that listing is allowed, and a cached table needs no other request. If
// the store refuses, the statement leaves the cache alone, and so meets each refusal for itself.
// The returned function takes the new listing, and waits for the answer. The caller holds t.mu.
func (t *Table) checkPermission(ctx context.Context) (finish func(listed []File)) {
	f, ok := t.inventory.(*folders)
	if !ok || len(t.listed) > 0 || !f.places[0].Store.Remote() {
		return func([]File) {}
	}
	l, p := t.lake, &f.places[0]
	var asking sync.WaitGroup
	if key, ok := l.witnesses.Load(p.id()); ok {
		asking.Go(func() {
			_, err := p.Store.Stat(ctx, key.(string))
			t.isRefused.Store(objstore.IsRefusal(err))
		})
	}
	return func(listed []File) {
		asking.Wait()
		// A file that the URI names outright is found by reading from it.
		if len(listed) > 0 && listed[0].Store.ID() == p.Store.ID() && listed[0].Key != p.Key {
			l.witnesses.Store(p.id(), listed[0].Key)
		}
	}
}
