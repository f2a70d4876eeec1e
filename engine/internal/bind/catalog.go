package bind

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Catalog is what the names in one statement can stand for. The binder gives a place to any
// of its errors that has none.
type Catalog interface {
	// Relation finds a table or a view, other than DUAL. Its error for an unknown name is
	// ORA-00942, to which the binder adds the nearest of Names.
	Relation(ctx context.Context, ref Reference) (Relation, error)
	// Names lists the tables and views.
	Names() []string
	// TableFunction returns the rows of a call such as DBMS_XPLAN.DISPLAY().
	TableFunction(ctx context.Context, name string, args []Argument) (source.Table, error)
	// Sequence finds a sequence.
	Sequence(name string) (Sequence, error)
	// Value returns a variable of the running block, or a package's constant, such as
	// DBMS_STATS.AUTO_DEGREE. It is asked only for names that are not columns.
	Value(name string) (types.Value, bool)
}

// Reference is a table as FROM names it. Absent parts are empty or NULL.
type Reference struct {
	Schema, Name string
	Partition    string
	Snapshot     types.Value // AS OF SNAPSHOT: a NUMBER.
	AsOf         types.Value // AS OF TIMESTAMP: a TIMESTAMP, in UTC.
}

// Relation is a table or, if Table is nil, a view.
type Relation struct {
	Table source.Table

	ViewText    string
	ViewColumns []string // Nil for the query's own names.
}

// Argument is an evaluated argument of a procedure or a table function.
type Argument struct {
	Name  string // Empty if it is positional.
	Value types.Value
	Span  sqlerr.Span
}
