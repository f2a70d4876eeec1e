package syntax

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// TokenKind is a class of token.
type TokenKind uint8

// The classes of token.
const (
	EndToken     TokenKind = iota
	WordToken              // A keyword or an unquoted name.
	QuotedToken            // A "name".
	TextToken              // A text literal of any form.
	NumberToken            // With its suffix, if any.
	BindToken              // :name
	SymbolToken            // An operator, punctuation, or a character that SQL has no use for.
	CommentToken           // A comment or a hint.
)

// Token is one lexical element.
type Token struct {
	Kind TokenKind
	Open bool // The text ended before the closing quote or comment mark.
	sqlerr.Span
	// Text is what the token stands for: a word or a bind's name in upper case, what is
	// between the quotes of a name or literal, and otherwise the token as written.
	Text string
}

// Tokens yields every token of text, comments included. Any text will do, however broken.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := scan(text, 0); t.Kind != EndToken && yield(t); {
			t = scan(text, t.End)
		}
	}
}

// scan returns the first token at or after from.
func scan(text string, from int) Token {
	start := skipWhile(text, from, isSpace)
	t := scanFirst(text[start:])
	t.Start, t.End = start, start+t.End
	return t
}

func scanFirst(s string) Token {
	if s == "" {
		return Token{}
	}
	if opener, closer, kind := delimiters(s); kind != EndToken {
		return scanDelimited(s, opener, closer, kind)
	}
	first, size := utf8.DecodeRuneInString(s)
	switch {
	case unicode.IsLetter(first):
		end := skipWhile(s, size, isNamePart)
		return token(WordToken, end, strings.ToUpper(s[:end]))
	case isDigit(first) || first == '.' && isDigit(byteAt(s, 1)):
		end := numberEnd(s)
		return token(NumberToken, end, s[:end])
	case strings.HasPrefix(s, "--"):
		line, _, _ := strings.Cut(s, "\n")
		return token(CommentToken, len(line), line)
	case first == ':':
		if end := skipWhile(s, 1, isNamePart); end > 1 {
			return token(BindToken, end, strings.ToUpper(s[1:end]))
		}
	}
	switch s[:min(2, len(s))] {
	case "<=", ">=", "<>", "!=", "^=", "||", "=>", ":=", "::":
		size = 2
	}
	return token(SymbolToken, size, s[:size])
}

func token(kind TokenKind, length int, text string) Token {
	return Token{Kind: kind, Span: sqlerr.Span{End: length}, Text: text}
}

// delimiters recognises the start of a literal, a quoted name or a block comment. It gives
// the length of the opening mark and the text that closes it.
func delimiters(s string) (opener int, closer string, kind TokenKind) {
	switch {
	case s[0] == '"':
		return 1, `"`, QuotedToken
	case strings.HasPrefix(s, "/*"):
		return 2, "*/", CommentToken
	case s[0] == 'n' || s[0] == 'N':
		opener = 1
	}
	if byteAt(s, opener) == '\'' {
		return opener + 1, "'", TextToken
	}
	if byteAt(s, opener)|0x20 != 'q' || byteAt(s, opener+1) != '\'' || len(s) == opener+2 {
		return 0, "", EndToken
	}
	r, size := utf8.DecodeRuneInString(s[opener+2:])
	if isSpace(r) { // It cannot be the mark.
		return 0, "", EndToken
	}
	mark := s[opener+2:][:size]
	if i := strings.Index("[{(<", mark); i >= 0 {
		mark = "]})>"[i : i+1]
	}
	return opener + 2 + size, mark + "'", TextToken
}

func scanDelimited(s string, opener int, closer string, kind TokenKind) Token {
	end, closed := findCloser(s, opener, closer)
	if !closed {
		return Token{Kind: kind, Open: true, Span: sqlerr.Span{End: len(s)}, Text: s[opener:]}
	}
	content := s[opener : end-len(closer)]
	switch {
	case kind == CommentToken:
		content = s[:end]
	case len(closer) == 1 && strings.Contains(content, closer):
		content = strings.ReplaceAll(content, closer+closer, closer)
	}
	return token(kind, end, content)
}

// findCloser returns the offset just past closer. A doubled quote does not close.
func findCloser(s string, from int, closer string) (end int, found bool) {
	for {
		i := strings.Index(s[from:], closer)
		if i < 0 {
			return 0, false
		}
		from += i + len(closer)
		if len(closer) > 1 || !strings.HasPrefix(s[from:], closer) {
			return from, true
		}
		from++
	}
}

func numberEnd(s string) int {
	end := skipWhile(s, 0, isDigit)
	if byteAt(s, end) == '.' && byteAt(s, end+1) != '.' {
		end = skipWhile(s, end+1, isDigit)
	}
	if byteAt(s, end)|0x20 == 'e' {
		digits := end + 1
		if sign := byteAt(s, digits); sign == '+' || sign == '-' {
			digits++
		}
		if isDigit(byteAt(s, digits)) {
			end = skipWhile(s, digits, isDigit)
		}
	}
	if suffix := byteAt(s, end) | 0x20; (suffix == 'f' || suffix == 'd') && !isNamePart(byteAt(s, end+1)) {
		end++
	}
	return end
}

func skipWhile(s string, i int, accept func(rune) bool) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !accept(r) {
			break
		}
		i += size
	}
	return i
}

func byteAt(s string, i int) rune {
	if i < len(s) {
		return rune(s[i])
	}
	return 0
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isSpace includes the invisible characters that come with text pasted from a web page.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || r == '_' || r == '$' || r == '#' || unicode.IsDigit(r) ||
		r >= utf8.RuneSelf && unicode.IsMark(r)
}
