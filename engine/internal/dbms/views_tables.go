package dbms

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/types"
)

// blockBytes is the size of the blocks that the views count in: Oracle's usual one.
const blockBytes = 8192

// subject is a table or a view, with what the dictionary views tell of it.
type subject struct {
	*catalog.Table
	ctx        context.Context
	catalog    *catalog.Catalog
	columns    []source.Column
	rows       *store.Table // Nil unless it has internal rows.
	statistics *stats.Table // Empty, unless analyzed.
	analyzed   bool
}

func newSubject(ctx context.Context, c *catalog.Catalog, t *catalog.Table) (subject, error) {
	gathered, err := c.Statistics(t)
	return subject{t, ctx, c, c.Columns(t), c.Rows(t), either(gathered != nil, gathered, &stats.Table{}), gathered != nil}, err
}

// figure returns a cell that is NULL unless there are statistics.
func (s subject) figure(cell any) any { return when(s.analyzed, cell) }

func (s subject) blocks() any {
	if s.rows == nil {
		return nil
	}
	return s.figure((s.rows.Bytes() + blockBytes - 1) / blockBytes)
}

func (s subject) rowWidth() any { return s.figure(int(math.Round(s.statistics.RowWidth()))) }

func (s subject) isPartitioned() bool { return s.Files != nil && len(s.Files.Partitions) > 0 }

const columnFacts = "TABLE_NAME, COLUMN_NAME, DATA_TYPE, DATA_LENGTH NUMBER, DATA_PRECISION NUMBER, DATA_SCALE NUMBER, " +
	"NULLABLE, COLUMN_ID NUMBER, DATA_DEFAULT, NUM_DISTINCT NUMBER, NUM_NULLS NUMBER"

func tableViews() []View {
	return []View{{
		Name: "TABLES",
		columns: "TABLE_NAME, NUM_ROWS NUMBER, BLOCKS NUMBER, AVG_ROW_LEN NUMBER, DEGREE, SAMPLE_SIZE NUMBER, " +
			"LAST_ANALYZED DATE, PARTITIONED, COMPRESSION, COMPRESS_FOR, EXTERNAL, HYBRID",
		each: func(s subject) ([]Row, error) {
			return only(s.View == nil, s.Name, s.figure(s.statistics.Rows), s.blocks(), s.rowWidth(),
				either(s.Degree == 0, "DEFAULT", strconv.Itoa(s.Degree)), s.figure(s.statistics.SampleRows), s.figure(s.statistics.Analyzed),
				s.isPartitioned(), either(s.Compress == "", "DISABLED", "ENABLED"), s.Compress, s.rows == nil, s.rows != nil && s.Files != nil)
		},
	}, {
		Name: "TAB_COLUMNS", columns: columnFacts,
		each: func(s subject) ([]Row, error) { return s.columnRows(), nil },
	}, {
		Name: "TAB_COLS", columns: columnFacts + ", HIDDEN_COLUMN, VIRTUAL_COLUMN",
		each: func(s subject) (rows []Row, err error) {
			for _, visible := range s.columnRows() {
				rows = append(rows, append(visible, row(false, false)...))
			}
			for _, name := range either(s.Files != nil, []string{"FILE$PATH", "FILE$NAME"}, nil) {
				rows = append(rows, row(s.Name, name, "VARCHAR2", nil, nil, nil, "Y", nil, nil, nil, nil, true, true))
			}
			return rows, nil
		},
	}, {
		Name: "VIEWS", columns: "VIEW_NAME, TEXT_LENGTH NUMBER, TEXT",
		each: func(s subject) ([]Row, error) {
			if s.View == nil {
				return nil, nil
			}
			return []Row{row(s.Name, len(s.View.Text), s.View.Text)}, nil
		},
	}, {
		Name: "OBJECTS", columns: "OBJECT_NAME, OBJECT_TYPE, CREATED DATE, STATUS",
		each: func(s subject) ([]Row, error) {
			rows := []Row{row(s.Name, either(s.View == nil, "TABLE", "VIEW"), s.Created.Truncate(time.Second), "VALID")}
			for _, index := range s.indexes() {
				rows = append(rows, row(index.Name, "INDEX", nil, "VALID"))
			}
			return rows, nil
		},
	}, {
		Name: "TAB_COMMENTS", columns: "TABLE_NAME, TABLE_TYPE, COMMENTS",
		each: func(s subject) ([]Row, error) {
			return []Row{row(s.Name, either(s.View == nil, "TABLE", "VIEW"), s.Comments[""])}, nil
		},
	}, {
		Name: "COL_COMMENTS", columns: "TABLE_NAME, COLUMN_NAME, COMMENTS",
		each: func(s subject) (rows []Row, err error) {
			for _, c := range s.columns {
				rows = append(rows, row(s.Name, c.Name, s.Comments[c.Name]))
			}
			return rows, nil
		},
	}, {
		Name: "SEQUENCES", columns: "SEQUENCE_NAME, MIN_VALUE NUMBER, MAX_VALUE NUMBER, INCREMENT_BY NUMBER, CYCLE_FLAG, CACHE_SIZE NUMBER, LAST_NUMBER NUMBER",
		rows: func(_ context.Context, env *Env) (rows []Row, err error) {
			for _, name := range env.Catalog.SequenceNames() {
				s, err := env.Catalog.Sequence(name)
				if err != nil {
					return nil, err
				}
				rows = append(rows, row(name, s.Min, s.Max, s.Increment, either(s.Cycle, "Y", "N"), either(s.Cache > 1, s.Cache, 0), when(!s.Exhausted, s.Next)))
			}
			return rows, nil
		},
	}, {
		Name: "SEGMENTS", columns: "SEGMENT_NAME, SEGMENT_TYPE, BYTES NUMBER",
		each: func(s subject) ([]Row, error) {
			if s.rows == nil {
				return nil, nil
			}
			return []Row{row(s.Name, "TABLE", s.rows.Bytes())}, nil
		},
	}}
}

func (s subject) columnRows() (rows []Row) {
	for i, c := range s.columns {
		var initial string
		if s.rows != nil {
			initial = s.rows.Schema.Columns[i].Default
		}
		var distinct, nulls any
		if gathered := s.statistics.Columns[c.Name]; gathered != nil {
			distinct, nulls = gathered.Distinct, gathered.Nulls
		}
		t := c.Type
		isTimestamp := strings.HasPrefix(t.Kind.String(), "TIMESTAMP")
		rows = append(rows, row(s.Name, c.Name, either(isTimestamp, t.String(), t.Kind.String()), dataLength(t),
			when(t.Precision > 0, t.Precision), when(t.Precision > 0 || isTimestamp, t.Scale), either(c.NotNull, "N", "Y"), i+1,
			initial, distinct, nulls))
	}
	return rows
}

// dataLength gives the most bytes that Oracle would take for a value.
func dataLength(t types.Type) any {
	lengths := map[types.Kind]int{types.Boolean: 1, types.Number: 22, types.BinaryFloat: 4, types.BinaryDouble: 8,
		types.Date: 7, types.Timestamp: 11, types.TimestampTZ: 13, types.IntervalYM: 5, types.IntervalDS: 11}
	length := t.Length + lengths[t.Kind]
	return when(length > 0, length)
}

func (s subject) indexes() []store.Index {
	if s.rows == nil {
		return nil
	}
	return s.rows.Schema.Indexes
}

func keyViews() []View {
	return []View{{
		Name: "INDEXES", columns: "INDEX_NAME, INDEX_TYPE, TABLE_NAME, UNIQUENESS, DISTINCT_KEYS NUMBER, STATUS, NUM_ROWS NUMBER",
		each: func(s subject) (rows []Row, err error) {
			for _, index := range s.indexes() {
				rows = append(rows, row(index.Name, "NORMAL", s.Name, either(index.Unique, "UNIQUE", "NONUNIQUE"),
					s.distinctKeys(index), "VALID", s.figure(s.statistics.Rows)))
			}
			return rows, nil
		},
	}, {
		Name: "IND_COLUMNS", columns: "INDEX_NAME, TABLE_NAME, COLUMN_NAME, COLUMN_POSITION NUMBER, DESCEND",
		each: func(s subject) (rows []Row, err error) {
			for _, index := range s.indexes() {
				for i, name := range s.rows.Schema.ColumnNames(index) {
					rows = append(rows, row(index.Name, s.Name, name, i+1, "ASC"))
				}
			}
			return rows, nil
		},
	}, {
		Name: "CONSTRAINTS", columns: "CONSTRAINT_NAME, CONSTRAINT_TYPE, TABLE_NAME, SEARCH_CONDITION, STATUS, INDEX_NAME, R_CONSTRAINT_NAME",
		each: func(s subject) (rows []Row, err error) {
			for _, c := range s.constraints() {
				rows = append(rows, row(c.name, c.kind, s.Name, c.condition, "ENABLED", c.index, c.parentKey))
			}
			return rows, nil
		},
	}, {
		Name: "CONS_COLUMNS", columns: "CONSTRAINT_NAME, TABLE_NAME, COLUMN_NAME, POSITION NUMBER",
		each: func(s subject) (rows []Row, err error) {
			for _, c := range s.constraints() {
				for i, name := range c.columns {
					rows = append(rows, row(c.name, s.Name, name, when(c.kind != "C", i+1)))
				}
			}
			return rows, nil
		},
	}}
}

// distinctKeys is known for a unique key and for one of a single column.
func (s subject) distinctKeys(index store.Index) any {
	if gathered := s.statistics.Columns[s.rows.Schema.ColumnNames(index)[0]]; len(index.Columns) == 1 && !index.Primary && gathered != nil {
		return gathered.Distinct
	}
	return when(index.Unique, s.figure(s.statistics.Rows))
}

type constraint struct {
	name, kind, index    string
	columns              []string
	condition, parentKey string
}

func (s subject) constraints() (all []constraint) {
	if s.rows == nil {
		return nil
	}
	for _, index := range s.indexes() {
		if index.Constraint != "" {
			all = append(all, constraint{name: index.Constraint, kind: either(index.Primary, "P", "U"), index: index.Name, columns: s.rows.Schema.ColumnNames(index)})
		}
	}
	for _, check := range s.rows.Schema.Checks {
		all = append(all, constraint{name: check.Name, kind: "C", columns: s.rows.Schema.ColumnNames(store.Index{Columns: check.IDs()}), condition: check.Condition})
	}
	for _, key := range s.rows.Schema.ForeignKeys {
		all = append(all, constraint{name: key.Name, kind: "R", columns: s.rows.Schema.ColumnNames(store.Index{Columns: key.Columns}), parentKey: key.Key})
	}
	for _, c := range s.rows.Schema.Columns {
		if c.NotNull {
			all = append(all, constraint{name: "SYS_NN_" + s.Name + "_" + c.Name, kind: "C", columns: []string{c.Name}, condition: `"` + c.Name + `" IS NOT NULL`})
		}
	}
	return all
}
