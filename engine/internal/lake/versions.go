package lake

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// filesPerListing is how many files must be wanted for each page of a listing to be worth its wait.
const filesPerListing = 16

// versions is the objects that one statement has found for files that it knew only by name.
// Iceberg promises that files never change, but caches must not depend on that.
type versions map[objectName]objstore.Object

type objectName struct{ store, key string }

// find completes each file's Object.
func (v versions) find(ctx context.Context, files []File) error {
	name := func(f *File) objectName { return objectName{f.Store.ID(), f.Key} }
	isKnown := func(f *File) bool { return v[name(f)].Key != "" }
	var unknown []*File
	for i := range files {
		if !isKnown(&files[i]) {
			unknown = append(unknown, &files[i])
		}
	}
	if len(unknown) >= filesPerListing && unknown[0].Store.Remote() {
		v.list(ctx, unknown)
		// One is still asked for by name, which shows that the files may be read as well as listed.
		unknown = append(unknown[:1], slices.DeleteFunc(unknown[1:], isKnown)...)
	}
	found := make([]objstore.Object, len(unknown))
	err := inParallel(ctx, len(unknown), func(ctx context.Context, i int) (err error) {
		found[i], err = unknown[i].Store.Stat(ctx, unknown[i].Key)
		return err
	})
	if err != nil {
		return err
	}
	for i, file := range unknown {
		v[name(file)], file.isProbed = found[i], true
	}
	for i := range files {
		files[i].Object = v[name(&files[i])]
	}
	return nil
}

// list finds what a short listing of the files' range has. A reader need not be allowed to list,
// so a failure only leaves more files to be asked for one by one.
func (v versions) list(ctx context.Context, files []*File) {
	store, first, last := files[0].Store, files[0].Key, files[0].Key
	for _, file := range files {
		first, last = min(first, file.Key), max(last, file.Key)
	}
	pages := len(files) / filesPerListing
	for page, err := range store.List(ctx, objstore.Listing{Prefix: commonFolder(first, last)}) {
		for _, object := range page.Objects {
			v[objectName{store.ID(), object.Key}] = object
		}
		if pages--; err != nil || pages == 0 || len(page.Objects) > 0 && page.Objects[len(page.Objects)-1].Key >= last {
			return
		}
	}
}
