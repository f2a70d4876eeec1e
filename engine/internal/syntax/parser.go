package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Parse reads one statement. A final semicolon or slash is allowed.
func Parse(text string) (Statement, error) {
	if t := scan(text, 0); t.Kind == WordToken && t.Text == "PROMPT" {
		return &Prompt{Place{sqlerr.Span{Start: t.Start, End: len(text)}}, strings.TrimSpace(text[t.End:])}, nil
	}
	return parseAll(text, (*parser).statement)
}

// ParseQuery reads one query.
func ParseQuery(text string) (*Query, error) { return parseAll(text, (*parser).query) }

// ParseExpr reads one expression.
func ParseExpr(text string) (Expr, error) { return parseAll(text, (*parser).expr) }

// ParseName reads the name of a table, which may have a schema.
func ParseName(text string) (ObjectName, error) { return parseAll(text, (*parser).objectName) }

// ParseColumns reads column definitions separated by commas, as in DBMS_CLOUD's column_list.
func ParseColumns(text string) ([]ColumnDef, error) {
	return parseAll(text, func(p *parser) []ColumnDef {
		var table AddToTable
		p.tableElements(&table, true)
		if len(table.Keys) > 0 {
			p.fail(sqlerr.At(table.Keys[0].At, sqlerr.NotOnExternalTables, "a column list cannot declare a key"))
		}
		if len(table.Checks) > 0 {
			p.fail(sqlerr.At(table.Checks[0].Condition.Span(), sqlerr.NotOnExternalTables, "a column list cannot declare a CHECK constraint"))
		}
		return table.Columns
	})
}

func parseAll[T any](text string, rule func(*parser) T) (T, error) {
	p := newParser(text)
	result := rule(p)
	p.accept(";")
	p.accept("/")
	if p.token().Kind != EndToken {
		p.strayText()
	}
	if p.err != nil {
		var none T
		return none, p.err
	}
	return result, nil
}

// parser descends through the tokens of one statement. The first error sticks and moves it to
// the end, where every rule returns at once, so rules need not check for failure. What they
// return after that is thrown away.
type parser struct {
	text     string
	tokens   []Token // Without comments, and ending with an EndToken.
	closers  []int32 // For each "(" the index of its ")", or of the EndToken.
	hints    map[int]Token
	at       int
	aliased  int // The index just past the last alias that was written without AS.
	notQuery int // The parentheses from at up to this index are known to hold no query.
	depth    int
	queries  int
	err      *sqlerr.Error
}

func newParser(text string) *parser {
	p := &parser{text: text}
	if err := p.tokenize(); err != nil {
		p.tokens, p.err = p.tokens[:0], err
	}
	end := sqlerr.Span{}
	if len(p.tokens) > 0 {
		end = p.tokens[len(p.tokens)-1].Span // So that an error at the end has a place to show.
	}
	p.tokens = append(p.tokens, Token{Span: end})
	return p
}

func (p *parser) tokenize() *sqlerr.Error {
	if len(p.text) > MaxStatementBytes {
		return sqlerr.New(tooLarge, "the statement is longer than %d MiB", MaxStatementBytes>>20)
	}
	p.tokens = make([]Token, 0, min(len(p.text)/3+2, 1024))
	open := 0
	for t := range Tokens(p.text) {
		if err := checkToken(t); err != nil {
			return err
		}
		switch {
		case len(p.tokens) == MaxTokens:
			return sqlerr.At(t.Span, tooLarge, "the statement has more than %d tokens", MaxTokens).
				WithHint("Split it, or load the data from a file.")
		case t.Kind == CommentToken:
			p.noteHint(t)
			continue
		case t.is("("):
			if open++; open > MaxDepth {
				return tooDeep(t.Span)
			}
		case t.is(")"):
			open--
		}
		p.tokens = append(p.tokens, t)
	}
	return nil
}

func checkToken(t Token) *sqlerr.Error {
	opening := sqlerr.Span{Start: t.Start, End: t.Start + 1}
	switch {
	case t.Open && t.Kind == TextToken:
		return sqlerr.At(opening, unterminatedText, "quoted string not properly terminated")
	case t.Open && t.Kind == QuotedToken:
		return sqlerr.At(opening, unterminatedName, "missing double quote in identifier")
	case t.Open:
		return sqlerr.At(opening, unterminatedComment, "comment not terminated properly")
	case (t.Kind == TextToken || t.Kind == QuotedToken) && !utf8.ValidString(t.Text):
		return sqlerr.At(t.Span, badCharacter, "invalid character: the text between these quotes is not UTF-8").WithHint("Save the script as UTF-8.")
	case t.Kind == TextToken || t.Kind == CommentToken || t.Kind == NumberToken:
		return nil
	case t.Text == "":
		return sqlerr.At(t.Span, emptyName, "illegal zero-length identifier").WithHint("Text goes in single quotes.")
	case len(t.Text) > MaxNameBytes:
		return sqlerr.At(t.Span, nameTooLong, "identifier is longer than %d bytes", MaxNameBytes)
	case t.Kind == SymbolToken && !strings.Contains("(),.;+-*/<>=!^|:@[]", t.Text[:1]), t.is("!"), t.is("^"), t.is("|"):
		return invalidCharacter(t)
	}
	return nil
}

func (t Token) is(text string) bool {
	return t.Text == text && (t.Kind == WordToken || t.Kind == SymbolToken)
}

func (t Token) isName() bool {
	return t.Kind == QuotedToken || t.Kind == WordToken && !isReserved(t.Text)
}

// keyword is the token's text if it is a word or a symbol, and otherwise empty.
func (t Token) keyword() string {
	if t.Kind == WordToken || t.Kind == SymbolToken {
		return t.Text
	}
	return ""
}

func (p *parser) token() Token         { return p.tokens[p.at] }
func (p *parser) peek(ahead int) Token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() Token {
	t := p.token()
	if t.Kind != EndToken {
		p.at++
	}
	return t
}

// sees reports whether the next tokens are the given words or symbols.
func (p *parser) sees(words ...string) bool {
	for i, word := range words {
		if !p.peek(i).is(word) {
			return false
		}
	}
	return true
}

// accept consumes all the given words, or none.
func (p *parser) accept(words ...string) bool {
	seen := p.sees(words...)
	if seen {
		p.at += len(words)
	}
	return seen
}

// acceptOne consumes any one of the words and returns it, or returns "".
func (p *parser) acceptOne(words ...string) string {
	for _, word := range words {
		if p.accept(word) {
			return word
		}
	}
	return ""
}

func (p *parser) expect(words ...string) {
	for _, word := range words {
		if !p.accept(word) {
			p.missing(word)
		}
	}
}

func (p *parser) expectOne(words ...string) string {
	word := p.acceptOne(words...)
	if word == "" {
		p.unexpected(missingKeyword, "missing keyword "+strings.Join(words, " or "), words...)
	}
	return word
}

func (p *parser) start() int { return p.token().Start }

// from is the place from start to the end of the last token consumed.
func (p *parser) from(start int) Place {
	return Place{sqlerr.Span{Start: start, End: max(start, p.tokens[max(p.at-1, 0)].End)}}
}

func (p *parser) textFrom(start int) string { return p.text[start:p.from(start).At.End] }

// descend counts one more level of the tree. The caller restores p.depth.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(tooDeep(p.token().Span))
	}
}

func (p *parser) restoreDepth(depth int) { p.depth = depth }

// closer returns the index of the ")" that matches the "(" at index open.
func (p *parser) closer(open int) int {
	if p.closers == nil {
		p.closers = make([]int32, len(p.tokens))
		var stack []int
		for i, t := range p.tokens {
			p.closers[i] = int32(len(p.tokens) - 1)
			if t.is("(") {
				stack = append(stack, i)
			} else if last := len(stack) - 1; t.is(")") && last >= 0 {
				p.closers[stack[last]], stack = int32(i), stack[:last]
			}
		}
	}
	return int(p.closers[open])
}

// list reads one or more items separated by commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func inParens[T any](p *parser, rule func() T) T {
	p.expect("(")
	result := rule()
	p.expect(")")
	return result
}

func listInParens[T any](p *parser, item func() T) []T {
	return inParens(p, func() []T { return list(p, item) })
}

// oneOrList reads one item, or a list of them in parentheses.
func oneOrList[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return listInParens(p, item)
	}
	return []T{item()}
}

func (p *parser) ident() Ident {
	if !p.token().isName() {
		p.notAName(sqlerr.InvalidIdentifier, "invalid identifier")
	}
	return p.anyIdent()
}

// bareAlias reads an alias that has no AS, and so might be a misspelt keyword.
func (p *parser) bareAlias() Ident {
	p.aliased = p.at + 1
	return p.anyIdent()
}

// anyIdent reads a name in a place where even a reserved word can only be one.
func (p *parser) anyIdent() Ident {
	if kind := p.token().Kind; kind != WordToken && kind != QuotedToken {
		p.unexpected(sqlerr.InvalidIdentifier, "invalid identifier")
	}
	t := p.next()
	if t.Kind == QuotedToken {
		return Ident{Place: Place{t.Span}, Name: t.Text, Spelling: t.Text, Quoted: true}
	}
	return Ident{Place: Place{t.Span}, Name: t.Text, Spelling: p.text[t.Start:t.End]}
}

func (p *parser) objectName() ObjectName {
	start := p.start()
	if !p.token().isName() {
		p.notAName(invalidTableName, "invalid table name")
	}
	name := ObjectName{Name: p.anyIdent().Name}
	if p.accept(".") {
		name.Schema, name.Name = name.Name, p.anyIdent().Name
	}
	p.refuse("a database link", "@")
	name.Place = p.from(start)
	return name
}

func (p *parser) textLiteral() string {
	if p.token().Kind != TextToken {
		p.unexpected(textRequired, "string literal required")
	}
	return p.next().Text
}

// integer reads a whole number from least to most, and raises code for any other.
func (p *parser) integer(least, most int, code sqlerr.Code, what string) int {
	start, sign := p.start(), p.acceptOne("-", "+")
	if p.token().Kind != NumberToken {
		p.unexpected(integerRequired, "integer value required")
	}
	n, err := strconv.Atoi(sign + p.next().Text)
	if err != nil || n < least || n > most {
		p.fail(sqlerr.At(p.from(start).At, code, "%s must be a whole number from %d to %d", what, least, most))
	}
	return n
}

// label is the text from the token at index first as Oracle shows it in a heading: in upper
// case, without blanks.
func (p *parser) label(first int) string {
	var label strings.Builder
	for _, t := range p.tokens[first:p.at] {
		if label.Len() > MaxNameBytes {
			break
		}
		label.WriteString(strings.ToUpper(p.text[t.Start:min(t.End, t.Start+2*MaxNameBytes)]))
	}
	text := label.String()
	for len(text) > MaxNameBytes {
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	return text
}

// describe names a token in an error. It never gives a literal's content.
func describe(t Token) string {
	switch t.Kind {
	case EndToken:
		return "the end of the statement"
	case TextToken:
		return "a text literal"
	case QuotedToken:
		return "a quoted name"
	case NumberToken:
		return "a number"
	case BindToken:
		return ":" + t.Text
	case SymbolToken:
		return fmt.Sprintf("%q", t.Text)
	}
	return t.Text
}
