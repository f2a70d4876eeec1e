package optimize

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// table is statistics with no rows behind them.
type table struct {
	source.Table
	description source.Description
	rows        float64
	columns     []source.ColumnEstimate
	asked       *atomic.Int64
}

func (t *table) Describe() *source.Description { return &t.description }

func (t *table) Estimate(_ context.Context, columns []int, _ source.Filter) (source.Estimate, error) {
	t.asked.Add(1)
	return source.Estimate{Rows: t.rows, Columns: mapped(columns, func(i int) source.ColumnEstimate { return t.columns[i] })}, nil
}

func (t *table) with(name string, kind types.Kind, estimate source.ColumnEstimate) *table {
	t.description.Columns = append(t.description.Columns, source.Column{Name: name, Type: types.Of(kind)})
	t.columns = append(t.columns, estimate)
	return t
}

// number adds a column of which only the bounds are known, as with a Parquet footer.
func (t *table) number(name string, most int64) *table {
	return t.with(name, types.Number, source.ColumnEstimate{Min: types.NewInt(1), Max: types.NewInt(most)})
}

func (t *table) text(name string, distinct float64) *table {
	return t.with(name, types.Varchar, source.ColumnEstimate{Distinct: distinct})
}

// date adds a column with the days of 2020 to 2024.
func (t *table) date(name string) *table {
	at := func(seconds int64) types.Value { return types.NewExact(types.Date, types.NewDecimal(seconds, 0)) }
	return t.with(name, types.Date, source.ColumnEstimate{Min: at(1577836800), Max: at(1735603200)})
}

// indexed indexes the column added last. A unique index is a primary key.
func (t *table) indexed(name string, unique bool) *table {
	last := len(t.columns) - 1
	t.description.Columns[last].NotNull = unique
	t.description.Indexes = append(t.description.Indexes, &index{name: name, column: last, unique: unique})
	return t
}

type index struct {
	source.Index
	name   string
	column int
	unique bool
}

func (i *index) Name() string   { return i.name }
func (i *index) Columns() []int { return []int{i.column} }
func (i *index) Unique() bool   { return i.unique }

// shop is a star of large lake tables and smaller internal ones.
type shop struct {
	bind.Catalog
	tables map[string]*table
	asked  atomic.Int64
}

func newShop() *shop {
	s := &shop{tables: map[string]*table{}}
	add := func(name string, storage source.Storage, rows float64) *table {
		s.tables[name] = &table{description: source.Description{Name: name, Storage: storage}, rows: rows, asked: &s.asked}
		return s.tables[name]
	}
	add("SALES", source.External, 10e6).number("ID", 10e6).number("BUYER", 200e3).number("ITEM", 50e3).
		number("UNITS", 50).number("PRICE", 1000).date("SOLD").text("CHANNEL", 4).text("REMARK", 0)
	add("REFUNDS", source.External, 300e3).number("SALE", 10e6).number("AMOUNT", 1000)
	add("ITEMS", source.External, 50e3).number("ID", 50e3).text("BRAND", 500).text("TITLE", 0)
	add("BUYERS", source.Internal, 200e3).number("ID", 200e3).indexed("BUYERS_PK", true).
		text("NAME", 150e3).indexed("BUYERS_NAME", false).number("TOWN", 100).indexed("BUYERS_TOWN", false).number("MENTOR", 200e3)
	add("TOWNS", source.Internal, 100).number("ID", 100).indexed("TOWNS_PK", true).text("NAME", 100).text("COUNTY", 10)
	return s
}

func (s *shop) Relation(_ context.Context, ref bind.Reference) (bind.Relation, error) {
	if t := s.tables[ref.Name]; t != nil {
		return bind.Relation{Table: t}, nil
	}
	return bind.Relation{}, sqlerr.New(sqlerr.NoSuchTable, "table %s does not exist", ref.Name)
}

func (s *shop) Names() []string                  { return nil }
func (s *shop) Value(string) (types.Value, bool) { return types.Value{}, false }

func (s *shop) bind(t testing.TB, sql string) *plan.Query {
	t.Helper()
	parsed, err := syntax.ParseQuery(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	query, err := bind.Query(t.Context(), bind.Env{Catalog: s}, parsed)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return query
}

func (s *shop) plan(t testing.TB, sql string, settings config.Settings) *plan.Query {
	t.Helper()
	query := s.bind(t, sql)
	if err := Query(t.Context(), query, settings); err != nil {
		t.Fatalf("%.200s: %v", sql, err)
	}
	return query
}
