package json

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// The functions here take a position in data and return the one after what they read. Where
// the text is not JSON they return ^i, a negative number, for the position i of the fault.

const (
	maxDepth   = 1000
	ones, tops = 0x0101010101010101, 0x8080808080808080 // The lowest and highest bit of each byte in a word.
)

func skipSpace(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (data[i] == ' ' || data[i] == '\n' || data[i] == '\r' || data[i] == '\t') {
		i++
	}
	return i
}

// skipString reads the string whose opening quote is at i, eight bytes at a step.
func skipString(data []byte, i int) (next int, escaped bool) {
	for i++; i < len(data); {
		if i+8 <= len(data) {
			found := quotesAndBackslashes(binary.LittleEndian.Uint64(data[i:]))
			if found == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(found) / 8
		}
		switch data[i] {
		case '"':
			return i + 1, escaped
		case '\\':
			length := escapeLength(data[i:])
			if length == 0 {
				return ^i, false
			}
			i, escaped = i+length, true
		default:
			i++
		}
	}
	return ^len(data), false
}

// escapeLength returns the length of the escape that data starts with, or 0 if it is not one.
func escapeLength(data []byte) int {
	if len(data) < 2 {
		return 0
	}
	switch data[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	}
	if codeUnit(data) >= 0 {
		return len(`\u0000`)
	}
	return 0
}

// codeUnit reads the \uXXXX that data starts with, or returns -1.
func codeUnit(data []byte) rune {
	if len(data) < len(`\u0000`) || data[0] != '\\' || data[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(mem.String(data[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// unescape appends the value of a string's content, which skipString has accepted.
func unescape(dst, content []byte) []byte {
	for i := 0; i < len(content); i++ {
		c := content[i]
		if c == '\\' {
			if r := codeUnit(content[i:]); r >= 0 {
				if pair := utf16.DecodeRune(r, codeUnit(content[i+6:])); pair != utf8.RuneError {
					r, i = pair, i+6
				}
				dst, i = utf8.AppendRune(dst, r), i+5
				continue
			}
			i++
			switch c = content[i]; c {
			case 'b':
				c = '\b'
			case 'f':
				c = '\f'
			case 'n':
				c = '\n'
			case 'r':
				c = '\r'
			case 't':
				c = '\t'
			}
		}
		dst = append(dst, c)
	}
	return dst
}

// compact appends valid JSON without the space between its tokens, so that a value is the same
// text however its file is laid out.
func compact(dst, value []byte) []byte {
	for i := 0; i < len(value); {
		next := i + 1
		if value[i] == '"' {
			next, _ = skipString(value, i)
		}
		dst, i = append(dst, value[i:next]...), skipSpace(value, next)
	}
	return dst
}

// readValue returns the cell for the value at i: a string's content, nothing for null, and
// otherwise the value's own text. One that is marked Escaped has its quotes or brackets.
func readValue(data []byte, i, depth int) (cell vector.Span, next int) {
	if i >= len(data) {
		return 0, ^i
	}
	switch data[i] {
	case '"':
		next, escaped := skipString(data, i)
		if next < 0 {
			return 0, next
		}
		if escaped {
			return vector.NewSpan(i, next-i) | text.Escaped, next
		}
		return vector.NewSpan(i+1, next-i-2), next
	case 'n':
		return 0, skipWord(data, i, "null")
	case 't':
		next = skipWord(data, i, "true")
	case 'f':
		next = skipWord(data, i, "false")
	case '{', '[':
		next = skipNested(data, i, depth+1)
		return vector.NewSpan(i, max(next-i, 0)) | text.Escaped, next
	default:
		next = skipNumber(data, i)
	}
	return vector.NewSpan(i, max(next-i, 0)), next
}

func skipWord(data []byte, i int, word string) int {
	if end := i + len(word); end <= len(data) && string(data[i:end]) == word {
		return end
	}
	return ^i
}

// readSimple reads a string with no escape, or a number of digits and a point: nearly every
// value. It returns 0 for the rest, and near the end of the data, and leaves those to readValue.
func readSimple(data []byte, i int) (cell vector.Span, next int) {
	if i+18 > len(data) {
		return 0, 0
	}
	if data[i] == '"' {
		for at := i + 1; at+8 < len(data); at += 8 {
			if found := quotesAndBackslashes(binary.LittleEndian.Uint64(data[at:])); found != 0 {
				if at += bits.TrailingZeros64(found) / 8; data[at] != '"' {
					break
				}
				return vector.NewSpan(i+1, at-i-1), at + 1
			}
		}
		return 0, 0
	}
	next = i + leadingDigits(binary.LittleEndian.Uint64(data[i:]))
	if next > i && data[next] == '.' && data[next+1]-'0' <= 9 {
		next += 1 + leadingDigits(binary.LittleEndian.Uint64(data[next+1:]))
	}
	if next == i || data[next] != ',' {
		return 0, 0
	}
	return vector.NewSpan(i, next-i), next
}

// quotesAndBackslashes has its lowest bit in the first byte that is one or the other.
func quotesAndBackslashes(word uint64) uint64 {
	quotes, backslashes := word^ones*'"', word^ones*'\\'
	return ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & tops
}

func leadingDigits(word uint64) int {
	word ^= ones * '0'
	return bits.TrailingZeros64((word+ones*(0x80-10)|word)&tops) / 8
}

// skipNumber also takes NaN and Infinity, which Python writes.
func skipNumber(data []byte, i int) int {
	if data[i] == '-' {
		i++
	}
	if i < len(data) && data[i] > '9' {
		return max(skipWord(data, i, "NaN"), skipWord(data, i, "Infinity"))
	}
	i = skipDigits(data, i)
	if i >= 0 && i < len(data) && data[i] == '.' {
		i = skipDigits(data, i+1)
	}
	if i >= 0 && i < len(data) && data[i]|0x20 == 'e' {
		if i++; i < len(data) && (data[i] == '+' || data[i] == '-') {
			i++
		}
		i = skipDigits(data, i)
	}
	return i
}

func skipDigits(data []byte, start int) int {
	i := start
	for i < len(data) && data[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}

func skipNested(data []byte, i, depth int) int {
	if depth > maxDepth {
		return ^i
	}
	closer := data[i] + 2 // As [ is to ], { is to }.
	i, more := firstMember(data, i, closer)
	for more {
		if closer == '}' {
			if _, i = readKey(data, i); i < 0 {
				return i
			}
		}
		if _, i = readValue(data, i, depth); i < 0 {
			return i
		}
		i, more = nextMember(data, i, closer)
	}
	return i
}

// firstMember moves past an opening bracket: to a member, or past the closing bracket.
func firstMember(data []byte, i int, closer byte) (next int, more bool) {
	if i = skipSpace(data, i+1); i < len(data) && data[i] == closer {
		return i + 1, false
	}
	return i, true
}

// nextMember moves past the comma or the closing bracket that follows a member.
func nextMember(data []byte, i int, closer byte) (next int, more bool) {
	switch i = skipSpace(data, i); {
	case i < len(data) && data[i] == ',':
		return skipSpace(data, i+1), true
	case i < len(data) && data[i] == closer:
		return i + 1, false
	}
	return ^i, false
}

// readKey returns the content of the key at i, still escaped, and moves to its value.
func readKey(data []byte, i int) (content []byte, next int) {
	if i >= len(data) || data[i] != '"' {
		return nil, ^i
	}
	end, _ := skipString(data, i)
	if end < 0 {
		return nil, end
	}
	colon := skipSpace(data, end)
	if colon == len(data) || data[colon] != ':' {
		return nil, ^colon
	}
	return data[i+1 : end-1], skipSpace(data, colon+1)
}
