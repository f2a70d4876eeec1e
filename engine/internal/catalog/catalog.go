// Package catalog gives names to things: tables of every kind, views, sequences, credentials and statistics.
//
// It keeps them as entries in the store, so they are committed, rolled back and shared between
// processes as rows are. A Catalog serves one statement, and sees that statement's snapshot. What
// it returns is shared with other statements: to change something, copy it and put it back.
//
// There is one schema. A name that is qualified with any schema means the same as one that is not.
package catalog

import (
	"maps"
	"time"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Owner is the name of the one user and schema.
const Owner = "LAKEBOOK"

// Entries' keys start with these. A conflict's message quotes the key.
const (
	tablePrefix      = "table "
	statisticsPrefix = "the statistics of "
	credentialPrefix = "credential "
)

// Table is a table or a view. A hybrid table has both rows and files.
type Table struct {
	Name     string
	Created  time.Time
	RowsID   string           `json:",omitempty"` // Of its internal table, in the store.
	Files    *lake.Definition `json:",omitempty"`
	View     *View            `json:",omitempty"`
	Degree   int              `json:",omitempty"` // 0 for automatic.
	Compress string           `json:",omitempty"` // As it was declared. Every table is encoded alike.

	Comments map[string]string `json:",omitempty"` // By column, with the table's own under "".
}

// View is a stored query.
type View struct {
	Text    string
	Columns []source.Column // As they were when it was created.
	Renamed bool            `json:",omitempty"` // The names are not the query's own.
}

// Catalog is the names that one statement sees.
type Catalog struct {
	Tx   *store.Tx
	Lake *lake.Lake
	// Presumption, if set, is given to the tables that are opened.
	Presumption *lake.Presumption
	Notes       format.Notes // Of the text files that the statement reads.

	opened map[opening]*lake.Table
}

// Names returns the names of the tables and views, in order.
func (c *Catalog) Names() []string { return c.Tx.Keys(tablePrefix) }

// Find returns the table or view with a name, or nil.
func (c *Catalog) Find(name string) (*Table, error) {
	return store.Decode[Table](c.Tx.Entry(tablePrefix + name))
}

// Table is Find for a name that must exist.
func (c *Catalog) Table(name string) (*Table, error) {
	t, err := c.Find(name)
	if t == nil && err == nil {
		err = sqlerr.New(sqlerr.NoSuchTable, "table or view %s does not exist", name).Suggest(name, c.Names())
	}
	return t, err
}

// Tables returns every table and view, by name.
func (c *Catalog) Tables() (tables []*Table, err error) {
	for _, name := range c.Names() {
		t, err := c.Table(name)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	return tables, nil
}

// CheckFree fails if a table, a view or a sequence has the name.
func (c *Catalog) CheckFree(name string) error {
	if name == "DUAL" || c.Tx.Entry(tablePrefix+name) != nil || c.Tx.Entry(sequencePrefix+name) != nil {
		return sqlerr.New(sqlerr.NameInUse, "name %s is already used by an existing object", name).
			WithHint("Drop that first, or choose another name.")
	}
	return nil
}

// Put adds a table or a view, or replaces its definition.
func (c *Catalog) Put(t *Table) error { return c.Tx.Put(tablePrefix+t.Name, t) }

// EditComments changes the comments of a table or a view. One that edit leaves empty is removed.
func (c *Catalog) EditComments(name string, edit func(map[string]string)) error {
	t, err := c.Table(name)
	if err != nil {
		return err
	}
	edited := *t
	edited.Comments = map[string]string{}
	maps.Copy(edited.Comments, t.Comments)
	edit(edited.Comments)
	maps.DeleteFunc(edited.Comments, func(_, text string) bool { return text == "" })
	return c.Put(&edited)
}

// Drop removes a table or a view, with its rows, indexes, identity and statistics.
func (c *Catalog) Drop(t *Table) {
	if rows := c.Rows(t); rows != nil {
		for _, column := range rows.Schema.Columns {
			c.DropSequence(column.Sequence)
		}
		c.Tx.DropTable(t.RowsID)
	}
	c.Tx.Remove(tablePrefix + t.Name)
	c.DeleteStatistics(t)
}

// Rename gives a table or a view a name that is free.
func (c *Catalog) Rename(t *Table, name string) error {
	gathered, err := c.Statistics(t)
	if err != nil {
		return err
	}
	renamed := *t
	renamed.Name = name
	if t.Files != nil {
		files := *t.Files
		files.Name, renamed.Files = name, &files
	}
	if rows := c.Rows(t); rows != nil {
		schema := rows.Schema.Clone()
		schema.Name = name
		c.Tx.Alter(t.RowsID, schema)
	}
	c.Tx.Remove(tablePrefix + t.Name)
	if c.DeleteStatistics(t); gathered != nil {
		if err := c.PutStatistics(&renamed, gathered); err != nil {
			return err
		}
	}
	return c.Put(&renamed)
}

// Rows returns a table's internal rows, or nil if it is a view or external.
func (c *Catalog) Rows(t *Table) *store.Table { return c.Tx.Table(t.RowsID) }

// Columns returns the visible columns of a table or a view, without touching the lake.
func (c *Catalog) Columns(t *Table) (columns []source.Column) {
	switch rows := c.Rows(t); {
	case t.View != nil:
		return t.View.Columns
	case rows != nil:
		for position, column := range rows.Schema.Columns {
			columns = append(columns, source.Column{Name: column.Name, Type: column.Type, NotNull: rows.Schema.Required(position)})
		}
	case t.Files != nil:
		for _, column := range t.Files.Columns {
			columns = append(columns, source.Column{Name: column.Name, Type: column.Type})
		}
	}
	return columns
}

// LoadedColumns returns the columns that files loaded into a table must supply: all but an identity
// that is always generated.
func (c *Catalog) LoadedColumns(t *Table) (columns []source.Column) {
	for position, column := range c.Columns(t) {
		if stored := c.Rows(t).Schema.Columns[position]; !stored.Always {
			column.NotNull = column.NotNull && !stored.OnNull
			columns = append(columns, column)
		}
	}
	return columns
}

// Index is an index, and the table that it is on.
type Index struct {
	store.Index
	Table *Table
	Rows  *store.Table
}

// Indexes returns the indexes of every table.
func (c *Catalog) Indexes() (indexes []Index, err error) {
	tables, err := c.Tables()
	for _, t := range tables {
		if rows := c.Rows(t); rows != nil {
			for _, index := range rows.Schema.Indexes {
				indexes = append(indexes, Index{index, t, rows})
			}
		}
	}
	return indexes, err
}

// Statistics returns a table's statistics, or nil.
func (c *Catalog) Statistics(t *Table) (*stats.Table, error) {
	return store.Decode[stats.Table](c.Tx.Entry(statisticsPrefix + t.Name))
}

// PutStatistics sets a table's statistics.
func (c *Catalog) PutStatistics(t *Table, gathered *stats.Table) error {
	return c.Tx.Put(statisticsPrefix+t.Name, gathered)
}

// DeleteStatistics removes a table's statistics.
func (c *Catalog) DeleteStatistics(t *Table) { c.Tx.Remove(statisticsPrefix + t.Name) }
