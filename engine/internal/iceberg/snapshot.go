package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// Snapshot is one statement's view of a table at one time. Calls of Files must not overlap.
type Snapshot struct {
	*Table
	commit  *Commit // Nil if nothing has been written.
	schema  *schema
	read    map[string][]*record // By manifest: they stay for the statement, even if the Reader forgets them.
	deletes map[string]*deleteFile
}

// At returns a snapshot. The present has the current schema, and the past the one that it had.
func (t *Table) At(when When) (*Snapshot, error) {
	commit, err := t.pick(when)
	if err != nil {
		return nil, damaged(t.name, err)
	}
	s := &Snapshot{Table: t, commit: commit, schema: t.schema(t.CurrentSchemaID), read: map[string][]*record{}, deletes: map[string]*deleteFile{}}
	if when != (When{}) && commit.SchemaID != nil {
		s.schema = cmp.Or(t.schema(*commit.SchemaID), s.schema)
	}
	return s, nil
}

// Identity is the same for two snapshots only if they have the same rows.
func (s *Snapshot) Identity() string {
	if s.commit == nil {
		return ""
	}
	return fmt.Sprint(s.commit.ID, s.commit.Millis, s.commit.ManifestList, s.schema.ID)
}

// Fields returns the columns.
func (s *Snapshot) Fields() []Field { return s.schema.Fields }

// Field returns the column that has or once had an id, or nil.
func (t *Table) Field(id int) *Field { return t.fields[id] }

// FieldIDs returns those of all the columns that there have been, ascending.
func (t *Table) FieldIDs() []int { return slices.Sorted(maps.Keys(t.fields)) }

// FileType returns the format of the data files, judging by one.
func (s *Snapshot) FileType(ctx context.Context) (string, error) {
	list, err := s.list(ctx)
	for _, m := range list {
		if m.Content != dataContent {
			continue
		}
		if records, err := s.records(ctx, m); err != nil {
			return "", err
		} else if len(records) > 0 {
			return records[0].Format, nil
		}
	}
	preferred, _ := s.Properties["write.format.default"].(string)
	return cmp.Or(strings.ToLower(preferred), "parquet"), err
}

func (s *Snapshot) list(ctx context.Context) ([]*manifest, error) {
	if s.commit == nil {
		return nil, nil
	}
	return s.manifests(ctx, s.commit)
}

// DataFile is a file of a snapshot's rows.
type DataFile struct {
	Path, Type string
	Partition  string              // Tells partitions apart; "" if there are none.
	Constants  map[int]types.Value // By field id. The file itself may lack these columns.
	Deletes    *Deletes            // Nil if none apply.
}

// Listing is the files that pruning leaves, oldest first.
type Listing struct {
	Files                       []DataFile
	OtherFiles, OtherPartitions int
	IsUncounted                 bool // Some manifests were not read, so there may be more partitions.
}

// Files returns the data files that may have rows in all the domains, whose columns are field ids.
// It reads only the manifests whose partitions may.
func (s *Snapshot) Files(ctx context.Context, domains []source.Domain) (listing Listing, err error) {
	list, err := s.list(ctx)
	if err != nil {
		return listing, err
	}
	var wanted []*manifest
	for _, m := range list {
		if !s.excludesPartitions(s.spec(m.SpecID), m.Partitions, domains) {
			wanted = append(wanted, m)
		} else if m.Content == dataContent {
			listing.OtherFiles += max(m.Added+m.Existing+m.AddedData+m.ExistingData, 0)
			listing.IsUncounted = true
		}
	}
	records, err := s.readAll(ctx, wanted)
	if err != nil {
		return listing, err
	}
	slices.SortStableFunc(records, func(a, b *record) int { return cmp.Compare(a.sequence, b.sequence) })
	deletes, isKept := s.indexDeletes(records), map[string]bool{}
	for _, r := range records {
		if r.Content != dataContent {
			continue
		}
		keep := !s.excludesFile(r, domains)
		if isKept[r.partition] = isKept[r.partition] || keep; !keep {
			listing.OtherFiles++
			continue
		}
		file := DataFile{Path: r.Path, Type: r.Format, Partition: r.partition, Constants: r.identity}
		if file.Deletes, err = deletes.of(r); err != nil {
			return listing, err
		}
		listing.Files = append(listing.Files, file)
	}
	for partition, kept := range isKept {
		if partition != "" && !kept {
			listing.OtherPartitions++
		}
	}
	return listing, nil
}

func (s *Snapshot) readAll(ctx context.Context, list []*manifest) ([]*record, error) {
	records := make([][]*record, len(list))
	var unread []int
	for i, m := range list {
		var ok bool
		if records[i], ok = s.read[m.Path]; !ok {
			unread = append(unread, i)
		}
	}
	err := parallel.For(ctx, requestsInFlight, len(unread), func(_, i int) (err error) {
		records[unread[i]], err = s.records(ctx, list[unread[i]])
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, i := range unread {
		s.read[list[i].Path] = records[i]
	}
	return slices.Concat(records...), nil
}
