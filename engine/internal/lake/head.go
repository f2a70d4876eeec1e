package lake

import (
	"context"
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
)

const (
	headFiles        = 4  // What is listed for a statement that will probably stop early.
	rememberedFiles  = 32 // What is listed when a remote table is defined.
	rememberedTables = 64
)

// list asks the inventory for files, and shortens the wait for a listing of folders: by listing
// only its head, or by fetching footers meanwhile. The caller holds t.mu.
func (t *Table) list(ctx context.Context, filter source.Filter) (listing Listing, err error) {
	f, ok := t.inventory.(*folders)
	if !ok || f.isListed || len(f.places) > 1 {
		return t.inventory.Files(ctx, filter)
	}
	if !filter.FirstRows || f.prunesListing(filter) {
		if f.head != nil { // Whatever is listed now must start with it.
			filter = source.Filter{}
		}
		if f.paths == nil {
			defer t.openRemembered(ctx, &f.places[0], &err)()
		}
		return f.Files(ctx, filter)
	}
	if f.head == nil {
		objects, err := f.places[0].first(ctx, headFiles)
		if err == nil {
			f.head, err = f.appendFiles(nil, &f.places[0], objects)
		}
		if err != nil {
			return Listing{}, err
		}
		if len(objects) == 1 && objects[0].Key == f.places[0].Key { // The URI names it outright.
			f.everything, f.isListed = f.head, true
		}
	}
	return Listing{Files: f.head, IsHead: !f.isListed}, nil
}

// remember keeps the large remote files that defining a table came across.
func (l *Lake) remember(p *place, objects []objstore.Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.remembered == nil || len(l.remembered) >= rememberedTables {
		l.remembered = map[string][]objstore.Object{}
	}
	if p.Store.Remote() {
		l.remembered[p.id()] = slices.DeleteFunc(objects, func(o objstore.Object) bool { return o.Size <= wholeFileBytes })
	}
}

func (l *Lake) recall(p *place) []objstore.Object {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer delete(l.remembered, p.id())
	return l.remembered[p.id()]
}

// openRemembered starts to cache the footers of the files that a table had when it was defined,
// which saves its first query a round trip. The listing alone decides what is read, so a file that
// has changed or gone since is of no account. Wait gives up at once if *failure is set.
func (t *Table) openRemembered(ctx context.Context, p *place, failure *error) (wait func()) {
	objects := t.lake.recall(p)
	if len(objects) == 0 || t.kind.Text {
		return func() {}
	}
	reader, err := t.newDescriber()
	if err != nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var opening sync.WaitGroup
	opening.Go(func() {
		_ = inParallel(ctx, len(objects), func(ctx context.Context, i int) error {
			file := &File{Store: p.Store, Object: objects[i]}
			_, _ = t.describe(ctx, reader, file, directInput{ctx, file}, true)
			return nil
		})
	})
	return func() {
		if *failure != nil {
			cancel()
		}
		opening.Wait()
		cancel()
	}
}
