package lake

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lakebook/lakebook/engine/internal/cache"
	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// A fresh listing shows only that listing is allowed, and a cached file needs no other request. So
// before a statement takes anything from the cache, the store must let it read one of the table's
// files; and each file must itself have been allowed within permitLife.
const permitLife = 5 * time.Minute

// access is what one statement has learnt of its right to read a table.
type access struct {
	asking    sync.Mutex  // Held for the first request, whose answer serves the other files too.
	allowedIn sync.Map    // The IDs of the stores that have allowed a read.
	isDoubted atomic.Bool // A file was refused, so each must be asked for.
}

// askAhead starts to ask for a file that the table had before, so that the answer comes with the
// listing. The returned function waits for it. The caller holds t.mu.
func (t *Table) askAhead(ctx context.Context) (wait func()) {
	var asking sync.WaitGroup
	if witness, ok := t.witness(); ok && len(t.listed) == 0 {
		t.access.asking.Lock()
		asking.Go(func() {
			defer t.access.asking.Unlock()
			_ = t.ask(ctx, &witness) // It may be gone, or of no use to this statement.
		})
	}
	return asking.Wait
}

// noteListed learns what a listing shows.
func (t *Table) noteListed(listed []File) {
	for i := range listed {
		if listed[i].isProbed {
			t.access.allowedIn.Store(listed[i].Store.ID(), true)
		}
	}
	t.chooseWitness(listed)
}

func (t *Table) chooseWitness(files []File) {
	if len(files) > 0 && files[0].Store.Remote() && !files[0].isProbed {
		t.lake.witnesses.Store(t.def.Name+t.def.URIs, objectName{files[0].Store.ID(), files[0].Key})
	}
}

// witness returns the chosen file, as this statement's credential reaches it.
func (t *Table) witness() (File, bool) {
	chosen, ok := t.lake.witnesses.Load(t.def.Name + t.def.URIs)
	if !ok {
		return File{}, false
	}
	var places []place
	switch inventory := t.inventory.(type) {
	case *folders:
		places = inventory.places
	case *partitions:
		for _, partition := range inventory.list {
			places = append(places, partition.files.places...)
		}
	}
	for _, p := range places {
		if name := chosen.(objectName); p.Store.ID() == name.store {
			return File{Store: p.Store, Object: objstore.Object{Key: name.key}}, true
		}
	}
	return File{}, false
}

func (t *Table) ask(ctx context.Context, file *File) error {
	_, err := file.Store.Stat(ctx, file.Key)
	if err == nil {
		t.access.allowedIn.Store(file.Store.ID(), true)
	} else if objstore.IsRefusal(err) {
		t.access.isDoubted.Store(true)
	}
	return err
}

// needsPermit is false for a local file, whose version includes its mode, and for a pinned copy,
// which asks for itself.
func needsPermit(file *File) bool {
	_, isPinned := file.Store.(*pin.Store)
	return file.Store.Remote() && !isPinned
}

// permit records that the store has just let the statement read a file.
func (t *Table) permit(file *File, entry *cache.Entry) {
	if needsPermit(file) {
		// The wall clock, since the monotonic one stops while a machine sleeps.
		entry.Permit.Store(&cache.Permit{To: t.statement, At: t.lake.now().Round(0)})
	}
}

// mayUse fails unless the statement may have what the cache holds of a file.
func (t *Table) mayUse(ctx context.Context, file *File, entry *cache.Entry) error {
	last := entry.Permit.Load()
	if !needsPermit(file) || last != nil && last.To == t.statement {
		return nil
	}
	if file.isProbed {
		t.permit(file, entry)
		return nil
	}
	if last != nil && t.lake.now().Sub(last.At).Abs() < permitLife && !t.access.isDoubted.Load() {
		t.access.asking.Lock()
		defer t.access.asking.Unlock()
		if _, isAllowed := t.access.allowedIn.Load(file.Store.ID()); isAllowed && !t.access.isDoubted.Load() {
			return nil
		}
	}
	entry.Permit.Store(nil)
	err := t.ask(ctx, file)
	if err == nil {
		t.permit(file, entry)
	}
	return err
}
