package iceberg

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// pathFieldID is that of the column in which position deletes name their data files.
const pathFieldID = 2147483546

// deleteIndex finds the delete files that apply to a data file.
type deleteIndex struct {
	byPartition map[string][]*deleteFile
	byPath      map[string][]*deleteFile // Position deletes that are all of one file.
}

func (s *Snapshot) indexDeletes(records []*record) deleteIndex {
	index := deleteIndex{map[string][]*deleteFile{}, map[string][]*deleteFile{}}
	for _, r := range records {
		if r.Content == dataContent {
			continue
		}
		name := r.Path + "\x00" + r.Referenced // Deletion vectors share files.
		if s.deletes[name] == nil {
			s.deletes[name] = &deleteFile{record: r, snapshot: s}
		}
		if path := r.onlyTarget(); path != "" {
			index.byPath[path] = append(index.byPath[path], s.deletes[name])
		} else {
			index.byPartition[r.partition] = append(index.byPartition[r.partition], s.deletes[name])
		}
	}
	return index
}

// onlyTarget returns the data file that all of a delete file's rows name, if that is known.
func (r *record) onlyTarget() string {
	lower, _ := r.Lower.get(pathFieldID)
	if upper, _ := r.Upper.get(pathFieldID); r.Referenced == "" && r.Content == positionDeletes && slices.Equal(lower, upper) {
		return string(lower)
	}
	return r.Referenced
}

// of returns nil if no delete file applies. Position deletes reach the files of their own commit,
// and equality deletes only earlier ones. Those of no partition reach every partition.
func (index deleteIndex) of(data *record) (*Deletes, error) {
	candidates := slices.Concat(index.byPath[data.Path], index.byPartition[""])
	if data.partition != "" {
		candidates = append(candidates, index.byPartition[data.partition]...)
	}
	var d Deletes
	for _, file := range candidates {
		if file.sequence < data.sequence || file.sequence == data.sequence && file.Content == equalityDeletes {
			continue
		}
		if err := file.check(); err != nil {
			return nil, err
		}
		d.files = append(d.files, file)
		for _, id := range file.keyIDs() {
			if !slices.Contains(d.Fields, id) {
				d.Fields = append(d.Fields, id)
			}
		}
	}
	if d.path = data.Path; d.files == nil {
		return nil, nil
	}
	return &d, nil
}

// Deletes is the delete files that apply to one data file.
type Deletes struct {
	Fields []int // The ids of the columns whose values decide whether a row is deleted.

	path  string
	files []*deleteFile
}

// Deleted tells which rows of a data file are deleted. It is safe for concurrent use.
type Deleted struct {
	positions []int64 // Ascending.
	matchers  []matcher
}

// matcher is the equality deletes that have the same columns.
type matcher struct {
	columns []int // Positions among the Deletes' fields.
	sets    []map[string]struct{}
}

// Load reads the delete files, each once in a statement.
func (d *Deletes) Load(ctx context.Context) (*Deleted, error) {
	loaded := make([]*deletedRows, len(d.files))
	err := parallel.For(ctx, requestsInFlight/4, len(d.files), func(_, i int) (err error) {
		loaded[i], err = d.files[i].load(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	var deleted Deleted
	for i, rows := range loaded {
		if deleted.positions = append(deleted.positions, rows.positions[d.path]...); len(rows.keys) == 0 {
			continue
		}
		var columns []int
		for _, id := range d.files[i].keyIDs() {
			columns = append(columns, slices.Index(d.Fields, id))
		}
		if m := find(deleted.matchers, func(m matcher) bool { return slices.Equal(m.columns, columns) }); m != nil {
			m.sets = append(m.sets, rows.keys)
		} else {
			deleted.matchers = append(deleted.matchers, matcher{columns, []map[string]struct{}{rows.keys}})
		}
	}
	slices.Sort(deleted.positions)
	return &deleted, nil
}

// Mark sets the flag of each deleted row of a batch, which starts at a row of the file and has a
// column for each of the Deletes' fields.
func (d *Deleted) Mark(firstRow int64, columns []*vector.Vector, deleted []bool) error {
	next, _ := slices.BinarySearch(d.positions, firstRow)
	for ; next < len(d.positions) && d.positions[next] < firstRow+int64(len(deleted)); next++ {
		deleted[d.positions[next]-firstRow] = true
	}
	var key []byte
	for _, m := range d.matchers {
		for row := range deleted {
			key = key[:0]
			for _, column := range m.columns {
				key = appendKey(key, columns[column], row)
			}
			for i := 0; i < len(m.sets) && !deleted[row]; i++ {
				_, deleted[row] = m.sets[i][string(key)]
			}
		}
	}
	return nil
}

// appendKey appends bytes that are the same for equal values, however they are held. NULL equals NULL.
func appendKey(key []byte, v *vector.Vector, row int) []byte {
	switch v, row = v.Locate(row); {
	case v.IsNull(row):
		return append(key, 0)
	case v.Form == vector.Texts:
		return append(binary.AppendUvarint(append(key, 1), uint64(len(v.Text(row)))), v.Text(row)...)
	case v.Form == vector.Floats && math.IsNaN(v.Floats[row]):
		return append(key, 2)
	case v.Form == vector.Floats:
		return binary.LittleEndian.AppendUint64(append(key, 3), math.Float64bits(v.Floats[row]))
	}
	return append(v.Decimal(row).Normalize().Append(append(key, 4)), ';')
}
