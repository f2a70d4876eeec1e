package plan

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// DomainOf recognises a predicate that is true exactly when one column's value is in a
// domain. The domain's own Column field is left for the caller.
func DomainOf(predicate Expr) (column *Column, domain source.Domain, ok bool) {
	subject, domain := SubjectOf(predicate)
	column, ok = subject.(*Column)
	return column, domain, ok
}

// SubjectOf is DomainOf for any expression. The subject is nil if there is no such domain.
func SubjectOf(predicate Expr) (subject Expr, domain source.Domain) {
	switch p := predicate.(type) {
	case *IsNull:
		subject, domain.OnlyNull = p.Arg, true
	case *Not:
		if test, isNullTest := p.Arg.(*IsNull); isNullTest {
			subject = test.Arg
		}
	case *In:
		subject, domain.Values = p.Arg, slices.SortedFunc(slices.Values(p.Values), types.Compare)
	case *Compare:
		subject, domain = comparisonDomain(p)
	}
	return subject, domain
}

func comparisonDomain(c *Compare) (Expr, source.Domain) {
	subject, other, op := c.Left, c.Right, c.Op
	if is[*Const](subject) {
		subject, other, op = other, subject, op.Mirror()
	}
	bound, ok := other.(*Const)
	if !ok || bound.Value.IsNull() {
		return nil, source.Domain{}
	}
	switch op {
	case Equal, Same:
		return subject, source.Domain{Values: []types.Value{bound.Value}}
	case Less, LessOrEqual:
		return subject, source.Domain{High: bound.Value, HighOpen: op == Less}
	case Greater, GreaterOrEqual:
		return subject, source.Domain{Low: bound.Value, LowOpen: op == Greater}
	}
	return nil, source.Domain{}
}
