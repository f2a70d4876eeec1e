package engine

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// Extent is the place of the first statement in a script. Start and End bound it, and the rest
// begins at Next. It is Complete if something ends it, and Open if the script ends inside a
// literal, a comment, parentheses or a block.
type Extent = syntax.Extent

// Split finds the first statement of a script. It ends at a semicolon, at a line that holds
// only a slash, or before a line that starts with %.
func Split(script string) Extent { return syntax.Split(script) }

// Splitter is Split for a script that arrives line by line: it reads each line once.
type Splitter = syntax.Splitter

// Keywords lists the words of the grammar.
func Keywords() []string { return syntax.Keywords() }

// QuoteName returns a name as SQL must spell it: in double quotes, if it needs them.
func QuoteName(name string) string { return syntax.QuoteName(name) }

// Redact returns SQL text with the secrets in it hidden, fit for a history or a log. URIs lose their
// passwords and signatures. If the text so much as mentions a credential's secret, every literal
// but a credential's name is hidden, because a variable or a typing mistake can put it anywhere.
func Redact(sql string) string {
	tokens := slices.Collect(syntax.Tokens(sql))
	sensitive := holdsSecret(tokens)
	var out strings.Builder
	copied := 0
	for i, t := range tokens {
		var shown string
		switch {
		case t.Kind == syntax.CommentToken && (mentionsSecret(strings.ToUpper(t.Text)) || objstore.Redact(t.Text) != t.Text):
			shown = "/* *** */"
		case sensitive && (t.Kind == syntax.TextToken || t.Kind == syntax.QuotedToken) && !isCredentialName(tokens[:i]):
			shown = "'***'"
		case t.Kind == syntax.TextToken && objstore.Redact(t.Text) != t.Text:
			shown = syntax.QuoteText(objstore.Redact(t.Text))
		default:
			continue
		}
		out.WriteString(sql[copied:t.Start] + shown)
		copied = t.End
	}
	return out.String() + sql[copied:]
}

func mentionsSecret(text string) bool {
	return strings.Contains(text, "CREATE_CRED") || strings.Contains(text, "UPDATE_CRED") || strings.Contains(text, "PASSWORD")
}

func holdsSecret(tokens []syntax.Token) bool {
	for i, t := range tokens[:max(len(tokens)-1, 0)] {
		isName := t.Kind == syntax.WordToken || t.Kind == syntax.BindToken
		if next := tokens[i+1].Text; isName && (next == "(" || next == "=>" || next == ":=") &&
			(mentionsSecret(t.Text) || strings.Contains(t.Text, "SECRET")) {
			return true
		}
	}
	return false
}

// isCredentialName reports whether the token after these is the name in a call on a credential.
func isCredentialName(before []syntax.Token) bool {
	if len(before) < 2 {
		return false
	}
	word, mark := before[len(before)-2].Text, before[len(before)-1].Text
	return word == "CREDENTIAL_NAME" && mark == "=>" || strings.HasSuffix(word, "_CREDENTIAL") && mark == "("
}
