package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// demand is how little of a column an aggregation with no keys needs. Where a morsel passes
// the filter whole and its bounds tell that much, the column is not decoded.
type demand struct {
	column   *plan.Column
	extremes bool // Its least and greatest value.
	nulls    bool // How many NULLs it has.
}

// demandsOf returns what calls need of the columns that they only count or take extremes of.
func demandsOf(calls []plan.AggregateCall) []demand {
	var demands []demand
	var inFull []*plan.Column
	for _, call := range calls {
		for _, key := range call.OrderBy {
			inFull = plan.AddColumns(inFull, key.Expr)
		}
		extreme, count := call.Name == "MIN" || call.Name == "MAX", call.Name == "COUNT" && !call.Distinct
		for _, arg := range call.Args {
			column, ok := arg.(*plan.Column)
			if !ok || !extreme && !count || call.Keep != plan.KeepAll {
				inFull = plan.AddColumns(inFull, arg)
				continue
			}
			at := slices.IndexFunc(demands, func(d demand) bool { return d.column == column })
			if at < 0 {
				at, demands = len(demands), append(demands, demand{column: column})
			}
			demands[at].extremes, demands[at].nulls = demands[at].extremes || extreme, demands[at].nulls || count
		}
	}
	return slices.DeleteFunc(demands, func(d demand) bool { return slices.Contains(inFull, d.column) })
}

// standIn returns a dictionary of two values that can stand in for a morsel's, or nil.
func (d demand) standIn(b source.Bounds) *vector.Vector {
	kind := d.column.Typ.Kind
	switch {
	case b.AllNull:
		return vector.FromValues(kind, types.Value{}, types.Value{})
	case d.nulls && !b.NoNulls:
		return nil
	case !d.extremes:
		anything := types.Value{Kind: kind, Text: "?"}
		return vector.FromValues(kind, anything, anything)
	case b.Attained && !b.Min.IsNull() && !b.Max.IsNull() && (b.NoNaN || !kind.IsFloat()):
		return vector.FromValues(kind, b.Min, b.Max)
	}
	return nil
}
