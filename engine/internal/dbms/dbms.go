// Package dbms holds the DBMS_* packages and the dictionary views.
//
// Each subprogram and each view is one declaration, from which come the matching of arguments,
// completion and help. A procedure runs as one statement: if it fails, it has changed nothing.
package dbms

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/explain"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Routine declares a procedure, or a function that gives rows.
type Routine struct {
	Name    string // With its package.
	Params  string // In order, separated by commas. A ? marks one that may be left out or NULL.
	Summary string
	Commits bool // It is DDL: it commits the open transaction, and then itself.
	Secret  bool // No error may quote its arguments.

	Run func(*Call) error // Of a procedure.

	Columns string // Of a function, as columnsOf reads them.
	Rows    func(*Call) ([]Row, error)
}

// Row is a row of a view or a function.
type Row = []types.Value

// Env is what subprograms and views can reach.
type Env struct {
	Catalog    *catalog.Catalog
	Objects    *objstore.Client
	Settings   config.Settings
	Budget     *mem.Budget
	Operations *Operations
	Now        time.Time
	Session
}

// Session is the session in which a statement runs.
type Session interface {
	// Print adds a line to the statement's output, and Note something that the user should know.
	Print(line string)
	Note(format string, args ...any)
	// Watch returns counters for a scan, which then shows in the statement's progress and cost.
	Watch() *source.Counters
	// Evaluate returns the value of an expression's text, as a type or, for the zero Type, as it is.
	Evaluate(text string, as types.Type) (types.Value, error)
	// Query prepares the text of a query. Calling run gives its rows, in order.
	Query(text string) (columns []source.Column, run func(emit func(*vector.Batch) error) error, err error)
	// Load inserts all that a source has into a table with the same visible columns.
	Load(t *catalog.Table, from source.Table) (rows int64, err error)
	// Explained returns what EXPLAIN PLAN saved under an ID, or the latest for "", or nil.
	Explained(id string) *explain.Plan
	// Cursor returns a statement that has run, or the latest for "", or nil.
	Cursor(id string) (*Cursor, error)
}

// Routines returns every subprogram.
func Routines() []Routine {
	return slices.Concat(credentialRoutines(), externalRoutines(), objectRoutines(), loadRoutines(), exportRoutines(),
		cacheRoutines(), statsRoutines(), planRoutines(), outputRoutines())
}

// Lookup returns the subprogram with a name in upper case.
func Lookup(name string) (*Routine, error) {
	const undeclared sqlerr.Code = 6550
	name = strings.TrimPrefix(name, "SYS.")
	var names []string
	for _, r := range Routines() {
		if names = append(names, r.Name); r.Name == name {
			return &r, nil
		}
	}
	err := sqlerr.New(undeclared, "Lakebook has no subprogram %s", name)
	switch {
	case strings.HasPrefix(name, "READ_"):
		return nil, err.WithHint("To query files, make a table over them with %%create_external.")
	case name == "GENERATE_SERIES" || name == "RANGE":
		return nil, err.WithHint("For the numbers up to n, write SELECT LEVEL FROM dual CONNECT BY LEVEL <= n.")
	}
	return nil, err.WithHint("%%help lists the DBMS_* subprograms.").Suggest(name, names)
}

// Signature returns how a call is written, with what is optional in brackets.
func (r *Routine) Signature() string {
	var shown []string
	for _, p := range r.params() {
		if p.optional {
			p.name = "[" + p.name + "]"
		}
		shown = append(shown, p.name)
	}
	return r.Name + "(" + strings.Join(shown, ", ") + ")"
}

// Table returns the rows of a call of a function. They are made when they are read.
func (r *Routine) Table(env *Env, args []Argument) (source.Table, error) {
	if r.Rows == nil {
		return nil, sqlerr.New(wrongArguments, "%s is a procedure, and gives no rows", r.Name).WithHint("Call it with EXEC.")
	}
	call, err := r.match(env, args)
	if err != nil {
		return nil, err
	}
	_, name, _ := strings.Cut(r.Name, ".")
	return source.Generate(name, columnsOf(r.Columns), func(ctx context.Context) ([]Row, error) {
		call.Ctx = ctx
		return r.Rows(call)
	}), nil
}

// Call runs a procedure. It returns the values that it gives back, by their arguments' positions.
func (r *Routine) Call(ctx context.Context, env *Env, args []Argument) (out map[int]types.Value, err error) {
	if r.Run == nil {
		return nil, sqlerr.New(wrongArguments, "%s is a function that gives rows", r.Name).WithHint("Write SELECT * FROM %s(...).", r.Name)
	}
	call, err := r.match(env, args)
	if err != nil {
		return nil, err
	}
	call.Ctx = ctx
	return call.out, r.Run(call)
}

// columnsOf reads names separated by commas. Each is text, unless NUMBER, DATE or TIMESTAMP follows it.
func columnsOf(list string) (columns []source.Column) {
	for definition := range strings.SplitSeq(list, ",") {
		words := append(strings.Fields(definition), types.Varchar.String())
		for _, kind := range []types.Kind{types.Varchar, types.Number, types.Date, types.Timestamp} {
			if words[1] == kind.String() {
				columns = append(columns, source.Column{Name: words[0], Type: types.Of(kind)})
			}
		}
	}
	return columns
}

// row makes a row of text, numbers, times, values and nils. A bool is YES or NO.
func row(cells ...any) Row {
	values := make(Row, len(cells))
	for i, cell := range cells {
		switch cell := cell.(type) {
		case string:
			values[i] = types.NewText(cell)
		case bool:
			values[i] = types.NewText(either(cell, "YES", "NO"))
		case int:
			values[i] = types.NewInt(int64(cell))
		case int64:
			values[i] = types.NewInt(cell)
		case time.Time:
			values[i] = types.NewExact(types.Timestamp, types.NewDecimal(cell.UnixMicro(), 6))
		case types.Value:
			values[i] = cell
		}
	}
	return values
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// when returns a cell that is NULL unless the condition holds.
func when(condition bool, cell any) any { return either(condition, cell, nil) }
