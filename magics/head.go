package magics

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// word is one argument of a magic. As in a shell, quotes hold it together, but a backslash
// is an ordinary character, so that Windows paths can be written as they are.
type word struct {
	text     string
	span     sqlerr.Span
	quoted   bool
	literal  bool // Its quotes are single, so no variable is put in it.
	unclosed bool
}

// head is a magic's name and arguments: its line, up to the statement that it takes.
type head struct {
	name  word   // Without the percent signs.
	magic *magic // Nil if there is none of that name.
	words []word

	end       int  // Of the last word.
	rest      int  // Where the statement starts if it is inline, or else the next line.
	takesBody bool // A statement follows.
	inline    bool // It starts on this line.
	continued bool // The script ends after a backslash.
}

func (h head) wraps() bool { return h.magic != nil && h.magic.takes == anyStep }

// parseHead reads the head of the magic that text starts with.
func parseHead(text string) head {
	var h head
	h.name = scanWord(text, 0)
	h.name.text = strings.TrimLeft(h.name.text, "%")
	h.magic, h.end = lookup(h.name.text), h.name.span.End
	takes := nothing
	if h.magic != nil {
		takes = h.magic.takes
	}
	for at := h.end; ; {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], isBlank))
		line, _, _ := strings.Cut(text[at:], "\n")
		h.rest = min(at+len(line)+1, len(text))
		line = strings.TrimRightFunc(line, isBlank)
		if line == `\` {
			at, h.continued = h.rest, h.rest == len(text)
			continue
		}
		if line == "" || line == ";" || line == "--" || strings.HasPrefix(line, "-- ") {
			break
		}
		if h.inline = takes.startsAt(line, h.words); h.inline {
			h.rest = at
			break
		}
		next := scanWord(text, at)
		h.words, h.end, at = append(h.words, next), next.span.End, next.span.End
	}
	h.takesBody = h.inline || takes != nothing && (takes != tableOrQuery || len(h.words) == 0)
	for _, w := range h.words {
		h.takesBody = h.takesBody && w.text != "--help"
	}
	return h
}

// startsAt reports whether the rest of a magic's line is its statement.
func (t takes) startsAt(line string, before []word) bool {
	switch t {
	case nothing:
		return false
	case anyStep:
		return len(before) > 0
	}
	if n := len(before); n > 0 && (before[n-1].text == "--title" || before[n-1].text == "--message") {
		return false
	}
	first := firstWord(line)
	return line[0] == '(' || startsStatement(first) && !strings.ContainsAny(line[len(first):min(len(first)+1, len(line))], "./-")
}

func scanWord(text string, start int) word {
	w := word{span: sqlerr.Span{Start: start, End: start}}
	var unquoted strings.Builder
	var quote rune
	for w.span.End < len(text) {
		r, size := utf8.DecodeRuneInString(text[w.span.End:])
		if r == '\n' || quote == 0 && (isBlank(r) || r == ';' && endsWord(text[w.span.End+1:])) {
			break
		}
		switch opens := quote == 0 && (r == '"' || r == '\''); {
		case opens && (w.span.End == start || text[w.span.End-1] == '='):
			quote, w.quoted, w.literal = r, true, r == '\''
		case opens && rune(text[w.span.End-1]) == r && w.quoted: // Doubled, as in SQL.
			quote = r
			unquoted.WriteRune(r)
		case r == quote && quote != 0:
			quote = 0
		default:
			unquoted.WriteString(text[w.span.End:][:size])
		}
		w.span.End += size
	}
	if w.span.End == start { // A lone semicolon.
		w.span.End++
	}
	w.text, w.unclosed = unquoted.String(), quote != 0
	return w
}

func endsWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || unicode.IsSpace(r)
}

func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' || r == '#'
}
