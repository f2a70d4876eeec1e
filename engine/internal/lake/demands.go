package lake

import (
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// demands are what a column asks of a file's values, beyond being of its kind. Text formats see
// to these themselves.
type demands struct {
	unaltered string        // If no value may be rounded, the way out for one that would be.
	loadedTo  format.Column // The internal column that they must fit, if any.
}

func (f *boundFile) demands(column int) (d demands) {
	t := f.table
	if t.Loading && !t.kind.Text {
		d.loadedTo = t.def.Columns[column]
	}
	switch from, to := f.kinds(column); {
	case t.def.Inferred && mayRound(from, to):
		d.unaltered = `the type was inferred from another file, so create the table with "schema":"all"`
	case from == types.Timestamp && to.Kind == types.Date:
		d.unaltered = "a DATE has no fraction of a second, so declare the column as a TIMESTAMP"
	}
	return d
}

func mayRound(from types.Kind, to types.Type) bool {
	return to.Kind == types.Date && from.IsDatetime() && from != types.Date ||
		to.Kind.IsFloat() && (from == types.Number || from.IsFloat() && from > to.Kind)
}

// enforce follows a conversion, which may be nil, with the checks.
func (d demands) enforce(convert function.Kernel, from, to types.Kind) function.Kernel {
	if d.unaltered != "" {
		convert = reversible(convert, from, to, d.unaltered)
	}
	if d.loadedTo.Name == "" {
		return convert
	}
	if fit, _ := (function.Env{}).Assign(types.Of(to), d.loadedTo.Type, d.loadedTo.Name); fit != nil { // No kind is refused by itself.
		convert = chained(convert, fit.NewKernel())
	}
	if d.loadedTo.Required {
		convert = chained(convert, refuseNulls)
	}
	return convert
}

// reversible refuses a value that is another one after being converted there and back.
func reversible(convert function.Kernel, from, to types.Kind, wayOut string) function.Kernel {
	undo, _ := conversion(to, types.Of(from)) // There is a way back wherever mayRound holds.
	var undone vector.Vector
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		back, err := out, convert(args, rows, out)
		if err == nil && undo != nil {
			back, err = &undone, undo([]*vector.Vector{out}, rows, &undone)
		}
		for i := 0; i < rows && err == nil; i++ {
			if v := args[0]; !v.IsNull(i) && vector.Compare(v, i, back, i) != 0 {
				err = sqlerr.New(sqlerr.ExternalReadFailed, "%s would be rounded; %s", v.Value(i, from), wayOut)
			}
		}
		return err
	}
}

func chained(first, second function.Kernel) function.Kernel {
	if first == nil {
		return second
	}
	var between vector.Vector
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		if err := first(args, rows, &between); err != nil {
			return err
		}
		return second([]*vector.Vector{&between}, rows, out)
	}
}

func refuseNulls(args []*vector.Vector, rows int, out *vector.Vector) error {
	out.Reset(args[0].Form)
	for i := range rows {
		if args[0].IsNull(i) {
			return sqlerr.New(sqlerr.ExternalReadFailed, "there is no value, and the column is NOT NULL")
		}
		out.AppendRow(args[0], i)
	}
	return nil
}

// reason says why a value was refused.
func (c *converter) reason(err error) string {
	if c.from == c.to.Kind {
		return sqlerr.From(err).Message
	}
	return fmt.Sprintf("a %s there is no %s: %s", c.from, c.to.Kind, sqlerr.From(err).Message)
}
