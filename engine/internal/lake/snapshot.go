package lake

import (
	"context"
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// snapshotFiles is the inventory of an Iceberg table.
type snapshotFiles struct {
	*iceberg.Snapshot
	def      *Definition
	labels   map[int]format.Label
	asIs     map[int]int   // For each field id, the column that has its values unconverted.
	initial  []types.Value // Each column's value in the files that lack it.
	versions versions
}

// newSnapshotFiles adds columns to the definition for the fields that it lacks or that were
// dropped, since equality deletes may name any.
func newSnapshotFiles(snapshot *iceberg.Snapshot, def *Definition) (*snapshotFiles, error) {
	s := &snapshotFiles{Snapshot: snapshot, def: def, labels: snapshot.Labels(), asIs: map[int]int{}, versions: versions{}}
	for i, column := range def.Columns {
		if holdsAsIs(column, s.Field(column.FieldID)) {
			s.asIs[column.FieldID] = i
		}
	}
	def.Columns = slices.Clip(def.Columns)
	for _, id := range s.FieldIDs() {
		column, err := s.Field(id).Column()
		if err == nil && !slices.ContainsFunc(def.Columns, func(c format.Column) bool { return c.FieldID == id }) {
			column.Name, s.asIs[id] = fmt.Sprintf("FIELD$%d", id), len(def.Columns)
			def.Columns = append(def.Columns, column)
		}
	}
	for _, column := range def.Columns {
		value, err := convertValue(s.Field(column.FieldID).Initial(), column)
		if err != nil {
			return nil, err
		}
		s.initial = append(s.initial, value)
	}
	return s, nil
}

// convertValue gives a value from the metadata its column's type.
func convertValue(value types.Value, column format.Column) (types.Value, error) {
	if value.IsNull() || value.Kind == column.Type.Kind {
		return value, nil
	}
	var c converter
	if c.reset(value.Kind, column.Type, demands{}); c.kernel == nil {
		return asKind(value, column.Type.Kind), nil
	}
	converted, err := c.convert(vector.FromValues(value.Kind, value), func(_ int, reason string) error {
		return sqlerr.New(sqlerr.ExternalReadFailed, "cannot read column %s from the Iceberg table's metadata: %s", column.Name, reason)
	})
	if err != nil {
		return value, err
	}
	return converted.Value(0, column.Type.Kind), nil
}

// match returns where each of the table's columns is among a file's, or -1.
func (s *snapshotFiles) match(stored []format.Column) []int {
	ids, positions := s.Identify(stored), make([]int, len(s.def.Columns))
	for i, column := range s.def.Columns {
		positions[i] = slices.Index(ids, column.FieldID)
	}
	return positions
}

func (s *snapshotFiles) Files(ctx context.Context, filter source.Filter) (Listing, error) {
	var domains []source.Domain
	for _, domain := range filter.Domains {
		if domain.Column >= len(s.def.Columns) {
			continue
		}
		if column := s.def.Columns[domain.Column]; holdsAsIs(column, s.Field(column.FieldID)) {
			domain.Column = column.FieldID
			domains = append(domains, domain)
		}
	}
	found, err := s.Snapshot.Files(ctx, domains)
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{OtherFiles: found.OtherFiles, OtherPartitions: found.OtherPartitions, IsUncounted: found.IsUncounted}
	dropped := map[string]bool{}
	for _, data := range found.Files {
		file, err := s.describe(data)
		switch {
		case err != nil:
			return Listing{}, err
		case excludes(filter, among(file.Constants)):
			listing.OtherFiles, dropped[file.Partition] = listing.OtherFiles+1, true
		default:
			listing.Files = append(listing.Files, file)
		}
	}
	listing.OtherPartitions += len(dropped)
	return listing, iceberg.Missing(s.versions.find(ctx, listing.Files))
}

func (s *snapshotFiles) describe(data iceberg.DataFile) (file File, err error) {
	if data.Type != s.def.Iceberg.FileType {
		return file, sqlerr.New(sqlerr.Unimplemented, "%s was defined over %s files, but %s is %s, and Iceberg tables of mixed formats are not supported",
			s.def.Name, s.def.Iceberg.FileType, data.Path, data.Type).WithHint("Rewrite the data files in one format, and create the table again.")
	}
	if file.Partition = data.Partition; len(data.Constants) > 0 {
		file.Constants = make(map[int]types.Value, len(data.Constants))
		for i, column := range s.def.Columns {
			if value, ok := data.Constants[column.FieldID]; ok {
				if file.Constants[i], err = convertValue(value, column); err != nil {
					return file, err
				}
			}
		}
	}
	if data.Deletes != nil {
		deletes := snapshotDeletes{files: data.Deletes}
		for _, id := range data.Deletes.Fields {
			column, ok := s.asIs[id]
			if !ok {
				stored, _ := s.Field(id).Column()
				return file, sqlerr.New(sqlerr.Unimplemented, "%s has equality deletes by column %s, which is declared with another type than its own",
					s.def.Name, stored.Name).WithHint("Declare it as %s, and convert it in queries.", stored.Type)
			}
			deletes.columns = append(deletes.columns, column)
		}
		file.Deletes = deletes
	}
	file.Store, file.Key, err = s.Locate(data.Path)
	return file, err
}

type snapshotDeletes struct {
	files   *iceberg.Deletes
	columns []int
}

func (d snapshotDeletes) Columns() []int { return d.columns }

func (d snapshotDeletes) Load(ctx context.Context) (MarkDeleted, error) {
	deleted, err := d.files.Load(ctx)
	return deleted.Mark, err
}
