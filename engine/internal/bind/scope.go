package bind

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// relation is a plan, and the names by which SQL knows its columns.
type relation struct {
	node   plan.Node
	fields []field
}

// field is a name for a column.
type field struct {
	table, name string
	column      *plan.Column
	hidden      bool // Left out of * and of table.*.
	merged      bool // Joined by USING: the bare name and * mean the join's column instead.
}

func (r *relation) columns() []*plan.Column { return columnsOf(r.fields) }

func columnsOf(fields []field) []*plan.Column {
	columns := make([]*plan.Column, len(fields))
	for i, f := range fields {
		columns[i] = f.column
	}
	return columns
}

func (r *relation) branch() plan.Branch { return plan.Branch{Plan: r.node, Columns: r.columns()} }

// renewed returns fields with the same names, and new columns of the same types.
func renewed(fields []field) []field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		fields[i].column = &plan.Column{Qualifier: f.column.Qualifier, Name: f.name, Typ: f.column.Typ}
	}
	return fields
}

// inStar reports whether a bare * stands for the field.
func (f field) inStar() bool { return !f.hidden && !f.merged }

// scope is the columns that an expression may name: those of its own query block, and
// through outer those of the blocks around it.
type scope struct {
	fields []field
	outer  *scope
	around *clause // The clause of outer's block that this block is a subquery in, if it is one.
	ctes   *cte    // The innermost query of a WITH clause that is in sight.
	uses   int     // How many names have been found in fields.

	mentions []mention // Of fields, outside aggregates.
}

// mention is a place where a column was named.
type mention struct {
	column *plan.Column
	at     sqlerr.Span
}

// placeOf returns where column was first named within a span, or else the span.
func (s *scope) placeOf(column *plan.Column, within sqlerr.Span) sqlerr.Span {
	place := within
	for _, m := range slices.Backward(s.mentions) {
		if m.column == column && m.at.Start >= within.Start && (m.at.End <= within.End || place == within) {
			place = m.at
		}
	}
	return place
}

// inner returns a scope inside s, which may be nil.
func (s *scope) inner(fields []field) *scope {
	if s == nil {
		return &scope{fields: fields}
	}
	return &scope{fields: fields, outer: s, ctes: s.ctes}
}

// totalUses grows whenever a column of s, or of a scope around it, is named.
func (s *scope) totalUses() int {
	uses := 0
	for ; s != nil; s = s.outer {
		uses += s.uses
	}
	return uses
}

// find returns the field that [table.]name means in s alone, or nil.
func (s *scope) find(table, name string, at sqlerr.Span) (*field, error) {
	var found *field
	for i := range s.fields {
		f := &s.fields[i]
		if f.name != name || table != "" && f.table != table || table == "" && f.merged {
			continue
		}
		if found != nil && found.column != f.column {
			return nil, ambiguous(at, found, f)
		}
		found = f
	}
	if found != nil {
		s.uses++
		s.mentions = append(s.mentions, mention{found.column, at})
	}
	return found, nil
}

func ambiguous(at sqlerr.Span, a, b *field) error {
	name := syntax.QuoteName(a.name)
	err := sqlerr.At(at, ambiguousColumn, "%s: column ambiguously specified", name)
	if a.table == "" || b.table == "" || a.table == b.table {
		return err.WithHint("Give the columns that have this name different aliases.")
	}
	return err.WithHint("Write %s.%s or %s.%[2]s.", syntax.QuoteName(a.table), name, syntax.QuoteName(b.table))
}

// field returns the field that a PIVOT, an UNPIVOT or a USING clause names.
func (r *relation) field(name syntax.Ident) (*field, error) {
	s := &scope{fields: r.fields}
	f, err := s.find("", name.Name, name.At)
	if f == nil && err == nil {
		err = s.unknown([]syntax.Ident{name}, name.At, nil)
	}
	return f, err
}

// unknown is the error for a name that no scope has. others are names that are not columns.
func (s *scope) unknown(parts []syntax.Ident, at sqlerr.Span, others []string) *sqlerr.Error {
	table, name := splitName(parts)
	var columns, tables []string
	for ; s != nil; s = s.outer {
		for _, f := range s.fields {
			if f.table != "" && !slices.Contains(tables, f.table) {
				tables = append(tables, f.table)
			}
			if table == "" || f.table == table {
				columns = append(columns, syntax.QuoteName(f.name))
			}
		}
	}
	err := sqlerr.At(at, sqlerr.InvalidIdentifier, "%s: invalid identifier", quoted(parts))
	switch last := parts[len(parts)-1]; {
	case table != "" && len(columns) == 0 && len(tables) > 0:
		return err.WithHint("No table here is called %s. There is %s.", table, strings.Join(tables, ", "))
	case table == "" && last.Quoted && name != strings.ToUpper(name):
		err = err.WithHint("Double quotes make a name, and keep its case. Text goes in single quotes.")
	}
	for _, column := range columns {
		if strings.EqualFold(strings.Trim(column, `"`), name) {
			return err.WithHint("Did you mean %s?", column)
		}
	}
	return err.Suggest(name, append(columns, others...))
}

// splitName gives the table and column of [schema.][table.]column.
func splitName(parts []syntax.Ident) (table, name string) {
	last := len(parts) - 1
	if last > 0 {
		table = parts[last-1].Name
	}
	return table, parts[last].Name
}

func dotted(parts []syntax.Ident) string { return strings.Join(namesOf(parts), ".") }

func quoted(parts []syntax.Ident) string { return `"` + strings.Join(namesOf(parts), `"."`) + `"` }

func namesOf(idents []syntax.Ident) []string {
	names := make([]string, len(idents))
	for i, ident := range idents {
		names[i] = ident.Name
	}
	return names
}
