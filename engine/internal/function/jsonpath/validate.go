package jsonpath

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const maxDepth = 1000 // As in Oracle.

// validator checks a document. On the way it follows a plain path, of names and single indexes,
// which saves most searches a second pass.
type validator struct {
	text    []byte
	steps   []step
	found   Value
	unclear bool // The path needs more than the validator does, such as lax mode.
}

const (
	malformed = 1 << 62 // A position that is past the end of any text.
	offPath   = -1
)

// document returns the value that the text holds, or false if it is not well formed.
func (v *validator) document(level int) (Value, bool) {
	start := v.skipSpace(0)
	end := v.value(start, 0, level)
	if v.skipSpace(end) != len(v.text) {
		return nil, false
	}
	return v.text[start:end], true
}

func (v *validator) peek(at int) byte {
	if uint(at) < uint(len(v.text)) {
		return v.text[at]
	}
	return 0
}

func (v *validator) skipSpace(at int) int {
	text := v.text
	for uint(at) < uint(len(text)) && isSpace[text[at]] {
		at++
	}
	return at
}

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

// value returns the end of the value at a position, which level steps of the path have led to.
func (v *validator) value(at, depth, level int) (end int) {
	c, inner := v.peek(at), offPath
	if level != offPath && level < len(v.steps) {
		inner = level
		v.unclear = v.unclear || (c == '[') != (v.steps[level].kind == elements)
	}
	switch c {
	case '"':
		end, _ = v.string(at)
	case '{', '[':
		end = v.container(at, depth+1, inner)
	case 't':
		end = v.word(at, "true")
	case 'f':
		end = v.word(at, "false")
	case 'n':
		end = v.word(at, "null")
	default:
		end = v.number(at)
	}
	if level == len(v.steps) && end < malformed {
		v.found = v.text[at:end]
	}
	return end
}

func (v *validator) container(at, depth, level int) int {
	isObject, closer := v.text[at] == '{', v.text[at]+2
	if depth > maxDepth {
		return malformed
	}
	if at = v.skipSpace(at + 1); v.peek(at) == closer {
		return at + 1
	}
	for i := 0; ; i++ {
		wanted := level != offPath && !isObject && !v.unclear && v.steps[level].ranges[0][0].offset == i
		if isObject {
			end, escaped := v.string(at)
			if level != offPath && end < malformed {
				wanted, v.unclear = string(v.text[at+1:end-1]) == v.steps[level].name, v.unclear || escaped
			}
			if at = v.skipSpace(end); v.peek(at) != ':' {
				return malformed
			}
			at = v.skipSpace(at + 1)
		}
		next := offPath
		if wanted {
			next, level = level+1, offPath
		}
		switch at = v.skipSpace(v.value(at, depth, next)); v.peek(at) {
		case closer:
			return at + 1
		case ',':
			at = v.skipSpace(at + 1)
		default:
			return malformed
		}
	}
}

func (v *validator) string(at int) (end int, escaped bool) {
	if v.peek(at) != '"' {
		return malformed, false
	}
	text := v.text
	for at++; at < len(text); at++ {
		if at+8 <= len(text) {
			at += plainBytes(binary.LittleEndian.Uint64(text[at:]))
		}
		switch c := text[at]; {
		case c > '"' && c != '\\':
		case c == '"':
			return at + 1, escaped
		case c < ' ':
			return malformed, false
		case c == '\\':
			at, escaped = v.escape(at+1), true
		}
	}
	return malformed, false
}

// plainBytes returns how many of a word's first seven bytes come before any quote, backslash or control character.
func plainBytes(word uint64) int {
	const ones = 0x0101010101010101
	quotes, backslashes := word^'"'*ones, word^'\\'*ones
	return bits.TrailingZeros64(((quotes-ones)|(backslashes-ones)|(word-' '*ones))&^word&(0x80*ones)|1<<63) / 8
}

// escape returns the position of the last byte of what follows a backslash.
func (v *validator) escape(at int) int {
	const digits = 4
	switch v.peek(at) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return at
	case 'u':
		if at+digits < len(v.text) && len(bytes.Trim(v.text[at+1:][:digits], "0123456789abcdefABCDEF")) == 0 {
			return at + digits
		}
	}
	return malformed
}

func (v *validator) word(at int, word string) int {
	if !bytes.HasPrefix(v.text[at:], []byte(word)) {
		return malformed
	}
	return at + len(word)
}

func (v *validator) number(at int) int {
	if v.peek(at) == '-' {
		at++
	}
	if v.peek(at) == '0' {
		at++
	} else {
		at = v.digits(at)
	}
	if v.peek(at) == '.' {
		at = v.digits(at + 1)
	}
	if v.peek(at)|0x20 == 'e' {
		if at++; v.peek(at) == '+' || v.peek(at) == '-' {
			at++
		}
		at = v.digits(at)
	}
	return at
}

func (v *validator) digits(at int) int {
	text, start := v.text, at
	for uint(at) < uint(len(text)) && text[at]-'0' <= 9 {
		at++
	}
	if at == start {
		return malformed
	}
	return at
}
