package lake

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// Disk returns the cache on disk.
func (l *Lake) Disk() pin.Disk { return l.disk }

// Pins returns a table's cache on disk, which may not exist.
func (l *Lake) Pins(def *Definition) *pin.Table { return l.disk.Table(def.Name, def.URIs) }

// pinsFor returns nil if a scan has no cache on disk to use.
func (t *Table) pinsFor(request source.Request) *pin.Table {
	if pins := t.lake.Pins(t.def); pins.Exists && !pins.Disabled && !request.Settings.NoCache {
		return pins
	}
	return nil
}

// onDisk returns the file as it is read through its copy, if one has the scan's columns.
func (s *scan) onDisk(file *File) (*File, *pin.Store) {
	if s.pins == nil {
		return file, nil
	}
	var names []string
	for _, column := range s.Columns {
		if _, isConstant := s.table.constant(file, column); !isConstant {
			names = append(names, s.table.def.Columns[column].Name)
		}
	}
	held := s.pins.Find(file.Store, file.Object)
	if held == nil || !held.Covers(names) {
		return file, nil
	}
	pinned, store := *file, held.Over(file.Store)
	pinned.Store = store
	return &pinned, store
}

// Pinning says what to copy to the cache on disk.
type Pinning struct {
	Files    []File
	Columns  []int // Nil for all.
	Force    bool  // Copy even what is there already.
	Counters *source.Counters
}

// Pin copies files, or some of their columns along with any that were pinned before. It returns
// how many files and bytes it copied.
func (t *Table) Pin(ctx context.Context, p Pinning) (files int, bytes int64, err error) {
	reader, err := t.newDescriber()
	if err != nil {
		return 0, 0, err
	}
	var names []string
	for _, column := range p.Columns {
		names = append(names, t.def.Columns[column].Name)
	}
	pins, wanted := t.lake.Pins(t.def), make([]pin.Wanted, len(p.Files))
	err = inParallel(ctx, len(p.Files), func(ctx context.Context, i int) (err error) {
		file, names := &p.Files[i], names
		if held := pins.Find(file.Store, file.Object); held != nil {
			if !p.Force && (held.Columns == nil || names != nil && held.Covers(names)) {
				return nil
			}
			if held.Columns == nil || names == nil {
				names = nil
			} else {
				names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, held.Columns))))
			}
		}
		if file.Version != "" { // Nothing could show that a copy of it is still true.
			wanted[i], err = t.partsOf(ctx, reader, file, names)
		}
		return err
	})
	if err != nil {
		return 0, 0, err
	}
	wanted = slices.DeleteFunc(wanted, func(w pin.Wanted) bool { return w.Store == nil })
	p.Counters.Total.Add(int64(len(wanted)))
	bytes, err = pins.Add(ctx, wanted, func() { p.Counters.Done.Add(1) })
	p.Counters.Bytes.Add(bytes)
	return len(wanted), bytes, err
}

// partsOf returns the bytes that opening a file and decoding some columns will read.
func (t *Table) partsOf(ctx context.Context, reader format.Format, file *File, names []string) (pin.Wanted, error) {
	wanted := pin.Wanted{Store: file.Store, Object: file.Object, Ranges: []format.Range{{Length: file.Size}}}
	if names == nil || t.kind.Text {
		return wanted, nil
	}
	in := &recordedInput{directInput: directInput{ctx, file}}
	opened, err := reader.Open(in)
	if err != nil {
		return wanted, t.damaged(file, err)
	}
	var columns []int
	for i, column := range t.def.Columns {
		if slices.Contains(names, column.Name) || file.Deletes != nil && slices.Contains(file.Deletes.Columns(), i) {
			columns = append(columns, i)
		}
	}
	bound := boundFile{t, file, opened, t.bind(opened.Schema())}
	wanted.Columns, wanted.Ranges = names, in.ranges
	for split := range opened.Splits() {
		wanted.Ranges = append(wanted.Ranges, opened.Ranges(split, bound.storedAmong(columns))...)
	}
	return wanted, nil
}

// recordedInput notes what is read, with a margin before it: how much of a file's end a format
// reads depends on the files that it has met.
type recordedInput struct {
	directInput
	ranges []format.Range
}

func (in *recordedInput) ReadAt(p []byte, offset int64) (int, error) {
	const leastMargin = 32 << 10
	margin := max(int64(len(p))/2, leastMargin)
	in.ranges = append(in.ranges, format.Range{Offset: offset - margin, Length: int64(len(p)) + margin})
	return in.directInput.ReadAt(p, offset)
}

// UnpinStale removes the copies of what is not among all the table's files as they are now and,
// if thorough, those with a damaged block. It returns how many.
func (t *Table) UnpinStale(ctx context.Context, all []File, thorough bool) (int, error) {
	byKey := map[string][]*File{}
	for i := range all {
		byKey[all[i].Key] = append(byKey[all[i].Key], &all[i])
	}
	return t.lake.Pins(t.def).Remove(ctx, func(c *pin.Copy) bool {
		return !slices.ContainsFunc(byKey[c.Key], func(f *File) bool { return c.IsOf(f.Store, f.Object) }) || thorough && !c.IsSound()
	})
}
