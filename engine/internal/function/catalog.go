package function

import (
	"slices"
	"strings"
	"sync"
)

// Class says how a function is evaluated.
type Class uint8

// The classes.
const (
	ScalarClass    Class = iota // By a kernel, which Env.Resolve finds.
	SyntaxClass                 // By the binder, which turns it into something else, such as a CASE.
	AggregateClass              // By the executor, over a group or a window.
	AnalyticClass               // By the executor, over a window only.
)

// Declaration is all that there is to know about a function.
type Declaration struct {
	Name    string
	Aliases string // Other names for it, between blanks.
	Params  string // As help shows them. Brackets mark optional ones, and "..." any number more.
	Syntax  string // How a call is written, if not as Name(Params).
	Summary string
	Example string // An expression; an aggregate's is over a table with the columns N and S.
	Formula string // For an aggregate that others make up: an expression over :1 and :2.
	Topic   string
	Class   Class
	Bare    bool // Is called without parentheses, as SYSDATE is.

	forms       []form               // Its overloads, the preferred first.
	resolve     func(*request) error // In place of forms, where they cannot say enough.
	handlesNull bool                 // A NULL argument need not make the result NULL.
	volatile    bool
	makesJSON   bool
	hasDefault  bool // Takes DEFAULT ... ON CONVERSION ERROR.
}

// Signature returns how a call is written.
func (d *Declaration) Signature() string {
	switch {
	case d.Syntax != "":
		return d.Syntax
	case d.Bare:
		return d.Name
	}
	return d.Name + "(" + d.Params + ")"
}

// Accepts reports whether Params allows n arguments.
func (d *Declaration) Accepts(n int) bool {
	count := func(params string) int {
		return len(strings.FieldsFunc(params, func(r rune) bool { return strings.ContainsRune("[], .", r) }))
	}
	required, _, _ := strings.Cut(d.Params, "[")
	return n >= count(required) && (n <= count(d.Params) || strings.Contains(d.Params, "..."))
}

type catalog struct {
	documented []*Declaration
	byName     map[string]*Declaration
}

// loadCatalog builds the catalog at its first use, so that start-up does not pay for it.
var loadCatalog = sync.OnceValue(func() catalog {
	c := catalog{byName: map[string]*Declaration{}}
	for _, topic := range []struct {
		name         string
		declarations []Declaration
	}{
		{"", operators()},
		{"Text", textFunctions()},
		{"Regular expressions", regexpFunctions()},
		{"Similar texts", similarityFunctions()},
		{"Numbers", numberFunctions()},
		{"Dates and times", datetimeFunctions()},
		{"Conversion", conversionFunctions()},
		{"NULLs and choices", choiceFunctions()},
		{"JSON", jsonFunctions()},
		{"Hashes, random values and the session", systemFunctions()},
		{"Aggregates", append(aggregateFunctions(), classified(AggregateClass, formulaAggregates())...)},
		{"Analytic functions", analyticFunctions()},
	} {
		for i := range topic.declarations {
			d := &topic.declarations[i]
			if d.Topic, c.byName[d.Name] = topic.name, d; d.Topic != "" {
				c.documented = append(c.documented, d)
			}
			for alias := range strings.FieldsSeq(d.Aliases) {
				c.byName[alias] = d
			}
		}
	}
	return c
})

// Declarations returns every function, by topic. Operators are not among them.
func Declarations() []*Declaration { return slices.Clone(loadCatalog().documented) }

// Lookup returns the declaration of an upper-case name, or nil.
func Lookup(name string) *Declaration { return loadCatalog().byName[name] }

// Names returns the name of every function, sorted.
func Names() []string {
	var names []string
	for _, d := range loadCatalog().documented {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	return names
}
