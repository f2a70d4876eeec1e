package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// values binds a table value constructor.
func (b *binder) values(v *syntax.Values, outer *scope) (r *relation, err error) {
	columns := make([]*plan.Column, len(v.Rows[0].Items))
	tuples, subqueries := make([][]plan.Expr, len(v.Rows)), make([]steps, len(v.Rows))
	for i, row := range v.Rows {
		if err := checkCount(len(row.Items), len(columns), row.At); err != nil {
			return nil, err
		}
		c := &clause{binder: b, name: "VALUES", scope: outer.inner(nil), steps: &subqueries[i]}
		if tuples[i], err = mapAll(row.Items, c.expr); err != nil {
			return nil, err
		}
	}
	for i := range columns {
		at := func(row int) sqlerr.Span { return v.Rows[row].Items[i].Span() }
		if columns[i], err = b.unify("COLUMN"+strconv.Itoa(i+1), tuples, i, at); err != nil {
			return nil, err
		}
	}
	return valueRows(columns, tuples, subqueries), nil
}

// listType gives the type of the items of the collections that Oracle has built in.
func listType(name string) (types.Type, bool) {
	switch strings.TrimPrefix(name, "SYS.") {
	case "ODCINUMBERLIST":
		return types.Of(types.Number), true
	case "ODCIVARCHAR2LIST":
		return types.Of(types.Varchar), true
	case "ODCIDATELIST":
		return types.Of(types.Date), true
	}
	return types.Type{}, false
}

// list binds a collection's constructor in FROM, which gives a row for each argument.
func (b *binder) list(call *syntax.Call, t types.Type, outer *scope) (*relation, error) {
	l, tuples, subqueries := b.lowering(call.At), make([][]plan.Expr, len(call.Args)), make([]steps, len(call.Args))
	for i, arg := range call.Args {
		c := &clause{binder: b, name: "a list", scope: outer, steps: &subqueries[i]}
		tuples[i] = []plan.Expr{l.convert(l.keep(c.expr(arg.Value)), t)}
	}
	return valueRows([]*plan.Column{newColumn("COLUMN_VALUE", t)}, tuples, subqueries), l.err
}

// valueRows is a Values node if no tuple uses a column, and otherwise a union of the tuples,
// each over its own subqueries.
func valueRows(columns []*plan.Column, tuples [][]plan.Expr, subqueries []steps) *relation {
	fields, names := make([]field, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		fields[i], names[i] = field{name: column.Name, column: column}, column.Name
	}
	if !slices.ContainsFunc(tuples, func(tuple []plan.Expr) bool { return slices.ContainsFunc(tuple, usesColumns) }) {
		return &relation{&plan.Values{Columns: columns, Tuples: tuples}, fields}
	}
	union := &plan.UnionAll{Columns: columns}
	for i, tuple := range tuples {
		union.Branches = append(union.Branches, project(subqueries[i].over(oneRow()), names, tuple).branch())
	}
	return &relation{union, fields}
}

// unify converts item i of every tuple to one type, and returns a column of that type.
func (b *binder) unify(name string, tuples [][]plan.Expr, i int, at func(row int) sqlerr.Span) (column *plan.Column, err error) {
	column = newColumn(name, types.Type{})
	for row, tuple := range tuples {
		if column.Typ, err = unionType(column.Typ, tuple[i].Type(), at(row)); err != nil {
			return nil, err
		}
	}
	for row, tuple := range tuples {
		if tuple[i], err = b.convert(tuple[i], column.Typ, at(row)); err != nil {
			return nil, err
		}
	}
	return column, nil
}

// checkCount compares a number of values with the number of places for them.
func checkCount(got, want int, at sqlerr.Span) error {
	switch {
	case got > want:
		return sqlerr.At(at, tooManyValues, "too many values: %d for %d", got, want)
	case got < want:
		return sqlerr.At(at, notEnoughValues, "not enough values: %d for %d", got, want)
	}
	return nil
}
