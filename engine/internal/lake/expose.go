package lake

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Expose implements source.Exposer. It reads every footer that is not cached, because another
// engine may silently misread a file whose types are not those that it was told of.
func (t *Table) Expose(ctx context.Context, columns []int, filter source.Filter) (*source.FileSet, error) {
	listing, err := t.Files(ctx, filter)
	if err != nil {
		return nil, err
	}
	set := &source.FileSet{Listed: len(listing.Files) + listing.OtherFiles}
	for _, file := range listing.Files {
		bucket := objstore.BucketOf(file.Store)
		switch {
		case bucket == "" || file.Store.ID() != listing.Files[0].Store.ID():
			return nil, source.Obstaclef("the files of %s are not in one S3 bucket", t.def.Name)
		case file.Deletes != nil:
			return nil, source.Obstaclef("the files of %s that have deleted rows", t.def.Name)
		case t.kind.Text:
			return nil, t.notColumnar()
		}
		set.Bucket = bucket
	}
	files, err := t.openAll(ctx, listing.Files, filter)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, source.Obstaclef("pruning leaves nothing of %s", t.def.Name)
	}
	versions := make([]objstore.Object, len(files))
	for i, f := range files {
		portable, ok := f.File.(format.Portable)
		if !ok {
			return nil, t.notColumnar()
		}
		if i > 0 && (f.file.Key == files[i-1].file.Key || portable.FormatName() != set.Format) {
			return nil, source.Obstaclef("%s names a file twice, or mixes formats", t.def.Name)
		}
		exposed := source.File{Key: f.file.Key, Size: f.file.Size}
		for _, split := range f.Splits() {
			exposed.Rows += split.Rows
		}
		set.Format, set.Files, versions[i] = portable.FormatName(), append(set.Files, exposed), f.file.Object
	}
	for _, column := range columns {
		exposed, ok := exposeColumn(files, column)
		if !ok {
			return nil, source.Obstaclef("column %s of %s is stored in a special way, or differently in some files",
				t.description.Columns[column].Name, t.def.Name)
		}
		set.Columns = append(set.Columns, exposed)
	}
	store := files[0].file.Store
	set.Folder = commonFolder(versions[0].Key, versions[len(versions)-1].Key)
	set.Recheck = func(ctx context.Context) error { return recheck(ctx, store, set.Folder, versions) }
	set.Read = func(ctx context.Context, file, column int, visit func(types.Value)) error {
		return t.readColumn(ctx, *files[file].file, columns[column], visit)
	}
	return set, nil
}

func (t *Table) notColumnar() error {
	return source.Obstaclef("the files of %s are neither Parquet nor ORC", t.def.Name)
}

// openAll returns, in key order, those of the files whose footers leave some rows.
func (t *Table) openAll(ctx context.Context, files []File, filter source.Filter) ([]*boundFile, error) {
	reader, err := t.newDescriber()
	if err != nil {
		return nil, err
	}
	opened := make([]*boundFile, len(files))
	err = parallel.For(ctx, requestsInFlight, len(files), func(_, i int) error {
		entry, err := t.describe(ctx, reader, &files[i], directInput{ctx, &files[i]}, true)
		if err != nil {
			return err
		}
		f := &boundFile{t, &files[i], entry.File, t.bind(entry.File.Schema())}
		for number, split := range f.Splits() {
			if split.Rows > 0 && !filter.Excludes(func(column int) source.Bounds { return f.bounds(number, column) }) {
				opened[i] = f
			}
		}
		return nil
	})
	opened = slices.DeleteFunc(opened, func(f *boundFile) bool { return f == nil })
	slices.SortFunc(opened, func(a, b *boundFile) int { return strings.Compare(a.file.Key, b.file.Key) })
	return opened, err
}

// exposeColumn reports false unless all the files that store a column agree on how.
func exposeColumn(files []*boundFile, column int) (c source.FileColumn, ok bool) {
	for _, f := range files {
		position, constant := f.find(column)
		if position < 0 {
			c.Constants = append(c.Constants, constant)
			continue
		}
		stored, layout := f.Schema().Columns[position], f.File.(format.Portable).Layout(position)
		if c.Name == "" {
			c.Name, c.Type, c.Layout = stored.Name, stored.Type, layout
		}
		isDecimal := layout == source.Plain && stored.Type.Kind == types.Number
		if layout == source.Special || layout != c.Layout || stored.Name == "" || stored.Type.Kind != c.Type.Kind || isDecimal && stored.Type != c.Type {
			return c, false
		}
		if stored.Type.Kind == types.Number {
			c.Digits = max(c.Digits, wholeDigits(f, position))
		}
	}
	if c.Name == "" {
		return c, true
	}
	for _, f := range files {
		position, constant := f.find(column)
		for at, other := range f.Schema().Columns {
			if strings.EqualFold(other.Name, c.Name) != (at == position) {
				return c, false
			}
		}
		if !constant.IsNull() {
			return c, false
		}
	}
	c.Constants = nil
	return c, true
}

// wholeDigits bounds a number by the file's statistics, or else by its type.
func wholeDigits(f format.File, position int) (digits int) {
	for split := range f.Splits() {
		switch b := f.Statistics(split, position); {
		case b.AllNull:
		case b.Min.IsNull() || b.Max.IsNull():
			declared := f.Schema().Columns[position].Type
			return declared.Precision - declared.Scale
		default:
			digits = max(digits, b.Min.Exact.WholeDigits(), b.Max.Exact.WholeDigits())
		}
	}
	return digits
}

func commonFolder(first, last string) string {
	folder := first[:strings.LastIndexByte(first, '/')+1]
	for !strings.HasPrefix(last, folder) {
		folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
	}
	return folder
}

// recheck lists a folder until it has seen each of some objects as it was.
func recheck(ctx context.Context, store objstore.Store, folder string, objects []objstore.Object) error {
	unseen := make(map[string]objstore.Object, len(objects))
	for _, object := range objects {
		unseen[object.Key] = object
	}
	for page, err := range store.List(ctx, objstore.Listing{Prefix: folder}) {
		if err != nil {
			return err
		}
		for _, now := range page.Objects {
			// A table format's manifests give a size but no ETag.
			if was := unseen[now.Key]; was.Size == now.Size && (was.Version == now.Version || !strings.HasPrefix(was.Version, `"`)) {
				delete(unseen, now.Key)
			}
		}
		if len(unseen) == 0 {
			return nil
		}
	}
	changed := slices.IndexFunc(objects, func(o objstore.Object) bool { return unseen[o.Key].Key != "" })
	return sqlerr.New(sqlerr.ExternalReadFailed, "%s %w", store.URI(objects[changed].Key), objstore.ErrChanged).WithHint("Run the statement again.")
}
