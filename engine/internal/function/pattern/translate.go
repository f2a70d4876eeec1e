package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	badMatchParameter    sqlerr.Code = 1760
	unmatchedParenthesis sqlerr.Code = 12725
	unmatchedBracket     sqlerr.Code = 12726
	badBackReference     sqlerr.Code = 12727
	badRange             sqlerr.Code = 12728
	badClass             sqlerr.Code = 12729
	badExpression        sqlerr.Code = 12722
	tooLong              sqlerr.Code = 12733

	maxPatternBytes = 4096

	// Go's syntax has no back references, so \1 passes through it as an empty group named so.
	referencePrefix = "backreference"
)

// Oracle's classes take in the letters of every script, where Go's are ASCII.
var classes = [...][2]string{
	{"[:alpha:]", `\pL`}, {"[:alnum:]", `\pL0-9`}, {"[:upper:]", `\p{Lu}`}, {"[:lower:]", `\p{Ll}`},
	{"[:print:]", `\PC`}, {"[:graph:]", `\pL\pM\pN\pP\pS`},
}

// translate rewrites Oracle's pattern and match parameter in Go's syntax.
func translate(pattern, parameter string) (string, error) {
	if len(pattern) > maxPatternBytes {
		return "", sqlerr.New(tooLong, "regular expression is longer than %d bytes", maxPatternBytes)
	}
	if bad := strings.Trim(parameter, "icnmx"); bad != "" {
		return "", sqlerr.New(badMatchParameter, "illegal match parameter '%s'", parameter).
			WithHint("Use i (ignore case), c (match case), n (dot matches newline), m (many lines) or x (ignore spaces).")
	}
	var out strings.Builder
	if strings.LastIndexByte(parameter, 'i') > strings.LastIndexByte(parameter, 'c') {
		out.WriteString("(?i)")
	}
	if strings.Contains(parameter, "n") {
		out.WriteString("(?s)")
	}
	if strings.Contains(parameter, "m") {
		out.WriteString("(?m)")
	}
	for pattern != "" {
		c := pattern[0]
		switch pattern = pattern[1:]; {
		case c == '[':
			pattern = translateBrackets(&out, pattern)
		case c == '\\' && pattern != "":
			_, size := utf8.DecodeRuneInString(pattern)
			out.WriteString(translateEscape(pattern[:size]))
			pattern = pattern[size:]
		case strings.IndexByte(" \t\r\n", c) < 0 || !strings.Contains(parameter, "x"):
			out.WriteByte(c)
		}
	}
	return out.String(), nil
}

func translateEscape(c string) string {
	switch {
	case c == "w":
		return `[\pL0-9_]`
	case c == "W":
		return `[^\pL0-9_]`
	case c == "Z":
		return `(?:\n?\z)`
	case strings.Contains("dDsSAz", c):
		return `\` + c
	case strings.Contains("123456789", c):
		return "(?P<" + referencePrefix + c + ">)"
	}
	return regexp.QuoteMeta(c)
}

// translateBrackets copies a bracket expression, in which a backslash is an ordinary character,
// and returns what follows it.
func translateBrackets(out *strings.Builder, rest string) string {
	out.WriteByte('[')
	for _, opening := range []string{"^", "]"} {
		if strings.HasPrefix(rest, opening) {
			out.WriteString(opening)
			rest = rest[1:]
		}
	}
	for rest != "" {
		item := rest[:1]
		if end := strings.Index(rest, ":]"); strings.HasPrefix(rest, "[:") && end > 1 {
			item = rest[:end+2]
		}
		rest = rest[len(item):]
		for _, class := range classes {
			item = strings.Replace(item, class[0], class[1], 1)
		}
		if item == `\` || item == "[" {
			out.WriteByte('\\')
		}
		if out.WriteString(item); item == "]" {
			break
		}
	}
	return rest
}

// syntaxError gives a parser's complaint Oracle's number.
func syntaxError(pattern string, err error) error {
	code, reason := badExpression, err.Error()
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		reason = e.Code.String()
		switch {
		case e.Code == syntax.ErrMissingParen || e.Code == syntax.ErrUnexpectedParen:
			code = unmatchedParenthesis
		case e.Code == syntax.ErrMissingBracket:
			code = unmatchedBracket
		case e.Code == syntax.ErrInvalidCharRange && strings.HasPrefix(e.Expr, "[:"):
			code = badClass
		case e.Code == syntax.ErrInvalidCharRange:
			code = badRange
		}
	}
	return sqlerr.New(code, "invalid regular expression '%s': %s", pattern, reason)
}
