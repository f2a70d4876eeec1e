package plan

import (
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Expr is a typed, immutable expression. Every conversion in it is an explicit Call, so
// the operands of a comparison, and the results of a CASE, are held the same way. A
// predicate is an expression of type BOOLEAN.
type Expr interface{ Type() types.Type }

// Column is a value that one node produces and the nodes above it use. Its identity is the
// pointer; its names are only for people.
type Column struct {
	Qualifier, Name string
	Typ             types.Type
	JSON            bool // Its text was made by a JSON function, so others embed it without quotes.
}

// Const is a literal or a bind variable's value. A NULL has the type that its place needs.
type Const struct {
	Value types.Value
	Typ   types.Type
}

// Call applies a function, an operator or a cast.
type Call struct {
	Fn   *function.Scalar
	Args []Expr
	Span sqlerr.Span // Where an error at run time is reported.
}

// CompareOp is a comparison operator.
type CompareOp uint8

// The comparisons. Same is equality under which NULL equals NULL, and is never NULL itself.
const (
	Equal CompareOp = iota
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Same
)

func (op CompareOp) String() string {
	return [...]string{"=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM"}[op]
}

// Mirror returns the operator that says the same with the operands swapped.
func (op CompareOp) Mirror() CompareOp {
	return [...]CompareOp{Equal, NotEqual, Greater, GreaterOrEqual, Less, LessOrEqual, Same}[op]
}

// Negate returns the opposite of any operator but Same.
func (op CompareOp) Negate() CompareOp {
	return [...]CompareOp{NotEqual, Equal, GreaterOrEqual, Greater, LessOrEqual, Less}[op]
}

// Compare compares two values. Text compares by its bytes.
type Compare struct {
	Op          CompareOp
	Left, Right Expr
}

// In tests for one of a list of constants, none of them NULL.
type In struct {
	Arg    Expr
	Values []types.Value
}

// IsNull tests for NULL.
type IsNull struct{ Arg Expr }

// Not negates a predicate.
type Not struct{ Arg Expr }

// And is true if all its terms are. A term is not evaluated for rows already decided.
type And struct{ Terms []Expr }

// Or is true if any of its terms is. A term is not evaluated for rows already decided.
type Or struct{ Terms []Expr }

// Case gives the result of the first When whose condition is true, or else Else, which is
// never nil. Each part is evaluated only for the rows that reach it.
type Case struct {
	Whens []When
	Else  Expr
	Typ   types.Type
}

// When is one branch of a Case.
type When struct{ Condition, Result Expr }

// IsDateDifference reports whether the call gives the days between two DATEs.
func (e *Call) IsDateDifference() bool {
	return e.Fn.Name == "-" && len(e.Args) == 2 && e.Fn.Args[0].Kind == types.Date && e.Fn.Args[1].Kind == types.Date
}

// Type implements Expr.
func (e *Column) Type() types.Type { return e.Typ }

// Type implements Expr.
func (e *Const) Type() types.Type { return e.Typ }

// Type implements Expr.
func (e *Call) Type() types.Type { return e.Fn.Result }

// Type implements Expr.
func (e *Case) Type() types.Type { return e.Typ }

// Type implements Expr.
func (*Compare) Type() types.Type { return types.Of(types.Boolean) }

// Type implements Expr.
func (*In) Type() types.Type { return types.Of(types.Boolean) }

// Type implements Expr.
func (*IsNull) Type() types.Type { return types.Of(types.Boolean) }

// Type implements Expr.
func (*Not) Type() types.Type { return types.Of(types.Boolean) }

// Type implements Expr.
func (*And) Type() types.Type { return types.Of(types.Boolean) }

// Type implements Expr.
func (*Or) Type() types.Type { return types.Of(types.Boolean) }

// NewConst returns a constant of the value's own kind.
func NewConst(value types.Value) *Const { return &Const{value, types.Of(value.Kind)} }

// Apply returns a call of a function on arguments that it is known to take, converted as it needs.
func Apply(name string, args ...Expr) *Call {
	var env function.Env
	call := function.Call{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, arg.Type())
	}
	fn, err := env.Resolve(call)
	if err != nil {
		panic(err)
	}
	applied := &Call{Fn: fn}
	for i, arg := range args {
		if convert, _ := env.Convert(arg.Type(), fn.Args[i]); convert != nil { // Resolve has found that it converts.
			arg = &Call{Fn: convert, Args: []Expr{arg}}
		}
		applied.Args = append(applied.Args, arg)
	}
	return applied
}
