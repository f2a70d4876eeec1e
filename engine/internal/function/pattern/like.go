// Package pattern matches text against LIKE patterns and regular expressions.
//
// Text is UTF-8. A pattern is compiled once, and matching does not allocate.
package pattern

import (
	"bytes"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	badEscapeSequence  sqlerr.Code = 1424
	badEscapeCharacter sqlerr.Code = 1425
)

// Shape is the form of a LIKE pattern, for callers that have a faster loop for some.
type Shape uint8

// The shapes. All but General are wholly described by their literal.
const (
	General  Shape = iota
	Equal          // abc
	Prefix         // abc%
	Suffix         // %abc
	Contains       // %abc%
)

// Like is a compiled LIKE pattern. It is safe for concurrent use.
type Like struct {
	segments []segment // What lies between the percent signs.
}

// segment matches a fixed number of characters.
type segment struct {
	pieces     []piece
	characters int
}

// piece is a literal and the underscores that follow it.
type piece struct {
	literal []byte
	skip    int
}

// CompileLike compiles a pattern. The escape character may be empty.
func CompileLike(pattern, escape string) (*Like, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return nil, sqlerr.New(badEscapeCharacter, "escape character must be character string of length 1")
	}
	l := &Like{segments: []segment{{pieces: []piece{{}}}}}
	for escaped := false; pattern != "" || escaped; {
		_, size := utf8.DecodeRuneInString(pattern)
		c, last := pattern[:size], &l.segments[len(l.segments)-1]
		pattern = pattern[size:]
		switch {
		case escaped && c != "%" && c != "_" && c != escape:
			return nil, sqlerr.New(badEscapeSequence, "missing or illegal character following the escape character").
				WithHint("Only %%, _ and %s itself can follow %[1]s.", escape)
		case !escaped && c == escape:
			escaped = true
		case !escaped && c == "%":
			if last.characters > 0 || len(l.segments) == 1 {
				l.segments = append(l.segments, segment{pieces: []piece{{}}})
			}
		default:
			last.add(c, !escaped && c == "_")
			escaped = false
		}
	}
	return l, nil
}

func (s *segment) add(c string, wild bool) {
	s.characters++
	switch last := &s.pieces[len(s.pieces)-1]; {
	case wild:
		last.skip++
	case last.skip == 0:
		last.literal = append(last.literal, c...)
	default:
		s.pieces = append(s.pieces, piece{literal: []byte(c)})
	}
}

// Shape returns the pattern's form, and the longest literal that every match contains.
func (l *Like) Shape() (shape Shape, literal []byte) {
	wild := false
	for _, s := range l.segments {
		for _, p := range s.pieces {
			if wild = wild || p.skip > 0; len(p.literal) > len(literal) {
				literal = p.literal
			}
		}
	}
	n := len(l.segments)
	openStart, openEnd := l.segments[0].characters == 0, l.segments[n-1].characters == 0
	switch {
	case wild:
	case n == 1:
		shape = Equal
	case n == 2 && openEnd:
		shape = Prefix
	case n == 2 && openStart:
		shape = Suffix
	case n == 3 && openStart && openEnd:
		shape = Contains
	}
	return shape, literal
}

// Prefix returns the literal that every match starts with.
func (l *Like) Prefix() []byte { return l.segments[0].pieces[0].literal }

// Match reports whether the whole text fits the pattern.
func (l *Like) Match(text []byte) bool {
	text, ok := l.segments[0].cut(text)
	last := len(l.segments) - 1
	if !ok || last == 0 {
		return ok && len(text) == 0
	}
	for i := 1; i < last; i++ {
		if text, ok = l.segments[i].cutThrough(text); !ok {
			return false
		}
	}
	return l.segments[last].ends(text)
}

// cut removes the segment from the front of text.
func (s *segment) cut(text []byte) (rest []byte, ok bool) {
	for _, p := range s.pieces {
		if text, ok = bytes.CutPrefix(text, p.literal); !ok {
			return nil, false
		}
		for range p.skip {
			if len(text) == 0 {
				return nil, false
			}
			text = text[characterSize(text):]
		}
	}
	return text, true
}

// cutThrough removes everything up to the end of the segment's first occurrence.
func (s *segment) cutThrough(text []byte) (rest []byte, ok bool) {
	for len(text) > 0 {
		at := bytes.Index(text, s.pieces[0].literal)
		if at < 0 {
			break
		}
		if rest, ok = s.cut(text[at:]); ok {
			return rest, true
		}
		text = text[at+characterSize(text[at:]):]
	}
	return nil, false
}

func (s *segment) ends(text []byte) bool {
	if len(s.pieces) == 1 && s.pieces[0].skip == 0 {
		return bytes.HasSuffix(text, s.pieces[0].literal)
	}
	start := len(text)
	for range s.characters {
		_, size := utf8.DecodeLastRune(text[:start])
		start -= size
	}
	rest, ok := s.cut(text[start:])
	return ok && len(rest) == 0
}

// characterSize returns the length of the first character of a text that is not empty.
func characterSize(text []byte) int {
	if text[0] < utf8.RuneSelf {
		return 1
	}
	_, size := utf8.DecodeRune(text)
	return size
}
