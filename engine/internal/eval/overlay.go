package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// overlay evaluates every part of a CASE for all the rows, and lays each branch over the later
// ones. That gathers nothing, and shares work with the rest of the scope.
type overlay struct {
	pool
	layers []layer // ELSE is first.
}

type layer struct {
	condition Selector // Nil for ELSE.
	result    node     // Nil for a constant.
	place     uint32   // Of the constant.
}

// needsNoGuards reports whether every call in a CASE is one that its first condition makes for
// each row anyway, as in NVL and NULLIF. The rest is cheap and cannot fail.
func needsNoGuards(e *plan.Case) bool {
	if len(e.Whens) == 0 || plan.IsVolatile(e) {
		return false
	}
	var needsGuard func(part plan.Expr) bool
	needsGuard = func(part plan.Expr) bool {
		if _, isCall := part.(*plan.Call); isCall {
			return !alwaysComputes(e, part)
		}
		return slices.ContainsFunc(plan.Operands(part), needsGuard)
	}
	const mostComputed = 3 // Each is copied whole.
	computed := 0
	for _, when := range e.Whens {
		if _, fixed := when.Result.(*plan.Const); !fixed {
			computed++
		}
	}
	return computed <= mostComputed && !slices.ContainsFunc(plan.Operands(e)[1:], needsGuard)
}

func (s *scope) compileOverlay(e *plan.Case) node {
	o := &overlay{pool: pool{constants: vector.New(e.Typ.Kind)}}
	for _, when := range slices.Backward(append(slices.Clip(e.Whens), plan.When{Result: e.Else})) {
		var l layer
		var fixed bool
		if l.place, fixed = o.addConstant(when.Result); !fixed {
			l.result = s.compile(when.Result)
		}
		if when.Condition != nil {
			l.condition = s.selector(when.Condition, true)
		}
		o.layers = append(o.layers, l)
	}
	return o
}

func (o *overlay) value(in *vector.Batch) (_ *vector.Vector, err error) {
	o.begin(in.Rows)
	for _, l := range o.layers {
		rows := vector.All(in.Rows)
		if l.condition != nil {
			if rows, err = l.condition.Select(in); err != nil {
				return nil, err
			}
		}
		if l.result == nil && l.condition != nil {
			o.point(rows, l.place)
		} else if l.result != nil && len(rows) > 0 {
			results, err := l.result.value(in)
			if err != nil {
				return nil, err
			}
			first, places := o.add(results), o.places
			for _, row := range rows {
				places[row] = first + uint32(row)
			}
		}
	}
	return o.end(), nil
}
