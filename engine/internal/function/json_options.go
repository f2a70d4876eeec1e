package function

import (
	"fmt"

	"github.com/lakebook/lakebook/engine/types"
)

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

// String spells the clauses that are given. They are part of a Scalar's name, since they change
// its values.
func (o JSONOptions) String() string {
	text := [...]string{"", " WITH WRAPPER", " WITH CONDITIONAL WRAPPER"}[o.Wrapper] + o.OnError.clause("ERROR") + o.OnEmpty.clause("EMPTY")
	if o.OnNull != "" {
		text += " " + o.OnNull + " ON NULL"
	}
	for i, isJSON := range o.IsJSON {
		if isJSON {
			text += fmt.Sprintf(" FORMAT JSON %d", i+1)
		}
	}
	return text
}

func (f JSONFallback) clause(event string) string {
	switch {
	case f.Raise:
		return " ERROR ON " + event
	case f.Given:
		return " DEFAULT " + f.Value.String() + " ON " + event
	}
	return ""
}
