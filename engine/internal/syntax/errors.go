package syntax

import (
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	invalidCreate       sqlerr.Code = 901
	invalidType         sqlerr.Code = 902
	invalidTableName    sqlerr.Code = 903
	missingKeyword      sqlerr.Code = 905
	missingLeftParen    sqlerr.Code = 906
	missingRightParen   sqlerr.Code = 907
	lengthTooLong       sqlerr.Code = 910
	badCharacter        sqlerr.Code = 911
	invalidOperator     sqlerr.Code = 920
	invalidOption       sqlerr.Code = 922
	missingFrom         sqlerr.Code = 923
	missingBy           sqlerr.Code = 924
	missingInto         sqlerr.Code = 925
	missingValues       sqlerr.Code = 926
	missingEquals       sqlerr.Code = 927
	missingSelect       sqlerr.Code = 928
	notProperlyEnded    sqlerr.Code = 933
	missingExpression   sqlerr.Code = 936
	invalidDrop         sqlerr.Code = 950
	missingOn           sqlerr.Code = 969
	missingSet          sqlerr.Code = 971
	nameTooLong         sqlerr.Code = 972
	tooLarge            sqlerr.Code = 1704
	precisionOutOfRange sqlerr.Code = 1727
	scaleOutOfRange     sqlerr.Code = 1728
	invalidAlterTable   sqlerr.Code = 1735
	unterminatedName    sqlerr.Code = 1740
	emptyName           sqlerr.Code = 1741
	unterminatedComment sqlerr.Code = 1742
	unterminatedText    sqlerr.Code = 1756
	typesInCTAS         sqlerr.Code = 1773
	textRequired        sqlerr.Code = 1780
	missingConnectBy    sqlerr.Code = 1788
	integerRequired     sqlerr.Code = 2017
	invalidBlock        sqlerr.Code = 6550
	invalidDegree       sqlerr.Code = 12813
	fieldOutOfRange     sqlerr.Code = 30088
	trimSetTooLong      sqlerr.Code = 30001
	nestedTooDeeply     sqlerr.Code = 24335
)

func (p *parser) fail(err *sqlerr.Error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.tokens) - 1
}

// unexpected fails at the next token. If that is a near miss for one of wanted, it says so.
func (p *parser) unexpected(code sqlerr.Code, problem string, wanted ...string) {
	if p.err != nil {
		return
	}
	t := p.token()
	err := sqlerr.At(t.Span, code, "%s: found %s", problem, describe(t))
	if t.Kind == WordToken {
		err = err.Suggest(t.Text, wanted)
	}
	p.fail(err)
}

func (p *parser) missing(word string) {
	code, problem := missingKeyword, "missing "+word+" keyword"
	switch word {
	case "(":
		code, problem = missingLeftParen, "missing left parenthesis"
	case ")":
		code, problem = missingRightParen, "missing right parenthesis"
	case "=":
		code, problem = missingEquals, "missing equal sign"
	case ";", ",", ":=":
		problem = fmt.Sprintf("missing %q", word)
	case "BY":
		code = missingBy
	case "INTO":
		code = missingInto
	case "VALUES":
		code = missingValues
	case "SELECT":
		code = missingSelect
	case "ON":
		code = missingOn
	case "SET":
		code = missingSet
	}
	p.unexpected(code, problem, word)
}

func (p *parser) unexpectedWithHint(code sqlerr.Code, problem, hint string) {
	if p.err == nil {
		p.unexpected(code, problem)
		p.err.Hint = hint
	}
}

func (p *parser) notAName(code sqlerr.Code, problem string) {
	hint := ""
	switch t := p.token(); {
	case t.Kind == WordToken:
		hint = fmt.Sprintf(`%s is a reserved word. As a name it needs quotes: "%[1]s".`, t.Text)
	case t.Kind == TextToken && code == invalidTableName:
		hint = "To query files, make a table over them with %create_external."
	}
	p.unexpectedWithHint(code, problem, hint)
}

// strayText fails at text that follows a whole statement.
func (p *parser) strayText() { p.misplaced(notProperlyEnded, "SQL command not properly ended") }

// misplaced fails at the next token, or at the one before if that is a misspelt keyword that
// was taken for an alias.
func (p *parser) misplaced(code sqlerr.Code, problem string) {
	clauses := []string{"FROM", "WHERE", "GROUP", "HAVING", "ORDER", "UNION", "FETCH", "LIMIT", "JOIN", "QUALIFY"}
	if p.at > 0 && p.at == p.aliased {
		alias := p.tokens[p.at-1]
		err := sqlerr.At(alias.Span, code, "%s: found %s", problem, describe(alias))
		if alias.Kind == WordToken && len(alias.Text) > 2 && err.Suggest(alias.Text, clauses).Hint != "" {
			p.fail(err)
		}
	}
	switch word := p.token().keyword(); {
	case word == "SELECT" || word == "CREATE" || word == "INSERT":
		p.unexpectedWithHint(code, problem, "End each statement with a semicolon.")
	case slices.Contains(clauses, word):
		p.unexpectedWithHint(code, problem, "Clauses come once each, in the order FROM, WHERE, GROUP BY, HAVING, ORDER BY, FETCH.")
	default:
		p.unexpected(code, problem, clauses...)
	}
}

// refuse fails if the next tokens are words, which start a feature of Oracle's that we lack.
func (p *parser) refuse(feature string, words ...string) {
	if p.sees(words...) {
		p.unsupported(feature, "")
	}
}

func (p *parser) unsupported(feature, wayOut string) {
	err := sqlerr.At(p.token().Span, sqlerr.Unimplemented, "unimplemented feature: %s", feature)
	err.Hint = wayOut
	p.fail(err)
}

func tooDeep(at sqlerr.Span) *sqlerr.Error {
	return sqlerr.At(at, nestedTooDeeply, "cannot support more than %d levels of nesting", MaxDepth)
}

func invalidCharacter(t Token) *sqlerr.Error {
	err := sqlerr.At(t.Span, badCharacter, "invalid character %q", t.Text)
	switch t.Text {
	case "%":
		err.Hint = "For a remainder, write MOD(a, b). A magic must start its line."
	case "`":
		err.Hint = "Names are quoted with double quotes."
	case "‘", "’", "“", "”":
		err.Hint = "Replace the curly quotes with straight ones."
	case "&", "?", "$", "{":
		err.Hint = "For a variable, write :name and give it a value with %set."
	case "!":
		err.Hint = "Lakebook runs no shell commands. %ls lists files."
	case "^":
		err.Hint = "For a power, write POWER(a, b)."
	case "_":
		err.Hint = "A name that starts with an underscore needs double quotes."
	}
	return err
}

// habitBeforeValue explains a token that another dialect would take where a value is missing.
func (p *parser) habitBeforeValue() string {
	switch before := p.tokens[max(p.at-1, 0)]; {
	case before.is(",") && (p.sees("FROM") || p.sees(")") || endsBlock(p.token())):
		return "Remove the comma before it."
	case before.is("=") && p.sees("="):
		return "Equality is written with one =."
	case before.is("DISTINCT") && p.sees("ON"):
		return "To keep one row for each key, end the query with QUALIFY ROW_NUMBER() OVER (PARTITION BY key ORDER BY ...) = 1."
	case p.sees("["):
		return "Names are quoted with double quotes, and JSON_ARRAY makes a list."
	}
	return ""
}
