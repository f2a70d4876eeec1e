package dbms

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// clauseReader reads a partitioning clause. After its first error it takes nothing more.
//
//	PARTITION BY {RANGE | LIST} (column, ...) (
//	    PARTITION name VALUES [LESS THAN] (value, ...) [[EXTERNAL] LOCATION ('uri', ...)], ...)
type clauseReader struct {
	call   *Call
	text   string
	tokens []syntax.Token // Those that are left, and then one for the end.
	err    error
}

func (c *Call) readClause(draft *lake.Definition) error {
	const param = "partitioning_clause"
	r := &clauseReader{call: c, text: c.Text(param)}
	r.tokens = slices.DeleteFunc(slices.Collect(syntax.Tokens(r.text)), func(t syntax.Token) bool { return t.Kind == syntax.CommentToken })
	r.tokens = append(r.tokens, syntax.Token{Span: sqlerr.Span{Start: len(r.text), End: len(r.text)}})
	r.expect("PARTITION", "BY")
	if draft.Ranged = r.accept("RANGE"); !draft.Ranged && !r.accept("LIST") {
		r.fail("RANGE or LIST is expected")
	}
	r.list(func() {
		draft.PartitionBy = append(draft.PartitionBy, r.take("a column", syntax.WordToken, syntax.QuotedToken))
	})
	if !draft.Ranged && len(draft.PartitionBy) > 1 {
		r.fail("a LIST on several columns is not supported")
	}
	r.list(func() { draft.Partitions = append(draft.Partitions, r.partition(draft)) })
	if len(r.tokens) > 1 {
		r.fail("the clause should have ended")
	}
	if r.err != nil {
		return c.blame(param, within(param, r.text, r.err))
	}
	return nil
}

func (r *clauseReader) partition(draft *lake.Definition) (p lake.Partition) {
	r.expect("PARTITION")
	p.Name = r.take("a partition's name", syntax.WordToken, syntax.QuotedToken)
	if slices.ContainsFunc(draft.Partitions, func(other lake.Partition) bool { return other.Name == p.Name }) {
		r.fail("two partitions are named " + p.Name)
	}
	r.expect("VALUES")
	if draft.Ranged {
		r.expect("LESS", "THAN")
	}
	r.list(func() {
		if draft.Ranged && r.accept("MAXVALUE") {
			p.Values = append(p.Values, "")
		} else if draft.Ranged || !r.accept("DEFAULT") {
			p.Values = append(p.Values, r.value())
		}
	})
	if draft.Ranged && r.err == nil {
		p.Below, p.Values = p.Values[0], nil
	}
	if r.accept("EXTERNAL") || r.tokens[0].Text == "LOCATION" {
		var uris []string
		r.expect("LOCATION")
		r.list(func() { uris = append(uris, r.take("a URI in quotes", syntax.TextToken)) })
		p.URIs = strings.Join(uris, ", ")
	}
	return p
}

// value evaluates the expression that runs to the next comma or closing parenthesis.
func (r *clauseReader) value() string {
	length := 0
	for depth := 0; length < len(r.tokens)-1; length++ {
		t := r.tokens[length]
		if isSymbol := t.Kind == syntax.SymbolToken; isSymbol && depth == 0 && (t.Text == "," || t.Text == ")") {
			break
		} else if isSymbol {
			depth += strings.Count(t.Text, "(") - strings.Count(t.Text, ")")
		}
	}
	value, err := r.call.Evaluate(r.text[r.tokens[0].Start:r.tokens[length].Start], types.Type{})
	if err != nil {
		r.fail(sqlerr.From(err).Message)
	}
	r.tokens = r.tokens[length:]
	return shown(value)
}

func (r *clauseReader) list(item func()) {
	r.expect("(")
	for more := r.err == nil; more; more = r.accept(",") {
		item()
	}
	r.expect(")")
}

func (r *clauseReader) accept(word string) bool {
	t := r.tokens[0]
	if r.err != nil || t.Text != word || t.Kind != syntax.WordToken && t.Kind != syntax.SymbolToken {
		return false
	}
	r.tokens = r.tokens[1:]
	return true
}

func (r *clauseReader) expect(words ...string) {
	for _, word := range words {
		if !r.accept(word) {
			r.fail(word + " is expected")
		}
	}
}

func (r *clauseReader) take(what string, kinds ...syntax.TokenKind) string {
	t := r.tokens[0]
	if !slices.Contains(kinds, t.Kind) || t.Open {
		r.fail(what + " is expected")
		return ""
	}
	r.tokens = r.tokens[1:]
	return t.Text
}

func (r *clauseReader) fail(why string) {
	if r.err == nil {
		r.err = sqlerr.At(r.tokens[0].Span, badPartitioningClause, "invalid partitioning clause: %s", why).
			WithHint("Write it like PARTITION BY RANGE (n) (PARTITION p1 VALUES LESS THAN (10) LOCATION ('uri'), ...).")
	}
}
