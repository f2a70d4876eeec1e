package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/exec"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// TableKind says what holds a table's rows.
type TableKind string

// The kinds of table.
const (
	InternalTable  TableKind = "TABLE"
	ExternalTable  TableKind = "EXTERNAL TABLE"
	HybridTable    TableKind = "HYBRID TABLE"
	View           TableKind = "VIEW"
	DictionaryView TableKind = "DICTIONARY VIEW"
)

// Table describes a table or view.
type Table struct {
	Name       string
	Kind       TableKind
	Comment    string
	Columns    []Column
	PrimaryKey []string
	Rows       int64  // -1 when it is not known without reading the lake.
	Location   string // An external table's URIs, without their secrets.
	Format     string // An external table's format options, as JSON.
	Credential string // The name of an external table's credential.
}

// Tables lists the user's tables and views by name, without touching the lake.
func (s *Session) Tables() (tables []Table, err error) {
	err = s.read(context.Background(), func(st *statement) error {
		all, err := st.Catalog.Tables()
		for _, t := range all {
			tables = append(tables, publicTable(st.Catalog, t))
		}
		return err
	})
	return tables, err
}

func publicTable(c *catalog.Catalog, t *catalog.Table) Table {
	table := Table{Name: t.Name, Kind: View, Comment: t.Comments[""], Columns: publicColumns(c.Columns(t)), Rows: -1}
	for i, column := range table.Columns {
		table.Columns[i].Comment = t.Comments[column.Name]
	}
	switch rows := c.Rows(t); {
	case t.Files != nil:
		table.Location, table.Format, table.Credential = objstore.Redact(t.Files.URIs), dbms.FormatText(t.Files), t.Files.Credential
		if table.Kind = ExternalTable; rows != nil {
			table.Kind = HybridTable
		}
	case rows != nil:
		table.Kind, table.Rows = InternalTable, rows.Rows()
		if key, ok := rows.Schema.PrimaryKey(); ok {
			table.PrimaryKey = rows.Schema.ColumnNames(key)
		}
	}
	return table
}

// DictionaryViews lists the USER_* views.
func DictionaryViews() (views []Table) {
	for _, v := range dbms.Views() {
		views = append(views, Table{Name: "USER_" + v.Name, Kind: DictionaryView, Columns: publicColumns(v.Columns()), Rows: -1})
	}
	return views
}

// Routine is a function or a DBMS_* procedure, for completion and help.
type Routine struct {
	Name      string // ROUND, or DBMS_CLOUD.LIST_OBJECTS.
	Category  string
	Signature string
	Help      string
	Example   string // An expression, for a function.
}

// Routines lists the SQL functions and the DBMS_* subprograms by name.
func Routines() (routines []Routine) {
	for _, d := range function.Declarations() {
		routines = append(routines, Routine{d.Name, d.Topic, d.Signature(), d.Summary, d.Example})
	}
	for _, r := range dbms.Routines() {
		pkg, _, _ := strings.Cut(r.Name, ".")
		routines = append(routines, Routine{Name: r.Name, Category: pkg, Signature: r.Signature(), Help: r.Summary})
	}
	slices.SortFunc(routines, func(a, b Routine) int { return strings.Compare(a.Name, b.Name) })
	return routines
}

// describe answers DESCRIBE with a row for each column.
func (st *statement) describe(s *syntax.Describe) error {
	columns, err := st.columnsOfName(s.Name)
	if err != nil {
		return err
	}
	text := types.Of(types.Varchar)
	st.result.Columns = []Column{{Name: "NAME", Type: text}, {Name: "NULL?", Type: text}, {Name: "TYPE", Type: text}}
	batch := &vector.Batch{Columns: []*vector.Vector{vector.New(text.Kind), vector.New(text.Kind), vector.New(text.Kind)}, Rows: len(columns)}
	for _, c := range columns {
		var nullability string
		if c.NotNull {
			nullability = "NOT NULL"
		}
		for i, cell := range []string{c.Name, nullability, c.Type.String()} {
			batch.Columns[i].AppendText([]byte(cell))
		}
	}
	if err := st.deliver(batch); err != exec.ErrStop {
		return err
	}
	return nil
}

func (st *statement) columnsOfName(name syntax.ObjectName) ([]source.Column, error) {
	if t, err := st.Catalog.Find(name.Name); t != nil && t.View == nil {
		return st.Catalog.Columns(t), err
	}
	query, err := st.bindText("SELECT * FROM " + syntax.QuoteName(name.Name))
	if err != nil {
		placed := *sqlerr.From(err)
		placed.Span = name.Span()
		return nil, &placed
	}
	return columnsOf(query), nil
}
