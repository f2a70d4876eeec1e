package bind

import (
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// apply calls a function or an operator, and converts its arguments as it needs.
func (b *binder) apply(at sqlerr.Span, name string, args ...plan.Expr) (plan.Expr, error) {
	return b.applyCall(at, function.Call{Name: name}, args)
}

func (b *binder) applyCall(at sqlerr.Span, call function.Call, args []plan.Expr) (plan.Expr, error) {
	fn, args, err := b.resolve(at, call, args)
	if err != nil {
		return nil, err
	}
	return b.invoke(at, fn, args...), nil
}

// resolve finds the form of a function that suits args, and converts them to its types.
func (b *binder) resolve(at sqlerr.Span, call function.Call, args []plan.Expr) (*function.Scalar, []plan.Expr, error) {
	call.Args = make([]types.Type, len(args))
	for i, arg := range args {
		call.Args[i] = arg.Type()
	}
	fn, err := b.env.Functions.Resolve(call)
	if err != nil {
		return nil, nil, sqlerr.Place(err, at)
	}
	converted := make([]plan.Expr, len(args))
	for i, arg := range args {
		if converted[i], err = b.convert(arg, fn.Args[i], at); err != nil {
			return nil, nil, err
		}
	}
	return fn, converted, nil
}

func (b *binder) invoke(at sqlerr.Span, fn *function.Scalar, args ...plan.Expr) plan.Expr {
	return &plan.Call{Fn: fn, Args: args, Span: b.place(at)}
}

// convert applies the implicit conversion to t's kind, if one is needed.
func (b *binder) convert(e plan.Expr, t types.Type, at sqlerr.Span) (plan.Expr, error) {
	from := e.Type()
	literal, isConst := e.(*plan.Const)
	switch {
	case from.Kind == t.Kind || t.Kind == types.Null || from.Kind.IsText() && t.Kind.IsText():
		return e, nil
	case from.Kind == types.Null:
		return null(t), nil
	}
	fn, err := b.env.Functions.Convert(from, t)
	switch {
	case err != nil:
		return nil, sqlerr.Place(err, at)
	case fn != nil && isConst:
		return fold(b.invoke(at, fn, e)), nil
	case fn != nil:
		return b.invoke(at, fn, e), nil
	case isConst && !literal.Value.IsNull():
		value := literal.Value
		value.Kind = t.Kind
		return &plan.Const{Value: value, Typ: t}, nil
	}
	return e, nil
}

// store converts e as storing it in a column of type t does: it is rounded, padded or refused.
func (b *binder) store(e plan.Expr, t types.Type, column string, at sqlerr.Span) (plan.Expr, error) {
	if e.Type().Kind == types.Null {
		return null(t), nil
	}
	fn, err := b.env.Functions.Assign(e.Type(), t, column)
	if fn == nil && err == nil {
		return b.convert(e, t, at)
	}
	return b.invoke(at, fn, e), sqlerr.Place(err, at)
}

// compare builds a comparison, with both sides in the type that Oracle compares them in.
func (b *binder) compare(op plan.CompareOp, left, right plan.Expr, at sqlerr.Span) (*plan.Compare, error) {
	if l, r := left.Type(), right.Type(); l.Kind == types.Char && r.Kind == types.Char && l.Length != r.Length {
		return &plan.Compare{Op: op, Left: b.unpadded(left, at), Right: b.unpadded(right, at)}, nil
	}
	return b.compareExactly(op, left, right, at)
}

// compareExactly is compare, but for CHAR's trailing blanks, which count.
func (b *binder) compareExactly(op plan.CompareOp, left, right plan.Expr, at sqlerr.Span) (*plan.Compare, error) {
	t, err := function.ComparisonType(left.Type(), right.Type())
	if err != nil {
		return nil, sqlerr.Place(err, at)
	}
	if left, err = b.convert(left, t, at); err != nil {
		return nil, err
	}
	right, err = b.convert(right, t, at)
	return &plan.Compare{Op: op, Left: left, Right: right}, err
}

func (b *binder) unpadded(e plan.Expr, at sqlerr.Span) plan.Expr {
	return fold(b.invoke(at, function.Unpadded(e.Type()), e))
}

func commonType(a, b types.Type) (types.Type, bool) {
	t, err := function.CommonType(a, b)
	return t, err == nil
}

// unsized returns the type that holds every value of t's kind. For CHAR that is VARCHAR2.
func unsized(t types.Type) types.Type {
	switch t.Kind {
	case types.Char:
		return types.Of(types.Varchar)
	case types.Timestamp, types.TimestampTZ:
		return types.Type{Kind: t.Kind, Scale: types.NanoScale}
	}
	return types.Of(t.Kind)
}

// fold returns e's value if it has the same one for every row, and otherwise e. An error is
// left for the rows that reach it, since there may be none.
func fold(e plan.Expr) plan.Expr {
	if _, done := e.(*plan.Const); done || !isConstant(e) {
		return e
	}
	value, err := eval.Constant(e)
	if err != nil {
		return e
	}
	return &plan.Const{Value: value, Typ: e.Type()}
}

func isConstant(e plan.Expr) bool { return !usesColumns(e) && !plan.IsVolatile(e) }

func usesColumns(e plan.Expr) bool {
	return plan.Any(e, func(part plan.Expr) bool {
		_, ok := part.(*plan.Column)
		return ok
	})
}

// lowering builds the expressions that stand in for a construct. Its first error sticks.
type lowering struct {
	binder *binder
	at     sqlerr.Span
	err    error
}

func (b *binder) lowering(at sqlerr.Span) *lowering { return &lowering{binder: b, at: at} }

func (l *lowering) call(name string, args ...plan.Expr) plan.Expr {
	return l.resolve(function.Call{Name: name}, args...)
}

func (l *lowering) resolve(call function.Call, args ...plan.Expr) plan.Expr {
	return l.keep(l.binder.applyCall(l.at, call, args))
}

func (l *lowering) convert(e plan.Expr, t types.Type) plan.Expr {
	return l.keep(l.binder.convert(e, t, l.at))
}

func (l *lowering) keep(e plan.Expr, err error) plan.Expr {
	if err == nil {
		return e
	}
	if l.err == nil {
		l.err = err
	}
	return null(types.Type{})
}
