package lake

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
)

const (
	headFiles    = 4  // What is listed for a statement that will probably stop early.
	definedFiles = 32 // What is listed, and opened if it is large, when a remote table is defined.
)

// list asks the inventory for files, and shortens the wait for a listing of folders: by listing
// only its head, or by presuming that it is as it was. The caller holds t.mu.
func (t *Table) list(ctx context.Context, filter source.Filter) (Listing, error) {
	f, ok := t.inventory.(*folders)
	if !ok || f.isListed || len(f.places) > 1 || f.prunesListing(filter) && f.head == nil {
		defer t.askAhead(ctx)()
		return t.inventory.Files(ctx, filter)
	}
	// Whatever is listed after a head must start with it, and so is not pruned.
	p, isHead := &f.places[0], filter.FirstRows && !f.prunesListing(filter)
	if isHead && f.head != nil {
		return Listing{Files: f.head, IsHead: true}, nil
	}
	objects, isPresumed, err := t.objects(ctx, p, isHead)
	if err != nil {
		return Listing{}, err
	}
	files, err := f.appendFiles(nil, p, objects)
	if err != nil {
		return Listing{}, err
	}
	if isPresumed {
		for i := range files {
			files[i].isProbed = false
		}
	}
	if isHead && !p.isNamed(objects) {
		f.head = files
		return Listing{Files: files, IsHead: true}, nil
	}
	return Listing{Files: f.complete([][]File{files})}, nil
}

// openFirst opens the first file and, in the same round trip, the large ones after it. The table's
// first query can then fetch their columns while it lists. Only the first is of any account here.
func (d *definer) openFirst(ctx context.Context, table *Table, visit func(*format.Schema)) error {
	others := slices.DeleteFunc(slices.Clone(d.following), func(o objstore.Object) bool { return o.Size <= wholeFileBytes })
	reader, err := table.newDescriber()
	if err != nil || table.kind.Text {
		others = nil
	}
	return inParallel(ctx, 1+len(others), func(ctx context.Context, i int) error {
		if i == 0 {
			return table.eachSchema(ctx, []File{d.first}, visit)
		}
		file := &File{Store: d.first.Store, Object: others[i-1]}
		_, _ = table.describe(ctx, reader, file, directInput{ctx, file}, true)
		return nil
	})
}
