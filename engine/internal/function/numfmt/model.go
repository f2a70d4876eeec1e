// Package numfmt writes and reads numbers as text, by Oracle's format models or plainly.
//
// A Model is compiled once and is safe for concurrent use. Neither writing nor reading allocates.
package numfmt

import (
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const badModel sqlerr.Code = 1481

const maxModelBytes = 64

// Locale gives the characters that D, G and L stand for.
type Locale struct {
	Point, Group byte
	Currency     string
}

// American is the session's locale.
func American() Locale { return Locale{Point: '.', Group: ',', Currency: "$"} }

type notation uint8

const (
	positional notation = iota
	scientific
	hexadecimal
	roman
	minimal // TM
	minimalScientific
)

type signStyle uint8

const (
	leadingMinus signStyle = iota
	leadingSign
	trailingSign
	trailingMinus
	brackets
)

// Model is a compiled format model, such as FM$9,990.00.
type Model struct {
	notation       notation
	sign           signStyle
	compact        bool // FM
	blankZero      bool // B
	lower          bool
	prefix, suffix string // The currency.
	whole          []byte // Before the point: '9' for each digit, or a group separator.
	wholeDigits    int
	wholeZeros     int  // Digits before the point that are written even when zero.
	point          byte // Or 0.
	decimals       int
	decimalZeros   int // Decimals that FM does not drop.
	shift          int // Digits after V.
}

// Compile compiles a format model.
func Compile(text string, locale Locale) (*Model, error) {
	m := &Model{lower: strings.ContainsAny(text, "xr")}
	body := strings.ToUpper(text)
	cut := func(cutter func(string, string) (string, bool), part string) (found bool) {
		body, found = cutter(body, part)
		return found
	}
	m.compact = cut(strings.CutPrefix, "FM")
	switch {
	case cut(strings.CutPrefix, "S"):
		m.sign = leadingSign
		m.compact = m.compact || cut(strings.CutPrefix, "FM")
	case cut(strings.CutSuffix, "S"):
		m.sign = trailingSign
	case cut(strings.CutSuffix, "MI"):
		m.sign = trailingMinus
	case cut(strings.CutSuffix, "PR"):
		m.sign = brackets
	}
	switch {
	case body == "TM" || body == "TM9":
		m.notation, body = minimal, ""
	case body == "TME":
		m.notation, body = minimalScientific, ""
	case body == "RN":
		m.notation, body = roman, ""
	case cut(strings.CutSuffix, "EEEE"):
		m.notation = scientific
	case strings.HasSuffix(body, "X") && strings.Trim(body, "0X") == "":
		m.notation, body = hexadecimal, strings.ReplaceAll(body, "X", "9")
	}
	if len(text) > maxModelBytes || !m.readPositions(body, locale) || m.notation == scientific && m.wholeDigits == 0 {
		return nil, sqlerr.New(badModel, "invalid number format model '%s'", text).
			WithHint("A number's model looks like FM999,990.00. To format text as a date, convert it with TO_DATE first.")
	}
	return m, nil
}

func (m *Model) readPositions(body string, locale Locale) bool {
	shifted := false
	for _, c := range []byte(body) {
		switch c {
		case '9', '0':
			m.addDigit(c == '0', shifted)
		case ',', 'G':
			if m.point != 0 || m.wholeDigits == 0 {
				return false
			}
			m.whole = append(m.whole, localized(c, 'G', locale.Group))
		case '.', 'D', 'V':
			if m.point != 0 || shifted {
				return false
			}
			if shifted = c == 'V'; !shifted {
				m.point = localized(c, 'D', locale.Point)
			}
		case '$', 'L', 'U', 'C':
			if m.prefix+m.suffix != "" {
				return false
			}
			m.addCurrency(c, locale)
		case 'B':
			m.blankZero = true
		default:
			return false
		}
	}
	return true
}

func localized(c, placeholder, replacement byte) byte {
	if c == placeholder {
		return replacement
	}
	return c
}

func (m *Model) addDigit(zero, shifted bool) {
	if m.point != 0 {
		if m.decimals++; zero {
			m.decimalZeros = m.decimals
		}
		return
	}
	m.whole = append(m.whole, '9')
	m.wholeDigits++
	if zero || m.wholeZeros > 0 {
		m.wholeZeros++
	}
	if shifted {
		m.shift++
	}
}

func (m *Model) addCurrency(c byte, locale Locale) {
	symbol := locale.Currency
	switch c {
	case '$':
		m.prefix = "$"
		return
	case 'C':
		symbol = "USD"
	}
	if m.wholeDigits+m.decimals == 0 {
		m.prefix = symbol
	} else {
		m.suffix = symbol
	}
}

// width returns the length to which every number is padded.
func (m *Model) width() int {
	const longestRoman = len("MMMDCCCLXXXVIII")
	if m.notation == roman {
		return longestRoman
	}
	n := 1 + len(m.prefix) + len(m.whole) + m.decimals + len(m.suffix)
	if m.point != 0 {
		n++
	}
	if m.sign == brackets {
		n++
	}
	if m.notation == scientific {
		n += len("E+00")
	}
	return n
}
