package function

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// letterCase is the case to which letters are changed, as package unicode numbers them.
type letterCase int

const (
	upperCase letterCase = unicode.UpperCase
	lowerCase letterCase = unicode.LowerCase
)

func (c letterCase) change(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		v := args[0]
		if !r.NoFastPaths && mapExtent(v, out, c.changeASCII) {
			return nil
		}
		return eachText(args, rows, out, func(dst []byte, i int) []byte { return c.append(dst, v.Text(i)) })
	}
}

// changeASCII changes eight letters at a time, and reports whether the text was all ASCII.
func (c letterCase) changeASCII(dst, src []byte) bool {
	first := uint64('a')
	if c == lowerCase {
		first = 'A'
	}
	// Adding these sets a byte's high bit if it is at least the first letter, or past the last.
	fromFirst, pastLast := (0x80-first)*everyByte, (0x80-first-26)*everyByte
	var seen uint64
	for ; len(src) >= 8 && len(dst) >= 8; src, dst = src[8:], dst[8:] {
		w := word(src)
		binary.LittleEndian.PutUint64(dst, w^((w+fromFirst)&^(w+pastLast)&highBits)>>2)
		seen |= w
	}
	for i, b := range src {
		dst[i] = b ^ byte(mem.Bit(b-byte(first) < 26)<<5)
		seen |= uint64(b)
	}
	return seen&highBits == 0
}

func (c letterCase) append(dst, text []byte) []byte {
	if extended := mem.Extend(dst, len(text)); c.changeASCII(extended[len(dst):], text) {
		return extended
	}
	for _, r := range mem.String(text) {
		dst = utf8.AppendRune(dst, unicode.To(int(c), r))
	}
	return dst
}

func appendCapitalized(dst, text []byte) []byte {
	inWord := false
	for _, r := range mem.String(text) {
		switch isLetter := uint32((r|0x20)-'a') < 26; {
		case isLetter:
			dst, inWord = append(dst, byte(r)&^0x20|byte(mem.Bit(inWord)<<5)), true
		case r < utf8.RuneSelf:
			dst, inWord = append(dst, byte(r)), '0' <= r && r <= '9'
		case inWord:
			dst, inWord = utf8.AppendRune(dst, unicode.ToLower(r)), unicode.In(r, unicode.L, unicode.N, unicode.M)
		default:
			dst, inWord = utf8.AppendRune(dst, unicode.ToUpper(r)), unicode.In(r, unicode.L, unicode.N)
		}
	}
	return dst
}
