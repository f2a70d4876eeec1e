package syntax

import "github.com/lakebook/lakebook/engine/types"

// Query is a query with its WITH, ORDER BY and row limiting clauses. It is also a Statement.
type Query struct {
	Place
	With          []CTE
	Body          QueryBody
	OrderBy       []OrderItem
	OrderSiblings bool
	Offset, Fetch Expr // Either may be nil.
	Percent       bool
	WithTies      bool
}

// CTE is one named query of a WITH clause. It is recursive if it names itself.
type CTE struct {
	Name    Ident
	Columns []Ident
	Query   *Query
	Search  *Search
	Cycle   *Cycle
}

// Search is SEARCH DEPTH|BREADTH FIRST BY By SET Column.
type Search struct {
	DepthFirst bool
	By         []OrderItem
	Column     Ident
}

// Cycle is CYCLE Keys SET Column TO Yes DEFAULT No.
type Cycle struct {
	Keys    []Ident
	Column  Ident
	Yes, No Expr
}

// QueryBody is a *Select, a *SetOp, a *Values or a *Query in parentheses.
type QueryBody interface {
	Node
	queryBody()
}

// SetOp applies UNION, INTERSECT or MINUS to two or more operands, from left to right.
type SetOp struct {
	Place
	Op       string
	All      bool
	Operands []QueryBody
}

// Values is VALUES (...), (...).
type Values struct {
	Place
	Rows []*Tuple
}

// Select is one query block. Absent clauses are nil.
type Select struct {
	Place
	Hints      []Hint
	Distinct   bool
	Items      []SelectItem
	From       []TableExpr
	Where      Expr
	ConnectBy  *ConnectBy
	GroupBy    []Grouping
	GroupByAll bool
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr
}

// Hint is one NAME(args) of a /*+ ... */ comment.
type Hint struct {
	Place
	Name string
	Args []string
}

// SelectItem is an expression or, when Expr is nil, * or Table.* less the columns of Exclude.
type SelectItem struct {
	Place
	Expr    Expr
	Table   Ident
	Exclude []Ident
	Alias   Ident
	Label   string // The name that Oracle gives an expression with no alias.
}

// ConnectBy is a hierarchical query's clauses. StartWith may be nil.
type ConnectBy struct {
	StartWith, Condition Expr
	NoCycle              bool
}

// GroupingKind is a kind of GROUP BY element.
type GroupingKind uint8

// The kinds of GROUP BY element.
const (
	GroupKeys GroupingKind = iota // The Keys taken together; there may be none.
	Rollup
	Cube
	GroupingSets
)

// Grouping is one element of a GROUP BY: some keys, or a combination of other elements.
type Grouping struct {
	Place
	Kind     GroupingKind
	Keys     []Expr
	Elements []Grouping
}

// NamedWindow is one definition of a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// TableExpr is an item of a FROM clause.
type TableExpr interface {
	Node
	tableExpr()
}

// ObjectName is [Schema.]Name.
type ObjectName struct {
	Place
	Schema, Name string
}

// Table is a table, a view or a query of a WITH clause.
type Table struct {
	Place
	Name          ObjectName
	Partition     Ident // PARTITION (p)
	AsOfSnapshot  Expr
	AsOfTimestamp Expr
	Sample        *Sample
}

// Sample is SAMPLE [BLOCK] (Percent) [SEED (Seed)].
type Sample struct{ Percent, Seed Expr }

// Derived is an inline view.
type Derived struct {
	Place
	Query   *Query
	Lateral bool
}

// TableFunction is a call in FROM, with or without TABLE() around it.
type TableFunction struct {
	Place
	Call *Call
}

// Aliased gives a FROM item a name, and perhaps its columns too.
type Aliased struct {
	Place
	Input   TableExpr
	Alias   Ident
	Columns []Ident
}

// JoinKind says which unmatched rows a join keeps.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
)

// Join is an ANSI join. A cross join is an inner join with no condition.
type Join struct {
	Place
	Kind        JoinKind
	Left, Right TableExpr
	On          Expr
	Using       []Ident
	Natural     bool
	Apply       bool // CROSS or OUTER APPLY: Right sees Left's columns.
}

// Partitioned is one side of an outer join, followed by PARTITION BY (By).
type Partitioned struct {
	Place
	Input TableExpr
	By    []Expr
}

// Pivot is Input PIVOT (Aggregates FOR For IN (In)).
type Pivot struct {
	Place
	Input      TableExpr
	Aggregates []SelectItem
	For        []Ident
	In         []SelectItem // Each is a constant, or a Tuple with one for each of For.
}

// Unpivot is Input UNPIVOT (Values FOR For IN (In)).
type Unpivot struct {
	Place
	Input        TableExpr
	IncludeNulls bool
	Values, For  []Ident
	In           []UnpivotItem
}

// UnpivotItem is Columns [AS Labels].
type UnpivotItem struct {
	Place
	Columns []Ident
	Labels  []Expr
}

// JSONTable is JSON_TABLE(Input, Path COLUMNS (...)).
type JSONTable struct {
	Place
	Input   Expr
	OnError JSONFallback
	Rows    JSONRows
}

// JSONRows makes a row of Columns from each match of Path.
type JSONRows struct {
	Place
	Path    string
	Columns []JSONColumn
}

// JSONColumnKind says how a column of JSON_TABLE gets its value.
type JSONColumnKind uint8

// The kinds of JSON_TABLE column.
const (
	JSONValueColumn JSONColumnKind = iota
	JSONQueryColumn
	JSONExistsColumn
	JSONOrdinalColumn
	JSONNestedColumns
)

// JSONColumn is one entry of a COLUMNS clause.
type JSONColumn struct {
	Kind    JSONColumnKind
	Name    Ident
	Type    types.Type
	Path    string
	Options JSONOptions
	Nested  *JSONRows
}

func (*Query) queryBody()  {}
func (*Select) queryBody() {}
func (*SetOp) queryBody()  {}
func (*Values) queryBody() {}

func (*Table) tableExpr()         {}
func (*Derived) tableExpr()       {}
func (*TableFunction) tableExpr() {}
func (*Aliased) tableExpr()       {}
func (*Join) tableExpr()          {}
func (*Pivot) tableExpr()         {}
func (*Unpivot) tableExpr()       {}
func (*JSONTable) tableExpr()     {}
func (*Partitioned) tableExpr()   {}
