package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// Conditions are compiled apart from one another, so the CASEs of a pivot would each compute what
// they all test. A program therefore computes such calls first, as further columns of its input.

// repeatedSubjects returns the calls that several of some CASEs begin by testing.
func repeatedSubjects(exprs []plan.Expr) (repeated []plan.Expr) {
	const mostTracked, leastUses = 8, 3
	var subjects []plan.Expr
	var uses [mostTracked]int
	for _, e := range exprs {
		subject := firstTested(e)
		if subject == nil {
			continue
		}
		at := slices.IndexFunc(subjects, func(known plan.Expr) bool { return plan.Identical(known, subject) })
		if at < 0 && len(subjects) < mostTracked {
			at, subjects = len(subjects), append(subjects, subject)
		}
		if at >= 0 {
			if uses[at]++; uses[at] == leastUses {
				repeated = append(repeated, subject)
			}
		}
	}
	return repeated
}

// firstTested returns the call that a CASE computes first, and so for every row; or nil.
func firstTested(e plan.Expr) plan.Expr {
	if _, isCase := e.(*plan.Case); !isCase {
		return nil
	}
	for operands := plan.Operands(e); len(operands) > 0; operands = plan.Operands(operands[0]) {
		if call, ok := operands[0].(*plan.Call); ok {
			if plan.IsVolatile(call) {
				return nil
			}
			return call
		}
	}
	return nil
}

// withPrelude returns a program that computes some parts of the expressions first.
func withPrelude(exprs, parts []plan.Expr, s *scope) *Program {
	input := slices.Clip(s.input)
	for _, part := range parts {
		input = append(input, &plan.Column{Typ: part.Type()})
	}
	rest := make([]plan.Expr, len(exprs))
	for i, e := range exprs {
		rest[i] = plan.Rewrite(e, func(other plan.Expr) plan.Expr {
			if at := slices.IndexFunc(parts, func(part plan.Expr) bool { return plan.Identical(part, other) }); at >= 0 {
				return input[len(s.input)+at]
			}
			return other
		})
	}
	p := (&scope{input: input, settings: s.settings}).program(rest)
	p.prelude = s.program(append(plan.AsExprs(s.input), parts...))
	return p
}
