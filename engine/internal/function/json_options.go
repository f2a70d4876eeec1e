package function

import "github.com/lakebook/lakebook/engine/types"

// JSONOptions are the clauses of a JSON function, or of a column of JSON_TABLE.
type JSONOptions struct {
	Wrapper          JSONWrapper
	OnError, OnEmpty JSONFallback
	OnNull           string // ABSENT, NULL, or empty for the function's default.
	IsJSON           []bool // The arguments that are JSON already: see Scalar.JSON.
}

// JSONWrapper says when JSON_QUERY puts its matches in an array.
type JSONWrapper uint8

// The wrapper clauses.
const (
	WithoutWrapper JSONWrapper = iota
	WithWrapper
	ConditionalWrapper
)

// JSONFallback is an ON ERROR or ON EMPTY clause. The zero value is an absent one.
type JSONFallback struct {
	Given bool
	Raise bool
	Value types.Value
}

// JSONRows makes a row of Columns from each match of Path.
type JSONRows struct {
	Path    string
	Columns []JSONColumn
}

// JSONColumn is one entry of JSON_TABLE's COLUMNS clause.
type JSONColumn struct {
	Kind    JSONColumnKind
	Type    types.Type
	Path    string
	Options JSONOptions
	Nested  *JSONRows
}

// JSONColumnKind says how a column of JSON_TABLE gets its value.
type JSONColumnKind uint8

// The kinds of column.
const (
	JSONValueColumn JSONColumnKind = iota
	JSONQueryColumn
	JSONExistsColumn
	JSONOrdinalColumn
	JSONNestedColumns
)
