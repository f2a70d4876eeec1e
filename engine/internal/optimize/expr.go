package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// inlining replaces computed columns by what they compute.
func inlining(assignments []plan.Assignment) plan.Substitution {
	s := plan.Substitution{}
	for _, a := range assignments {
		if !isPassedOn(a) {
			s[a.Column] = a.Expr
		}
	}
	return s
}

// inline is s.In, but refuses a result that would be evaluated differently each time, or that
// has grown large: views that each use a column twice would double it at every level.
func inline(s plan.Substitution, e plan.Expr) (plan.Expr, bool) {
	const mostAddedParts = 200
	inlined := s.In(e)
	return inlined, inlined == e || !plan.IsVolatile(inlined) && plan.Size(inlined) <= max(plan.Size(e), mostAddedParts)
}

func usesColumns(e plan.Expr) bool {
	return plan.Any(e, func(part plan.Expr) bool { return is[*plan.Column](part) })
}

func contains(exprs []plan.Expr, e plan.Expr) bool {
	return slices.ContainsFunc(exprs, func(other plan.Expr) bool { return plan.Identical(other, e) })
}

// conjoin returns a list of conjuncts with those of more predicates, leaving out any that
// add nothing. A repeat is harmless, so only the start of a long list is searched for one.
func conjoin(conjuncts []plan.Expr, predicates ...plan.Expr) []plan.Expr {
	const mostSearched = 32
	conjuncts = slices.Clip(conjuncts)
	for _, predicate := range predicates {
		for _, term := range plan.Conjuncts(predicate) {
			if !isTrue(term) && !contains(conjuncts[:min(len(conjuncts), mostSearched)], term) {
				conjuncts = append(conjuncts, term)
			}
		}
	}
	return conjuncts
}

// mayFail reports whether evaluating e for a row that the query would have dropped could
// raise an error. Overflow of NUMBER, at 1E126, is not counted.
func mayFail(e plan.Expr) bool {
	return plan.Any(e, func(part plan.Expr) bool {
		call, ok := part.(*plan.Call)
		return ok && !isTotal(call)
	})
}

func isTotal(call *plan.Call) bool {
	switch call.Fn.Name {
	case "+", "-", "*", "||", "ABS", "SIGN", "MOD", "FLOOR", "CEIL", "GREATEST", "LEAST",
		"UPPER", "LOWER", "INITCAP", "LENGTH", "SUBSTR", "INSTR", "TRIM", "LTRIM", "RTRIM", "REPLACE", "CONCAT",
		"UNPADDED", "LIKE", "EXTRACT", "SYS_EXTRACT_UTC":
		return true
	case "ROUND", "TRUNC": // NaN is no NUMBER.
		return !call.Args[0].Type().Kind.IsFloat() || call.Type().Kind.IsFloat()
	case "TO_BINARY_DOUBLE", "TO_BINARY_FLOAT":
		return call.Args[0].Type().Kind.IsNumeric()
	case "TO_CHAR", "REGEXP_LIKE", "REGEXP_SUBSTR", "REGEXP_INSTR", "REGEXP_COUNT", "REGEXP_REPLACE":
		return !slices.ContainsFunc(call.Args[1:], usesColumns)
	case "/":
		divisor, ok := call.Args[1].(*plan.Const)
		return call.Fn.Result.Kind.IsFloat() || ok && divisor.Value.Exact.Sign() != 0
	}
	return false
}

func boolean(b bool) *plan.Const { return plan.NewConst(types.NewBool(b)) }

func integer(n int64) *plan.Const { return plan.NewConst(types.NewInt(n)) }

func null(t types.Type) *plan.Const { return &plan.Const{Typ: t} }

func isTrue(e plan.Expr) bool {
	constant, ok := e.(*plan.Const)
	return ok && constant.Value.IsTrue()
}

func isNull(e plan.Expr) bool {
	constant, ok := e.(*plan.Const)
	return ok && constant.Value.IsNull()
}

// neverTrue reports whether a simplified predicate plainly passes no row.
func neverTrue(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Const:
		return !e.Value.IsTrue()
	case *plan.And:
		return slices.ContainsFunc(e.Terms, neverTrue)
	case *plan.Or:
		return all(e.Terms, neverTrue)
	}
	return false
}

func compare(left plan.Expr, op plan.CompareOp, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: op, Left: left, Right: right}
}

func notNull(e plan.Expr) plan.Expr { return &plan.Not{Arg: &plan.IsNull{Arg: e}} }

func coalesce(e, otherwise plan.Expr) plan.Expr {
	return &plan.Case{Whens: []plan.When{{Condition: notNull(e), Result: e}}, Else: otherwise, Typ: e.Type()}
}

func allOf(terms []plan.Expr) plan.Expr {
	switch len(terms) {
	case 0:
		return boolean(true)
	case 1:
		return terms[0]
	}
	return &plan.And{Terms: terms}
}

func anyOf(terms []plan.Expr) plan.Expr {
	switch len(terms) {
	case 0:
		return boolean(false)
	case 1:
		return terms[0]
	}
	return &plan.Or{Terms: terms}
}

func newColumn(name string, t types.Type) *plan.Column { return &plan.Column{Name: name, Typ: t} }

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// partition returns the items that pass a test and those that do not, in new slices.
func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// within returns the test that an expression uses only the given columns.
func within(columns []*plan.Column) func(plan.Expr) bool {
	return func(e plan.Expr) bool { return plan.UsesOnly(e, columns) }
}

// using returns the test that an expression uses one of the given columns.
func using(columns []*plan.Column) func(plan.Expr) bool {
	return func(e plan.Expr) bool { return plan.Uses(e, columns...) }
}
