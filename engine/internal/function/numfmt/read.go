package numfmt

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/types"
)

// Parse reads text that is laid out as the model says.
func (m *Model) Parse(text []byte) (types.Decimal, bool) {
	text, negative, ok := m.cutSign(bytes.Trim(text, " "))
	text, hasPrefix := bytes.CutPrefix(text, []byte(m.prefix))
	text, hasSuffix := bytes.CutSuffix(text, []byte(m.suffix))
	if !ok || !hasPrefix || !hasSuffix || len(text) == 0 || len(text) > maxModelBytes || m.notation == roman {
		return types.Decimal{}, false
	}
	var d types.Decimal
	switch m.notation {
	case hexadecimal:
		d, ok = parseHexadecimal(text)
		ok = ok && len(text) <= m.wholeDigits
	case positional:
		d, ok = m.parsePositional(text)
	default:
		d, ok = types.ScanDecimal(text)
	}
	if negative {
		d = d.Neg()
	}
	return d, ok
}

func (m *Model) cutSign(text []byte) (rest []byte, negative, ok bool) {
	for _, i := range [...]int{1, 0} {
		sign := signs[m.sign][i]
		rest, before := bytes.CutPrefix(text, []byte(sign.before))
		rest, after := bytes.CutSuffix(rest, []byte(sign.after))
		if before && (after || sign.after == " ") {
			return rest, i == 1, true
		}
	}
	return nil, false, false
}

func (m *Model) parsePositional(text []byte) (types.Decimal, bool) {
	whole, decimals := text, []byte(nil)
	if m.point != 0 {
		whole, decimals, _ = bytes.Cut(text, []byte{m.point})
	}
	if len(whole) > len(m.whole) || len(decimals) > m.decimals {
		return types.Decimal{}, false
	}
	var buffer [maxModelBytes + 1]byte
	plain := buffer[:0]
	for i, want := range m.whole[len(m.whole)-len(whole):] {
		switch c := whole[i]; {
		case want == '9' && c-'0' <= 9:
			plain = append(plain, c)
		case c != want:
			return types.Decimal{}, false
		}
	}
	if len(plain) < m.wholeZeros && m.wholeZeros > 1 || len(bytes.Trim(decimals, "0123456789")) > 0 {
		return types.Decimal{}, false
	}
	d, ok := types.ScanDecimal(append(append(plain, '.'), decimals...))
	return timesPowerOfTen(d, -m.shift), ok
}

func parseHexadecimal(text []byte) (d types.Decimal, ok bool) {
	for _, c := range text {
		if c >= 'a' {
			c -= 'a' - 'A'
		}
		digit := strings.IndexByte(hexDigits, c)
		if digit < 0 {
			return d, false
		}
		d = d.Mul(types.NewDecimal(16, 0)).Add(types.NewDecimal(int64(digit), 0))
	}
	return d, true
}

// ParseScaled is the fast path for plain numbers of at most 18 digits, such as -12.50. When it
// declines, Parse decides.
func ParseScaled(text []byte) (coefficient int64, scale int, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if len(text) == 0 || len(text) > 18 {
		return 0, 0, false
	}
	point := -1
	for i, c := range text {
		switch digit := c - '0'; {
		case digit <= 9:
			coefficient = coefficient*10 + int64(digit)
		case c == '.' && point < 0 && len(text) > 1:
			point, scale = i, len(text)-1-i
		default:
			return 0, 0, false
		}
	}
	if negative {
		coefficient = -coefficient
	}
	return coefficient, scale, true
}

// Parse reads a number in any plain notation, with blanks around it. It refuses one that overflows.
func Parse(text []byte) (types.Decimal, bool) {
	if coefficient, scale, ok := ParseScaled(text); ok {
		return types.NewDecimal(coefficient, scale), true
	}
	d, ok := types.ScanDecimal(bytes.TrimSpace(text))
	return d, ok && !d.Overflows()
}

// ParseFloat is Parse for floats, and reads NaN, Inf and Infinity too.
func ParseFloat(text []byte) (float64, bool) {
	if coefficient, scale, ok := ParseScaled(text); ok && coefficient != 0 && max(coefficient, -coefficient) <= 1<<53 {
		return float64(coefficient) / math.Pow10(scale), true
	}
	if text = bytes.TrimSpace(text); bytes.IndexByte(text, '_') >= 0 || bytes.ContainsAny(text[:min(len(text), 3)], "xX") {
		return 0, false // Go's own notations.
	}
	f, err := strconv.ParseFloat(string(text), 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}
