package numfmt

import (
	"bytes"
	"math"
	"strconv"

	"github.com/lakebook/lakebook/engine/types"
)

// Append writes d by the model. A number that does not fit is written as a row of #.
func (m *Model) Append(dst []byte, d types.Decimal) []byte {
	var fits bool
	start := len(dst)
	switch m.notation {
	case minimal:
		return appendMinimal(dst, d, maxModelBytes)
	case minimalScientific:
		return appendMinimal(dst, d, 0)
	case roman:
		dst, fits = appendRoman(dst, d)
	case hexadecimal:
		dst, fits = m.appendHexadecimal(dst, d)
	default:
		dst, fits = m.appendSigned(dst, d)
	}
	if !fits {
		return appendRepeated(dst[:start], '#', m.width())
	}
	if m.lower {
		for i := start; i < len(dst); i++ {
			dst[i] |= 0x20
		}
	}
	if padding := m.width() - (len(dst) - start); padding > 0 && !m.compact {
		dst = appendRepeated(dst, ' ', padding)
		copy(dst[start+padding:], dst[start:])
		appendRepeated(dst[:start], ' ', padding)
	}
	return dst
}

// AppendFloat is Append for a float.
func (m *Model) AppendFloat(dst []byte, f float64) []byte {
	d, err := types.DecimalFromFloat(f)
	if err != nil {
		return appendRepeated(dst, '#', m.width())
	}
	return m.Append(dst, d)
}

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

// signs holds, for each style, what goes before and after a positive and a negative number.
var signs = [...][2]struct{ before, after string }{
	leadingMinus:  {{"", ""}, {"-", ""}},
	leadingSign:   {{"+", ""}, {"-", ""}},
	trailingSign:  {{"", "+"}, {"", "-"}},
	trailingMinus: {{"", " "}, {"", "-"}},
	brackets:      {{"", " "}, {"<", ">"}},
}

func (m *Model) appendSigned(dst []byte, d types.Decimal) (_ []byte, fits bool) {
	sign := signs[m.sign][0]
	if d.Sign() < 0 {
		sign = signs[m.sign][1]
	}
	exponent := 0
	if m.notation == scientific && d.Sign() != 0 {
		exponent = d.Round(m.decimals+1-d.Magnitude()).Magnitude() - 1
	}
	d = timesPowerOfTen(d, m.shift+m.decimals-exponent).Round(0)
	length := d.Magnitude()
	if length > m.wholeDigits+m.decimals {
		return dst, false
	}
	if m.blankZero && d.Sign() == 0 {
		return dst, true
	}
	dst = m.appendDigits(appendAffix(appendAffix(dst, sign.before), m.prefix), d, length)
	if m.notation == scientific {
		dst = appendExponent(dst, exponent, 2)
	}
	dst = appendAffix(dst, m.suffix)
	if sign.after != " " || !m.compact {
		dst = appendAffix(dst, sign.after)
	}
	return dst, true
}

// appendAffix spares the call that append makes, since most affixes are empty.
func appendAffix(dst []byte, affix string) []byte {
	if affix == "" {
		return dst
	}
	return append(dst, affix...)
}

func timesPowerOfTen(d types.Decimal, n int) types.Decimal {
	hi, lo, exponent, negative := d.Parts()
	return types.DecimalFromParts(hi, lo, exponent+n, negative)
}

// appendDigits lays out a whole number of some length, whose last digits are the decimals.
func (m *Model) appendDigits(dst []byte, d types.Decimal, length int) []byte {
	var buffer [maxModelBytes + 1]byte
	shown := max(length, m.wholeZeros+m.decimals, 1)
	digits := d.AppendDigits(appendRepeated(buffer[:0], '0', shown-max(length, 1)))
	digits = appendRepeated(digits, '0', shown-len(digits))
	position := m.wholeDigits + m.decimals // The digits that the model still has room for.
	for _, c := range m.whole {
		switch {
		case c == '9':
			if position <= shown {
				dst = append(dst, digits[shown-position])
			}
			position--
		case position < shown:
			dst = append(dst, c)
		}
	}
	if m.point == 0 {
		return dst
	}
	decimals := digits[shown-m.decimals:]
	for m.compact && len(decimals) > m.decimalZeros && decimals[len(decimals)-1] == '0' {
		decimals = decimals[:len(decimals)-1]
	}
	if len(decimals) == 0 && shown == m.decimals {
		dst = append(dst, '0')
	}
	return append(append(dst, m.point), decimals...)
}

func appendExponent(dst []byte, exponent, width int) []byte {
	if exponent < 0 {
		return types.AppendPadded(append(dst, "E-"...), uint64(-exponent), width)
	}
	return types.AppendPadded(append(dst, "E+"...), uint64(exponent), width)
}

const hexDigits = "0123456789ABCDEF"

func (m *Model) appendHexadecimal(dst []byte, d types.Decimal) (_ []byte, fits bool) {
	hi, lo, fits := d.Round(0).Int128(0)
	if !fits || hi < 0 {
		return dst, false
	}
	var buffer [32]byte
	for i := range 16 {
		buffer[15-i], buffer[31-i] = hexDigits[hi>>(4*i)&15], hexDigits[lo>>(4*i)&15]
	}
	digits := bytes.TrimLeft(buffer[:], "0")
	return append(appendRepeated(dst, '0', max(m.wholeZeros, 1)-len(digits)), digits...), len(digits) <= m.wholeDigits
}

var romanNumerals = [...]struct {
	value int64
	text  string
}{
	{1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"},
	{50, "L"}, {40, "XL"}, {10, "X"}, {9, "IX"}, {5, "V"}, {4, "IV"}, {1, "I"},
}

func appendRoman(dst []byte, d types.Decimal) (_ []byte, fits bool) {
	n, _ := d.Round(0).Int64(0)
	if n < 1 || n > 3999 {
		return dst, false
	}
	for _, numeral := range romanNumerals {
		for ; n >= numeral.value; n -= numeral.value {
			dst = append(dst, numeral.text...)
		}
	}
	return dst, true
}

// AppendDefault writes d as TO_CHAR does without a model: .5, 12, 1.0E+50.
func AppendDefault(dst []byte, d types.Decimal) []byte {
	const longest = 40
	return appendMinimal(dst, d, longest)
}

// appendMinimal writes the fewest characters, with an exponent if they are more than longest.
func appendMinimal(dst []byte, d types.Decimal, longest int) []byte {
	if d.Sign() < 0 {
		dst, d = append(dst, '-'), d.Abs()
	}
	start := len(dst)
	if dst = d.Append(dst); dst[start] == '0' && d.Sign() != 0 {
		dst = append(dst[:start], dst[start+1:]...)
	}
	if len(dst)-start <= longest {
		return dst
	}
	exponent := d.Magnitude() - d.Sign()
	if dst = timesPowerOfTen(d, -exponent).Append(dst[:start]); len(dst) == start+1 && longest > 0 {
		dst = append(dst, ".0"...)
	}
	return appendExponent(dst, exponent, 2)
}

// AppendDefaultFloat writes a float of 32 or 64 bits as TO_CHAR does without a model: 1.5E+000.
func AppendDefaultFloat(dst []byte, f float64, bits int) []byte {
	switch {
	case f == 0:
		return append(dst, '0')
	case math.IsNaN(f):
		return append(dst, "Nan"...)
	case math.IsInf(f, 1):
		return append(dst, "Inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-Inf"...)
	}
	decimals := 16
	if bits == 32 {
		decimals = 8
	}
	var buffer [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', decimals, 64), []byte("e"))
	if dst = append(dst, bytes.TrimRight(mantissa, "0")...); dst[len(dst)-1] == '.' {
		dst = append(dst, '0')
	}
	exponent, _ := strconv.Atoi(string(power))
	return appendExponent(dst, exponent, 3)
}
