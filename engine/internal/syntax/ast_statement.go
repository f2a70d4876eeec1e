package syntax

import "github.com/lakebook/lakebook/engine/types"

// Statement is a *Query, a *CreateSequence or one of the statements in this file.
type Statement interface {
	Node
	statement()
}

// CreateTable makes a table from column definitions, or from the query As. With a query,
// Columns may give names, defaults and NOT NULL, but no types.
type CreateTable struct {
	Place
	Name                   ObjectName
	OrReplace, IfNotExists bool
	Columns                []ColumnDef
	Constraints
	Compress string // BASIC, ADVANCED, QUERY HIGH and so on; empty for none.
	Parallel *Parallel
	As       *Query
}

// ColumnDef defines a column.
type ColumnDef struct {
	Name        Ident
	Type        types.Type
	NotNull     bool
	Nullable    bool // NULL is written.
	Default     Expr
	DefaultText string // Default as written, for ParseExpr to read again.
	OnNull      bool   // The default also takes the place of an inserted NULL.
	Identity    *Identity
}

// Constraints are a table's, with those that are written on its columns.
type Constraints struct {
	Keys        []Key
	Checks      []Check
	ForeignKeys []ForeignKey
}

// ForeignKey is a REFERENCES constraint, which may have no name. With no ParentColumns it refers
// to the primary key.
type ForeignKey struct {
	Place
	Name                   Ident
	Parent                 ObjectName
	Columns, ParentColumns []Ident
}

// Check is a CHECK constraint, which may have no name.
type Check struct {
	Name      Ident
	Condition Expr
	Text      string // Condition as written, for ParseExpr to read again.
}

// Key is a PRIMARY KEY or UNIQUE constraint, which may have no name.
type Key struct {
	Place
	Name    Ident
	Primary bool
	Columns []Ident
}

// Parallel is PARALLEL [Degree]. The degree is 0 when left out, and 1 for NOPARALLEL.
type Parallel struct{ Degree int }

// CreateView makes a view.
type CreateView struct {
	Place
	Name                   ObjectName
	OrReplace, IfNotExists bool
	Columns                []Ident
	Query                  *Query
	Text                   string // Query as written, for ParseQuery to read again.
}

// CreateIndex makes an index.
type CreateIndex struct {
	Place
	Name, Table         ObjectName
	Unique, IfNotExists bool
	Columns             []Ident
}

// Drop removes an object whose Kind is TABLE, VIEW, INDEX or SEQUENCE.
type Drop struct {
	Place
	Kind     string
	Name     ObjectName
	IfExists bool
	Cascade  bool // CASCADE CONSTRAINTS
}

// Comment is COMMENT ON a table or, if Column is given, on that.
type Comment struct {
	Place
	Table  ObjectName
	Column Ident
	Text   string
}

// AlterTable changes a table. RENAME a TO b is one too.
type AlterTable struct {
	Place
	Name   ObjectName
	Change TableChange
}

// TableChange is a *Parallel or one of the types that follow.
type TableChange interface{ tableChange() }

// AddToTable adds columns, constraints or both.
type AddToTable struct {
	Columns []ColumnDef
	Constraints
}

// ModifyColumns changes columns. Each keeps what its definition leaves out, the type included.
type ModifyColumns AddToTable

// DropColumns removes columns.
type DropColumns struct{ Columns []Ident }

// DropKey removes the constraint Name or, when there is no name, the primary key.
type DropKey struct{ Name Ident }

// RenameColumn renames a column.
type RenameColumn struct{ From, To Ident }

// RenameTable renames the table.
type RenameTable struct{ To Ident }

// AlterSession is ALTER SESSION SET name = value .... ENABLE, DISABLE and FORCE PARALLEL
// set PARALLEL_QUERY, PARALLEL_DML or PARALLEL_DDL to ENABLE, DISABLE or the forced degree.
type AlterSession struct {
	Place
	Settings []Setting
}

// Setting is a session parameter. Value is a text literal's content, a number, or a word in
// upper case.
type Setting struct {
	Name  Ident
	Value string
}

// Layout is a SQL*Plus command, such as SET LINESIZE, that only says how results are shown.
type Layout struct{ Place }

// Prompt is SQL*Plus's command to print a line.
type Prompt struct {
	Place
	Text string
}

// Target is the table that a statement changes.
type Target struct {
	Name  ObjectName
	Alias Ident
	Hints []Hint
}

// Insert adds the rows of Source, whose body is a *Values for INSERT ... VALUES.
type Insert struct {
	Place
	Target
	Columns []Ident
	Source  *Query
}

// Update changes the rows that satisfy Where.
type Update struct {
	Place
	Target
	Set   []SetClause
	Where Expr
}

// SetClause is column = Value, or (columns) = a Subquery or a Tuple.
type SetClause struct {
	Columns []Ident
	Value   Expr
}

// Delete removes the rows that satisfy Where.
type Delete struct {
	Place
	Target
	Where Expr
}

// Merge updates the rows that match Source, and inserts for those of Source that match none.
type Merge struct {
	Place
	Target
	Source     TableExpr
	On         Expr
	Matched    *MergeUpdate
	NotMatched *MergeInsert
}

// MergeUpdate is UPDATE SET Set [WHERE Where] [DELETE WHERE DeleteWhere].
type MergeUpdate struct {
	Set                []SetClause
	Where, DeleteWhere Expr
}

// MergeInsert is INSERT [(Columns)] VALUES Values [WHERE Where].
type MergeInsert struct {
	Columns []Ident
	Values  *Tuple
	Where   Expr
}

// Truncate empties a table.
type Truncate struct {
	Place
	Name ObjectName
}

// Commit ends the transaction and keeps its changes.
type Commit struct{ Place }

// Rollback ends the transaction and undoes its changes or, given a savepoint, undoes those since.
type Rollback struct {
	Place
	To Ident
}

// Savepoint names a point of the transaction.
type Savepoint struct {
	Place
	Name Ident
}

// Explain is EXPLAIN PLAN [SET STATEMENT_ID = 'ID'] FOR Statement.
type Explain struct {
	Place
	ID        string
	Statement Statement
}

// Describe is DESCRIBE Name.
type Describe struct {
	Place
	Name ObjectName
}

// Block is an anonymous block, or an EXEC. Body holds *Call, *Assign, *Commit and *Rollback.
type Block struct {
	Place
	Variables []Variable
	Body      []Statement
}

// Variable is declared in a Block. Value may be nil.
type Variable struct {
	Name  Ident
	Type  types.Type
	Value Expr
}

// Assign is Variable := Value, or :Variable := Value when ToBind is set.
type Assign struct {
	Place
	Variable Ident
	ToBind   bool
	Value    Expr
}

func (*Query) statement()        {}
func (*CreateTable) statement()  {}
func (*CreateView) statement()   {}
func (*CreateIndex) statement()  {}
func (*Drop) statement()         {}
func (*AlterTable) statement()   {}
func (*AlterSession) statement() {}
func (*Layout) statement()       {}
func (*Prompt) statement()       {}
func (*Insert) statement()       {}
func (*Update) statement()       {}
func (*Delete) statement()       {}
func (*Merge) statement()        {}
func (*Truncate) statement()     {}
func (*Commit) statement()       {}
func (*Rollback) statement()     {}
func (*Savepoint) statement()    {}
func (*Comment) statement()      {}
func (*Explain) statement()      {}
func (*Describe) statement()     {}
func (*Block) statement()        {}
func (*Call) statement()         {}
func (*Assign) statement()       {}

func (*Parallel) tableChange()      {}
func (*AddToTable) tableChange()    {}
func (*ModifyColumns) tableChange() {}
func (*DropColumns) tableChange()   {}
func (*DropKey) tableChange()       {}
func (*RenameColumn) tableChange()  {}
func (*RenameTable) tableChange()   {}
