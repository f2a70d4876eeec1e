// Package assist completes and explains what is at the cursor in a cell. It runs nothing
// and touches no network, so it answers at once. Positions are byte offsets.
package assist

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/magics"
)

// Match is one way to complete a word.
type Match struct {
	Text   string
	Kind   string // keyword, function, package, table, column, variable, magic or option.
	Detail string // A column's type, or a function's signature.
}

// Complete returns what could replace cell[start:cursor], the likeliest first.
func Complete(runner *magics.Runner, cell string, cursor int) (start int, matches []Match) {
	p := locate(cell, cursor)
	if p.inText {
		return cursor, nil
	}
	tables, _ := runner.Tables() // Without them, keywords can still be offered.
	typed := cell[p.start:cursor]
	lower := typed != "" && typed == strings.ToLower(typed)
	seen := map[string]bool{}
	for _, match := range p.candidates(runner, tables) {
		if lower && !strings.Contains(match.Text, `"`) {
			match.Text = strings.ToLower(match.Text)
		}
		if fits(match.Text, typed) && !seen[match.Text] {
			seen[match.Text] = true
			matches = append(matches, match)
		}
	}
	return p.start, matches
}

func fits(candidate, typed string) bool {
	fold := func(text string) string { return strings.ToUpper(strings.TrimPrefix(text, `"`)) }
	return strings.HasPrefix(fold(candidate), fold(typed))
}

func (p place) candidates(runner *magics.Runner, tables []engine.Table) (matches []Match) {
	switch {
	case strings.HasPrefix(p.word, "%"):
		for _, doc := range magics.Docs() {
			matches = append(matches, Match{Text: doc.Name, Kind: "magic"})
		}
		return matches
	case strings.HasPrefix(p.word, ":"):
		return named("variable", ":", slices.Sorted(maps.Keys(runner.Session().Binds())))
	case p.magic != nil && strings.HasPrefix(p.word, "-"):
		return named("option", "", p.magic.Options)
	case p.magic != nil && p.magic.Name == "%help":
		for _, doc := range magics.Docs() {
			matches = append(matches, Match{Text: doc.Name[1:], Kind: "magic"})
		}
		return slices.Concat(matches, routines(p.qualifier))
	case p.qualifier != "":
		return slices.Concat(columns(p.tablesCalled(p.qualifier, tables)), routines(p.qualifier))
	case slices.Contains([]string{"FROM", "JOIN", "INTO", "UPDATE", "TABLE", "DESC", "DESCRIBE", "PROFILE", "ADVISE"}, p.previous):
		return slices.Concat(names(tables), named("table", "", []string{"DUAL"}), packages())
	}
	if p.magic != nil {
		matches = named("keyword", "", p.magic.Words)
	}
	inScope := p.tablesCalled("", tables)
	if len(inScope) == 0 { // The FROM clause is yet to be typed.
		inScope = slices.DeleteFunc(slices.Clone(tables), func(t engine.Table) bool { return t.Kind == engine.DictionaryView })
	}
	return slices.Concat(matches, columns(inScope), named("keyword", "", engine.Keywords()), names(tables), routines(""))
}

func named(kind, prefix string, words []string) (matches []Match) {
	for _, word := range words {
		matches = append(matches, Match{Text: prefix + word, Kind: kind})
	}
	return matches
}

func names(tables []engine.Table) (matches []Match) {
	for _, table := range tables {
		matches = append(matches, Match{engine.QuoteName(table.Name), "table", string(table.Kind)})
	}
	return matches
}

func columns(tables []engine.Table) (matches []Match) {
	for _, table := range tables {
		for _, column := range table.Columns {
			matches = append(matches, Match{engine.QuoteName(column.Name), "column", column.Type.String()})
		}
	}
	return matches
}

// routines returns a package's members or, with no package, the functions and the packages.
func routines(pkg string) (matches []Match) {
	for _, routine := range engine.Routines() {
		first, member, packaged := strings.Cut(routine.Name, ".")
		switch {
		case packaged && pkg == "":
			matches = append(matches, Match{Text: first, Kind: "package"})
		case pkg == "" || packaged && first == pkg:
			matches = append(matches, Match{cmp.Or(member, first), "function", routine.Signature})
		}
	}
	return matches
}

func packages() []Match {
	return slices.DeleteFunc(routines(""), func(m Match) bool { return m.Kind != "package" })
}
