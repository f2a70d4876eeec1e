package store

import (
	"maps"
	"slices"

	"github.com/lakebook/lakebook/engine/types"
)

// Schema defines an internal table. One that is in a Table is never changed: edit a Clone.
type Schema struct {
	Name        string
	Columns     []Column
	Indexes     []Index      `json:",omitempty"`
	Checks      []Check      `json:",omitempty"`
	ForeignKeys []ForeignKey `json:",omitempty"`
	NextColumn  int          // The ID that the next column added will get.
}

// Column is a column of an internal table.
type Column struct {
	ID       int // Segments know the column by this, so that it can be renamed or dropped freely.
	Name     string
	Type     types.Type
	NotNull  bool        `json:",omitempty"`
	Default  string      `json:",omitempty"` // An expression's text.
	OnNull   bool        `json:",omitempty"` // The default also takes the place of an inserted NULL.
	Sequence string      `json:",omitempty"` // The one that an identity column's default draws from.
	Always   bool        `json:",omitempty"` // It takes no value but its default.
	Fill     types.Value `json:",omitzero"`  // Its value in the segments that are older than it.
}

// Index finds rows by key, and may enforce a constraint.
type Index struct {
	Name       string
	Columns    []int  // IDs.
	Unique     bool   `json:",omitempty"`
	Primary    bool   `json:",omitempty"`
	Constraint string `json:",omitempty"` // The name of the key that it enforces.
}

// Check is a condition that no row may make false. The store only keeps it.
type Check struct {
	Name, Condition string
	Columns         map[string]int // IDs, by the names that they had when Condition was written.
}

// IDs returns the columns that the condition uses.
func (c Check) IDs() []int { return slices.Sorted(maps.Values(c.Columns)) }

// Clone returns a copy to edit.
func (s *Schema) Clone() *Schema {
	return &Schema{s.Name, slices.Clone(s.Columns), slices.Clone(s.Indexes), slices.Clone(s.Checks), slices.Clone(s.ForeignKeys), s.NextColumn}
}

// AddColumn gives a column its ID, and adds it.
func (s *Schema) AddColumn(c Column) {
	c.ID = s.NextColumn
	s.Columns = append(s.Columns, c)
	s.NextColumn++
}

// Position returns where the column with an ID is, or -1.
func (s *Schema) Position(id int) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return c.ID == id })
}

// Positions returns where an index's columns are.
func (s *Schema) Positions(index Index) []int {
	positions := make([]int, len(index.Columns))
	for i, id := range index.Columns {
		positions[i] = s.Position(id)
	}
	return positions
}

// ColumnNames returns the names of an index's columns.
func (s *Schema) ColumnNames(index Index) []string {
	names := make([]string, len(index.Columns))
	for i, position := range s.Positions(index) {
		names[i] = s.Columns[position].Name
	}
	return names
}

// PrimaryKey returns the index of the primary key, if there is one.
func (s *Schema) PrimaryKey() (Index, bool) {
	for _, index := range s.Indexes {
		if index.Primary {
			return index, true
		}
	}
	return Index{}, false
}

// Required reports whether the column at a position refuses NULL, by itself or as part of the
// primary key.
func (s *Schema) Required(position int) bool {
	key, _ := s.PrimaryKey()
	return s.Columns[position].NotNull || slices.Contains(key.Columns, s.Columns[position].ID)
}
