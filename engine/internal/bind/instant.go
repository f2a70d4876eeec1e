package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/types"
)

// instant returns what e is grouped, matched and sorted by. That is e, unless it has a time
// zone: the offset is stored in the value, and must not tell one instant from itself.
func instant(e plan.Expr) plan.Expr {
	if e.Type().Kind != types.TimestampTZ {
		return e
	}
	return &plan.Call{Fn: function.InUTC(e.Type()), Args: []plan.Expr{e}}
}

// instantOf is instant for an expression that is yet to be bound.
type instantOf struct{ syntax.Expr }

func instants(exprs []plan.Expr) []plan.Expr {
	exprs = slices.Clone(exprs)
	for i, e := range exprs {
		exprs[i] = instant(e)
	}
	return exprs
}

func instantOrder(keys []plan.SortKey) []plan.SortKey {
	keys = slices.Clone(keys)
	for i, key := range keys {
		keys[i].Expr = instant(key.Expr)
	}
	return keys
}

// groupByInstants makes node group zoned keys by their instants. A group shows one of its values.
func groupByInstants(node *plan.Aggregate) {
	for i, key := range node.Keys {
		if utc := instant(key.Expr); utc != key.Expr {
			node.Keys[i] = assign(key.Column.Name, utc)
			node.Calls = append(slices.Clip(node.Calls), plan.AggregateCall{Column: key.Column, Name: "MIN", Args: []plan.Expr{key.Expr}})
		}
	}
}
