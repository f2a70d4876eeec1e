package plan

import (
	"slices"

	"github.com/lakebook/lakebook/engine/types"
)

// Operands returns the expressions directly inside e. The slice is read-only.
func Operands(e Expr) []Expr {
	switch e := e.(type) {
	case *Call:
		return e.Args
	case *Compare:
		return []Expr{e.Left, e.Right}
	case *In:
		return []Expr{e.Arg}
	case *IsNull:
		return []Expr{e.Arg}
	case *Not:
		return []Expr{e.Arg}
	case *And:
		return e.Terms
	case *Or:
		return e.Terms
	case *Case:
		operands := make([]Expr, 0, 2*len(e.Whens)+1)
		for _, when := range e.Whens {
			operands = append(operands, when.Condition, when.Result)
		}
		return append(operands, e.Else)
	}
	return nil
}

// WithOperands returns a copy of e with other operands, in the order of Operands.
func WithOperands(e Expr, operands []Expr) Expr {
	switch e := e.(type) {
	case *Call:
		return &Call{e.Fn, operands, e.Span}
	case *Compare:
		return &Compare{e.Op, operands[0], operands[1]}
	case *In:
		return &In{operands[0], e.Values}
	case *IsNull:
		return &IsNull{operands[0]}
	case *Not:
		return &Not{operands[0]}
	case *And:
		return &And{operands}
	case *Or:
		return &Or{operands}
	case *Case:
		whens := make([]When, len(e.Whens))
		for i := range whens {
			whens[i] = When{operands[2*i], operands[2*i+1]}
		}
		return &Case{whens, operands[len(operands)-1], e.Typ}
	}
	return e
}

// Rewrite returns e with each part, innermost first, replaced by what change returns.
func Rewrite(e Expr, change func(Expr) Expr) Expr {
	if old := Operands(e); len(old) > 0 {
		operands := make([]Expr, len(old))
		for i, operand := range old {
			operands[i] = Rewrite(operand, change)
		}
		if !slices.Equal(operands, old) {
			e = WithOperands(e, operands)
		}
	}
	return change(e)
}

// Any reports whether e or some part of it passes the test.
func Any(e Expr, test func(Expr) bool) bool {
	return test(e) || slices.ContainsFunc(Operands(e), func(operand Expr) bool { return Any(operand, test) })
}

// AddColumns appends the columns that the expressions use, and that are not there yet.
func AddColumns(columns []*Column, exprs ...Expr) []*Column {
	for _, e := range exprs {
		if column, ok := e.(*Column); !ok {
			columns = AddColumns(columns, Operands(e)...)
		} else if !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// AsExprs returns columns as expressions.
func AsExprs(columns []*Column) []Expr {
	exprs := make([]Expr, len(columns))
	for i, column := range columns {
		exprs[i] = column
	}
	return exprs
}

// IsVolatile reports whether e may differ from one evaluation to the next.
func IsVolatile(e Expr) bool {
	return Any(e, func(part Expr) bool {
		call, ok := part.(*Call)
		return ok && call.Fn.Volatile
	})
}

// Conjuncts splits a predicate at its ANDs.
func Conjuncts(e Expr) []Expr {
	and, ok := e.(*And)
	if !ok {
		return []Expr{e}
	}
	var terms []Expr
	for _, term := range and.Terms {
		terms = append(terms, Conjuncts(term)...)
	}
	return terms
}

// Identical reports whether two expressions always have the same value.
func Identical(a, b Expr) bool {
	if a == b || !sameOperator(a, b) {
		return a == b
	}
	if a, ok := a.(*Compare); ok { // The commonest by far, and mostly told apart by a constant.
		b := b.(*Compare)
		return Identical(a.Right, b.Right) && Identical(a.Left, b.Left)
	}
	return slices.EqualFunc(Operands(a), Operands(b), Identical)
}

func sameOperator(a, b Expr) bool {
	switch a := a.(type) {
	case *Const:
		b, ok := b.(*Const)
		return ok && a.Typ.Kind == b.Typ.Kind && sameValue(a.Value, b.Value)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Fn.Name == b.Fn.Name && a.Fn.Result == b.Fn.Result && !a.Fn.Volatile
	case *Compare:
		b, ok := b.(*Compare)
		return ok && a.Op == b.Op
	case *In:
		b, ok := b.(*In)
		return ok && slices.EqualFunc(a.Values, b.Values, sameValue)
	case *IsNull:
		return is[*IsNull](b)
	case *Not:
		return is[*Not](b)
	case *And:
		return is[*And](b)
	case *Or:
		return is[*Or](b)
	case *Case:
		return is[*Case](b)
	}
	return false
}

func sameValue(a, b types.Value) bool { return a.Kind == b.Kind && types.Compare(a, b) == 0 }

func is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}

// UsesOnly reports whether e uses no column but the given ones.
func UsesOnly(e Expr, columns []*Column) bool {
	return !Any(e, func(part Expr) bool {
		column, ok := part.(*Column)
		return ok && !slices.Contains(columns, column)
	})
}

// Uses reports whether e uses any of the columns.
func Uses(e Expr, columns ...*Column) bool {
	return Any(e, func(part Expr) bool {
		column, ok := part.(*Column)
		return ok && slices.Contains(columns, column)
	})
}

// Size counts e and its parts, each as often as it occurs.
func Size(e Expr) int {
	parts := 1
	for _, operand := range Operands(e) {
		parts += Size(operand)
	}
	return parts
}
