package function

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const badUnicodeEscape sqlerr.Code = 30186

// mapText makes the kernel of a function from one text to another.
func mapText(write func(dst, text []byte) []byte) maker {
	return pure(func(args columns, rows int, out *vector.Vector) error {
		return eachText(args, rows, out, func(dst []byte, i int) []byte { return write(dst, args[0].Text(i)) })
	})
}

func pad(left bool) maker {
	return pure(func(args columns, rows int, out *vector.Vector) error {
		return eachText(args, rows, out, func(dst []byte, i int) []byte {
			text, length := args[0].Text(i), max(0, min(intOr(args, 1, i, 0), maxPadding))
			missing := length - characterCount(text)
			switch padding := textOr(args, 2, i, " "); {
			case missing <= 0:
				return append(dst, text[:skipCharacters(text, length)]...)
			case left:
				return append(appendPadding(dst, padding, missing), text...)
			default:
				return appendPadding(append(dst, text...), padding, missing)
			}
		})
	})
}

func appendPadding(dst, padding []byte, n int) []byte {
	if len(padding) == 1 {
		for range n {
			dst = append(dst, padding[0])
		}
		return dst
	}
	for each := characterCount(padding); n > 0; n -= each {
		dst = append(dst, padding[:skipCharacters(padding, n)]...)
	}
	return dst
}

func replace(args columns, rows int, out *vector.Vector) error {
	return eachText(args[:1], rows, out, func(dst []byte, i int) []byte {
		text, part, replacement := args[0].Text(i), textOr(args, 1, i, ""), textOr(args, 2, i, "")
		for limit := len(dst) + maxResultBytes; len(part) > 0 && len(dst) <= limit; {
			at := bytes.Index(text, part)
			if at < 0 {
				break
			}
			dst, text = append(append(dst, text[:at]...), replacement...), text[at+len(part):]
		}
		return append(dst, text...)
	})
}

func replacementOfByte(texts []string) *byteMap {
	if len(texts[0]) != 1 || len(texts[1]) > 1 {
		return nil
	}
	m := newByteMap()
	m.set(texts[0][0], texts[1])
	return m
}

func translationOfBytes(texts []string) *byteMap {
	from, to := texts[0], texts[1]
	if to == "" || !isASCII([]byte(from+to)) {
		return nil
	}
	m := newByteMap()
	for i := len(from) - 1; i >= 0; i-- {
		m.set(from[i], to[min(i, len(to)):min(i+1, len(to))])
	}
	return m
}

// translation maps characters to others, or to removed.
type translation struct {
	ascii [utf8.RuneSelf]rune
	wide  map[rune]rune
}

const removed rune = -1

func newTranslation(texts []string) (*translation, error) {
	t, from, to := &translation{wide: map[rune]rune{}}, []rune(texts[0]), []rune(texts[1])
	for i := len(from) - 1; i >= 0; i-- { // The first mention of a character wins.
		if t.wide[from[i]] = removed; i < len(to) {
			t.wide[from[i]] = to[i]
		}
	}
	for c := range t.ascii {
		t.ascii[c] = t.lookUp(rune(c))
	}
	return t, nil
}

func (t *translation) lookUp(r rune) rune {
	if mapped, found := t.wide[r]; found {
		return mapped
	}
	return r
}

func translate(*request) Kernel {
	translations := compiler[*translation]{compile: newTranslation}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return translations.runs(args[1:], rows, func(t *translation, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				dst := out.Bytes
				for _, r := range mem.String(args[0].Text(i)) {
					if r < utf8.RuneSelf {
						r = t.ascii[r]
					} else {
						r = t.lookUp(r)
					}
					if r != removed {
						dst = utf8.AppendRune(dst, r)
					}
				}
				return endText(out, dst)
			})
		})
	}
}

func appendReversed(dst, text []byte) []byte {
	for end := len(text); end > 0; {
		if c := text[end-1]; c < utf8.RuneSelf {
			dst, end = append(dst, c), end-1
			continue
		}
		_, size := utf8.DecodeLastRune(text[:end])
		dst, end = append(dst, text[end-size:end]...), end-size
	}
	return dst
}

func appendSoundex(dst, text []byte) []byte {
	const codes, length = "0123012-02245501262301-202", 4 // By letter: 0 for a vowel, - for H and W.
	start, previous := len(dst), byte(0)
	for _, c := range text {
		letter := c&^0x20 - 'A'
		if letter >= 26 || len(dst)-start == length {
			continue
		}
		switch code := codes[letter]; {
		case len(dst) == start:
			dst, previous = append(dst, 'A'+letter), code
		case code == '-':
		case code != previous && code != '0':
			dst, previous = append(dst, code), code
		default:
			previous = code
		}
	}
	for len(dst) > start && len(dst)-start < length {
		dst = append(dst, '0')
	}
	return dst
}

func firstCode(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		text, code := args[0].Text(i), int64(0)
		for _, b := range text[:skipCharacters(text, 1)] {
			code = code<<8 | int64(b)
		}
		out.AppendInt(code, 0)
		return nil
	})
}

// fromCode reads a number as the bytes of a character, or, where they are none, as its code point.
func fromCode(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Texts, func(i int) error {
		code, fits := args[0].Decimal(i).Trunc(0).Int64(0)
		if !fits || code>>32 != 0 {
			return outOfRange(args[0].Decimal(i))
		}
		var buffer [4]byte
		encoded := binary.BigEndian.AppendUint32(buffer[:0], uint32(code))[min(3, bits.LeadingZeros32(uint32(code))/8):]
		if utf8.Valid(encoded) {
			return endText(out, append(out.Bytes, encoded...))
		}
		return endText(out, utf8.AppendRune(out.Bytes, rune(code)))
	})
}

func appendUnicodeEscapes(dst, text []byte) []byte {
	for _, r := range mem.String(text) {
		if r < utf8.RuneSelf && r != '\\' {
			dst = append(dst, byte(r))
			continue
		}
		var units [2]uint16
		for _, unit := range utf16.AppendRune(units[:0], r) {
			dst = types.AppendHex(append(dst, '\\'), []byte{byte(unit >> 8), byte(unit)})
		}
	}
	return dst
}

func unescapeUnicode(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Texts, func(i int) error {
		dst, high := out.Bytes, rune(0)
		for text := args[0].Text(i); ; {
			plain, escape, found := bytes.Cut(text, []byte{'\\'})
			if dst = append(dst, plain...); !found {
				return endText(out, dst)
			}
			if bytes.HasPrefix(escape, []byte{'\\'}) {
				dst, text = append(dst, '\\'), escape[1:]
				continue
			}
			unit, err := strconv.ParseUint(string(escape[:min(4, len(escape))]), 16, 16)
			if err != nil || len(escape) < 4 {
				return sqlerr.New(badUnicodeEscape, `'\' must be followed by four hexadecimal characters or another '\'`)
			}
			switch text = escape[4:]; {
			case high != 0:
				dst, high = utf8.AppendRune(dst, utf16.DecodeRune(high, rune(unit))), 0
			case utf16.IsSurrogate(rune(unit)):
				high = rune(unit)
			default:
				dst = utf8.AppendRune(dst, rune(unit))
			}
		}
	})
}
