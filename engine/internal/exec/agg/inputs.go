package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Inputs is a list of expressions to evaluate, with none twice.
type Inputs []plan.Expr

// Place returns where e is in the list, adding it if it is new.
func (in *Inputs) Place(e plan.Expr) int {
	at := slices.IndexFunc(*in, func(known plan.Expr) bool { return plan.Identical(known, e) })
	if at < 0 {
		at, *in = len(*in), append(*in, e)
	}
	return at
}

// SortKeys places the expressions of an order.
func (in *Inputs) SortKeys(order []plan.SortKey) []sort.Key {
	keys := make([]sort.Key, len(order))
	for i, key := range order {
		keys[i] = sort.Key{Column: in.Place(key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return keys
}

// Forms returns the form in which each expression's values start out.
func (in *Inputs) Forms() []vector.Form {
	forms := make([]vector.Form, len(*in))
	for i, e := range *in {
		forms[i] = vector.FormOf(e.Type().Kind)
	}
	return forms
}
