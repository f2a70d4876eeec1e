package assist

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/magics"
)

// place is what surrounds the cursor.
type place struct {
	start     int
	word      string // The whole word at the cursor, with its sign if it is a magic, option or variable.
	qualifier string // The name before its dot, in upper case.
	previous  string // The word before it, in upper case.
	inText    bool   // It is in a literal or a comment.

	magic *magics.Doc // That of its line.
	names []string    // Those in its statement, in order.
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$#", r)
}

func lastName(text string) string {
	return strings.ToUpper(text[len(strings.TrimRightFunc(text, isNameRune)):])
}

func locate(cell string, cursor int) place {
	lineStart := strings.LastIndexByte(cell[:cursor], '\n') + 1
	line := strings.TrimLeft(cell[lineStart:cursor], " \t")
	p := place{start: len(strings.TrimRightFunc(cell[:cursor], isNameRune))}
	end := len(cell) - len(strings.TrimLeftFunc(cell[cursor:], isNameRune))

	name, _, _ := strings.Cut(strings.TrimLeft(line, "%"), " ")
	for _, doc := range magics.Docs() {
		if strings.HasPrefix(line, "%") && strings.EqualFold(doc.Name, "%"+name) {
			p.magic = &doc
		}
	}
	before := cell[:p.start]
	switch field := line[strings.LastIndexAny(line, " \t")+1:]; {
	case p.magic != nil && strings.HasPrefix(field, "-"):
		p.start = cursor - len(field)
	case strings.HasSuffix(before, ":"), strings.HasSuffix(before, `"`), strings.HasSuffix(before, "%") && line[0] == '%':
		p.start--
	}
	before, p.word = cell[:p.start], cell[p.start:end]
	if qualified, ok := strings.CutSuffix(before, "."); ok {
		p.qualifier = lastName(strings.TrimSuffix(qualified, `"`))
	}
	p.previous = lastName(strings.TrimRightFunc(before, unicode.IsSpace))
	p.readStatement(cell, cursor)
	return p
}

func (p *place) readStatement(cell string, cursor int) {
	var current magics.Step
	for _, step := range magics.Split(cell) {
		if step.Offset <= cursor {
			current = step
		}
	}
	// On a magic's line two dashes start an option, and so must not be read as a comment.
	from := min(current.Offset, cursor)
	text := cell[from:max(current.Offset+len(current.Text), cursor)]
	if strings.HasPrefix(text, "%") {
		line, _, _ := strings.Cut(text, "\n")
		text = strings.ReplaceAll(line, "--", "  ") + text[len(line):]
	}
	for token := range engine.Tokens(text) {
		inside := from+token.Start < cursor && (cursor < from+token.End || cursor == from+token.End && (token.Open || token.Kind == engine.CommentToken))
		switch token.Kind {
		case engine.WordToken, engine.QuotedToken, engine.SymbolToken:
			p.names = append(p.names, token.Text)
		case engine.TextToken, engine.CommentToken:
			p.inText = p.inText || inside
		}
	}
}

// tablesCalled returns the statement's tables that have a name or alias, or all if it is "".
func (p place) tablesCalled(alias string, tables []engine.Table) (found []engine.Table) {
	for i, name := range p.names {
		at := slices.IndexFunc(tables, func(t engine.Table) bool { return t.Name == name })
		if at < 0 {
			continue
		}
		following := p.names[i+1:]
		if len(following) > 0 && following[0] == "AS" {
			following = following[1:]
		}
		if alias == "" || strings.EqualFold(alias, name) || len(following) > 0 && strings.EqualFold(alias, following[0]) {
			found = append(found, tables[at])
		}
	}
	return found
}
