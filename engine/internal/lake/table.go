package lake

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/cache"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Table is one statement's view of an external table. It is safe for concurrent use.
type Table struct {
	// OnReject, if set before a scan, is told of each bad row, one call at a time.
	OnReject func(format.Rejection)
	Loading  bool          // As in format.Config,
	Notes    *format.Notes // and so is this.
	// Presumption, if set before any listing, is that of the statement's attempt.
	Presumption *Presumption

	lake        *Lake
	def         *Definition
	snapshot    *snapshotFiles // Nil unless it is an Iceberg table.
	credential  objstore.Credential
	description source.Description
	kind        format.Kind
	labels      map[int]format.Label
	leniency
	statement cache.Statement
	view      uint64
	err       error // Why the table cannot be read.
	access    access
	binding   atomic.Pointer[binding]
	checked   sync.Map // By listingName, the fresh listings that presumed ones were checked against.

	mu        sync.Mutex
	inventory inventory
	listed    [][]File // What each call of the inventory returned.
}

// Open returns a table that Define has completed. It makes no request.
func (l *Lake) Open(def *Definition, credential objstore.Credential) *Table {
	return l.open(def, credential, nil)
}

func (l *Lake) open(def *Definition, credential objstore.Credential, snapshot *snapshotFiles) *Table {
	t := &Table{lake: l, def: def, snapshot: snapshot, credential: credential, statement: l.cache.Begin()}
	t.description = source.Description{Name: def.Name, Storage: source.External, Columns: make([]source.Column, 0, len(def.Columns)+2)}
	for _, column := range def.Columns {
		t.description.Columns = append(t.description.Columns, source.Column{Name: column.Name, Type: column.Type})
	}
	for _, name := range []string{"FILE$PATH", "FILE$NAME"} {
		t.description.Columns = append(t.description.Columns, source.Column{Name: name, Type: textColumn(name).Type, Hidden: true})
	}
	t.err = t.prepare()
	return t
}

func (t *Table) prepare() (err error) {
	if t.kind, err = formatOf(t.def.Format); err != nil {
		return err
	}
	if t.leniency, err = leniencyOf(t.def.Format); err != nil {
		return err
	}
	// What one credential has read is not served to another.
	view := []any{t.credential.AccessKey, t.credential.Profile, t.credential.Instance, t.credential.Anonymous, t.def.Format["type"], t.def.Inferred}
	if t.kind.Text {
		view = append(view, t.def.Format, t.def.storedColumns())
	}
	if t.snapshot != nil && len(t.snapshot.labels) > 0 {
		t.labels, view = t.snapshot.labels, append(view, t.snapshot.labels)
	}
	encoded, err := json.Marshal(view)
	if t.view = xxh3.Hash(encoded); err != nil || t.def.Columns == nil {
		return err
	}
	t.inventory, err = t.newInventory()
	return err
}

func (t *Table) newInventory() (inventory, error) {
	if t.snapshot != nil {
		return t.snapshot, nil
	}
	if len(t.def.PartitionBy) > 0 {
		return t.declaredPartitions()
	}
	places, err := locate(t.lake.client, t.def.URIs, t.def.Format, t.credential)
	inventory := &folders{places: places, paths: newPathReader(t.def, t.storeNull)}
	if t.def.Synced {
		inventory.known = map[string]bool{}
		for _, partition := range t.def.Partitions {
			inventory.known[partition.Folder] = true
		}
	}
	return inventory, err
}

// Describe returns the definition's columns, and then the hidden FILE$PATH and FILE$NAME.
func (t *Table) Describe() *source.Description { return &t.description }

// Width returns the number of columns that are not hidden, which come first.
func (t *Table) Width() int {
	return slices.IndexFunc(t.description.Columns, func(c source.Column) bool { return c.Hidden })
}

// Digest identifies the versions of the files that the statement has listed so far.
func (t *Table) Digest() (digest uint64) {
	if t.snapshot != nil {
		return xxh3.HashString(t.snapshot.Identity())
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var hashes []uint64
	for _, files := range t.listed {
		for i := range files {
			hashes = append(hashes, xxh3.HashStringSeed(files[i].Version, xxh3.HashString(files[i].Key)))
		}
	}
	if len(t.listed) > 1 {
		slices.Sort(hashes)
		hashes = slices.Compact(hashes)
	}
	for _, hash := range hashes {
		digest += hash
	}
	return digest
}

// Files returns the files that a filter does not rule out unopened, in row order.
// If the filter says FirstRows they may be only the first few, with which a later call's start.
func (t *Table) Files(ctx context.Context, filter source.Filter) (Listing, error) {
	if t.err != nil {
		return Listing{}, t.err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	listing, err := t.list(ctx, filter)
	t.noteListed(listing.Files)
	all := listing.Files
	if err != nil || len(all) == 0 {
		return listing, err
	}
	if !slices.ContainsFunc(t.listed, func(files []File) bool { return &files[0] == &all[0] }) {
		t.listed = append(t.listed, all)
	}
	if len(filter.Domains)+len(filter.Tests) == 0 {
		return listing, nil
	}
	listing.Files = make([]File, 0, len(all))
	for i := range all {
		file := &all[i]
		if !excludes(filter, func(column int) (types.Value, bool) { return t.constant(file, column) }) {
			listing.Files = append(listing.Files, *file)
		}
	}
	listing.OtherFiles += len(all) - len(listing.Files)
	listing.OtherPartitions += countPartitions(all) - countPartitions(listing.Files)
	return listing, nil
}

func countPartitions(files []File) int {
	seen := map[string]bool{}
	for i := range files {
		if partition := files[i].Partition; partition != "" {
			seen[partition] = true
		}
	}
	return len(seen)
}

// constant returns a column's value if that is known without opening the file.
func (t *Table) constant(file *File, column int) (types.Value, bool) {
	switch column - len(t.def.Columns) {
	case 0:
		return types.NewText(file.Store.URI("")), true
	case 1:
		return types.NewText(file.Key), true
	}
	value, ok := file.Constants[column]
	return value, ok
}

func (t *Table) newFormat(reject func(format.Rejection) error, noFastPaths bool) (format.Format, error) {
	if t.err != nil {
		return nil, t.err
	}
	return t.kind.New(format.Config{
		Options: t.def.Format, Columns: t.def.storedColumns(), StoreNull: t.storeNull, Loading: t.Loading,
		Reject: reject, Notes: t.Notes, NoFastPaths: noFastPaths, Budget: t.lake.budget, Labels: t.labels,
	})
}

// newDescriber returns the format for opening files whose rows will not be read.
func (t *Table) newDescriber() (format.Format, error) {
	return t.newFormat(func(format.Rejection) error { return nil }, false)
}

func (t *Table) cacheKey(file *File) cache.Key {
	return cache.Key{Store: file.Store.ID(), Object: file.Key, Version: file.Version, View: t.view}
}

// describe opens a file, or finds that it has been.
func (t *Table) describe(ctx context.Context, reader format.Format, file *File, in format.Input, useCache bool) (*cache.Entry, error) {
	if useCache = useCache && file.Version != ""; useCache {
		if entry := t.lake.cache.Find(t.cacheKey(file), t.statement); entry != nil {
			return entry, t.mayUse(ctx, file, entry)
		}
	}
	opened, err := reader.Open(in)
	switch {
	case err != nil:
		return nil, t.damaged(file, err)
	case useCache:
		entry := t.lake.cache.Add(t.cacheKey(file), opened, t.statement)
		if entry.File == opened { // Otherwise another has added it meanwhile, perhaps with its columns.
			t.permit(file, entry)
		}
		return entry, t.mayUse(ctx, file, entry)
	}
	return &cache.Entry{File: opened}, nil
}

// damaged names the file in a format's error.
func (t *Table) damaged(file *File, err error) error { return format.Damaged(file.URI(), err) }

// rejections counts a scan's bad rows against the table's limit.
type rejections struct {
	table *Table
	count int64
}

func (r *rejections) add(row format.Rejection) error {
	t := r.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.count++; t.OnReject != nil {
		t.OnReject(row)
	}
	if r.count <= t.rejectLimit {
		return nil
	}
	where := fmt.Sprintf("%s, row %d", row.File, row.Line)
	if t.kind.Text {
		where = fmt.Sprintf("%s, line %d", row.File, row.Line)
	}
	if row.Column != "" {
		where += ", column " + row.Column
	}
	if t.rejectLimit > 0 || t.OnReject != nil {
		return sqlerr.New(sqlerr.RejectLimitReached, "reject limit of %d reached at %s: %s", t.rejectLimit, where, row.Reason).
			WithHint(`Mend the rows, or raise "rejectlimit".`)
	}
	err := sqlerr.New(sqlerr.ExternalReadFailed, "cannot read %s: %s", where, row.Reason)
	if row.Malformed {
		return err.WithHint("Mend the file, or create the table again with the options that suit it.")
	}
	return err.WithHint(`Declare a type that fits, or create the table with "conversionerrors":"store_null" or a "rejectlimit".`)
}
