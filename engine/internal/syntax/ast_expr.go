package syntax

import (
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Node is any part of a statement.
type Node interface{ Span() sqlerr.Span }

// Place is where a node was written. Every node embeds one.
type Place struct{ At sqlerr.Span }

// Span returns the node's range in the parsed text.
func (p Place) Span() sqlerr.Span { return p.At }

// Ident is one name. An absent name is the zero Ident.
type Ident struct {
	Place
	Name     string // In upper case, unless it was quoted.
	Spelling string // In the case in which it was typed, as the keys of JSON need.
	Quoted   bool
}

// Expr is a value or a condition.
type Expr interface {
	Node
	expr()
}

// LiteralKind says how to read a Literal's text.
type LiteralKind uint8

// The kinds of literal.
const (
	NullLiteral      LiteralKind = iota
	BooleanLiteral               // TRUE
	NumberLiteral                // 1.5e3
	FloatLiteral                 // 1.5f
	DoubleLiteral                // 1.5d
	TextLiteral                  // 'it''s'
	DateLiteral                  // DATE '2024-01-05'
	TimestampLiteral             // TIMESTAMP '2024-01-05 10:20:30'
)

// Literal is a constant. Text is without quotes, suffix or keyword.
type Literal struct {
	Place
	Kind LiteralKind
	Text string
}

// Interval is INTERVAL 'Text' From [TO To]. To equals From when only one unit is named.
type Interval struct {
	Place
	Text     string
	From, To string
}

// Name is a column, a variable, or a function called without parentheses.
type Name struct {
	Place
	Parts     []Ident
	OuterJoin bool // Followed by (+).
}

// Bind is :Name, with the name in upper case.
type Bind struct {
	Place
	Name string
}

// Default is the word DEFAULT as a value in INSERT, UPDATE or MERGE.
type Default struct{ Place }

// Unary applies -, +, NOT, PRIOR or CONNECT_BY_ROOT.
type Unary struct {
	Place
	Op      string
	Operand Expr
}

// Binary applies + - * / || or a comparison: = <> < <= > >=.
type Binary struct {
	Place
	Op          string
	Left, Right Expr
}

// Logical joins two or more conditions by AND or by OR.
type Logical struct {
	Place
	Op    string
	Terms []Expr
}

// Is tests for NULL, NAN, INFINITE, TRUE, FALSE or JSON. Like the other predicates, it is
// negated by a Unary NOT around it.
type Is struct {
	Place
	Operand Expr
	What    string
}

// Distinct is Left IS DISTINCT FROM Right.
type Distinct struct {
	Place
	Left, Right Expr
}

// Between is Operand BETWEEN Low AND High.
type Between struct {
	Place
	Operand, Low, High Expr
}

// Like is Operand LIKE Pattern [ESCAPE Escape].
type Like struct {
	Place
	Operand, Pattern, Escape Expr
}

// Quantified compares Left with ANY or ALL of a list or of a query's rows. IN is = ANY.
type Quantified struct {
	Place
	Op    string
	All   bool
	Left  Expr
	List  []Expr
	Query *Query
}

// Exists is EXISTS (Query).
type Exists struct {
	Place
	Query *Query
}

// Subquery is a query in parentheses, used as a value.
type Subquery struct {
	Place
	Query *Query
}

// Tuple is a list in parentheses that does not have exactly one item.
type Tuple struct {
	Place
	Items []Expr
}

// Case is a CASE expression. Operand and Else may be nil.
type Case struct {
	Place
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct{ Test, Result Expr }

// Cast is CAST(Operand AS Type [DEFAULT OnError ON CONVERSION ERROR] [, Format]), or, when
// Validate is set, VALIDATE_CONVERSION of the same.
type Cast struct {
	Place
	Operand, OnError, Format Expr
	Type                     types.Type
	Validate                 bool
}

// Call is a call of a function or a procedure. Forms with keywords between the arguments
// become plain calls: EXTRACT(YEAR FROM d) is EXTRACT('YEAR', d), TRIM(LEADING c FROM s) is
// LTRIM(s, c), and JSON_OBJECT(k VALUE v) is JSON_OBJECT(k, v).
type Call struct {
	Place
	Name        []Ident // The package, if any, and the name.
	Args        []Arg
	Star        bool // COUNT(*)
	Distinct    bool
	IgnoreNulls bool
	FromLast    bool // NTH_VALUE(...) FROM LAST
	OnError     Expr // DEFAULT OnError ON CONVERSION ERROR
	JSON        *JSONOptions
	WithinGroup []OrderItem
	Keep        *Keep
	Filter      Expr
	Over        *Window
}

// Arg is an argument, written Name => Value if it has a name.
type Arg struct {
	Name  Ident
	Value Expr
}

// JSONOptions are the clauses of the JSON functions and of JSON_TABLE's columns.
type JSONOptions struct {
	Returning        *types.Type
	Wrapper          Wrapper
	OnError, OnEmpty JSONFallback
	OnNull           string // ABSENT, NULL, or empty for the function's default.
}

// Wrapper says when JSON_QUERY puts its matches in an array.
type Wrapper uint8

// The wrapper clauses.
const (
	WithoutWrapper Wrapper = iota
	WithWrapper
	ConditionalWrapper
)

// JSONFallback is an ON ERROR or ON EMPTY clause. The zero value is an absent clause.
type JSONFallback struct {
	Raise bool
	Value Expr
}

// Keep is KEEP (DENSE_RANK FIRST|LAST ORDER BY ...).
type Keep struct {
	Last    bool
	OrderBy []OrderItem
}

// OrderItem is one key of an ORDER BY. NullsFirst has Oracle's default filled in.
type OrderItem struct {
	Expr             Expr
	Desc, NullsFirst bool
}

// Window is an OVER clause, which may build on the named window Base.
type Window struct {
	Place
	Base        Ident
	PartitionBy []Expr
	OrderBy     []OrderItem
	Frame       *Frame
}

// Frame is the ROWS, RANGE or GROUPS clause of a Window.
type Frame struct {
	Place
	Unit       string
	Start, End FrameBound
}

// FrameBound is one end of a Frame. Offset is set for Preceding and Following.
type FrameBound struct {
	Kind   BoundKind
	Offset Expr
}

// BoundKind is a kind of frame bound. The kinds are in the order of the rows they name.
type BoundKind uint8

// The kinds of frame bound.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

func (*Literal) expr()    {}
func (*Interval) expr()   {}
func (*Name) expr()       {}
func (*Bind) expr()       {}
func (*Default) expr()    {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Logical) expr()    {}
func (*Is) expr()         {}
func (*Distinct) expr()   {}
func (*Between) expr()    {}
func (*Like) expr()       {}
func (*Quantified) expr() {}
func (*Exists) expr()     {}
func (*Subquery) expr()   {}
func (*Tuple) expr()      {}
func (*Case) expr()       {}
func (*Cast) expr()       {}
func (*Call) expr()       {}
