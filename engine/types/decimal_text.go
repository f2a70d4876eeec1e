package types

import (
	"errors"
	"math"
	"strconv"
)

// The ways in which a conversion to Decimal fails.
var (
	ErrNotANumber = errors.New("not a number")
	ErrOverflow   = errors.New("a NUMBER must be less than 1e126")
)

// ParseDecimal reads a number such as 12, -0.5, .5 or 1.2e-3.
func ParseDecimal(text string) (Decimal, error) {
	d, ok := ScanDecimal(text)
	switch {
	case !ok:
		return Decimal{}, ErrNotANumber
	case d.Overflows():
		return Decimal{}, ErrOverflow
	}
	return d, nil
}

// ScanDecimal is ParseDecimal without the check for overflow. It does not allocate.
func ScanDecimal[T string | []byte](text T) (Decimal, bool) {
	i, negative := scanSign(text, 0)
	var magnitude uint256
	digits, kept, exponent, afterPoint := 0, 0, 0, false
	for ; i < len(text); i++ {
		if text[i] == '.' && !afterPoint {
			afterPoint = true
			continue
		}
		digit := uint64(text[i] - '0')
		if digit > 9 {
			break
		}
		digits++
		if afterPoint {
			exponent--
		}
		switch {
		case kept < wordDigits:
			if magnitude[0] = magnitude[0]*10 + digit; magnitude[0] != 0 {
				kept++
			}
		case kept <= DecimalDigits:
			magnitude.multiply(10)
			magnitude.add(&uint256{digit})
			kept++
		default:
			exponent++
		}
	}
	power, ok := scanExponent(text[i:])
	if digits == 0 || !ok {
		return Decimal{}, false
	}
	return rounded(magnitude, exponent+power, negative), true
}

func scanSign[T string | []byte](text T, i int) (next int, negative bool) {
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		return i + 1, text[i] == '-'
	}
	return i, false
}

// scanExponent reads what follows a number's digits: nothing, or the likes of e-12.
func scanExponent[T string | []byte](text T) (power int, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	i, negative := scanSign(text, 1)
	if text[0]|0x20 != 'e' || i == len(text) {
		return 0, false
	}
	for ; i < len(text); i++ {
		if text[i]-'0' > 9 {
			return 0, false
		}
		power = min(power*10+int(text[i]-'0'), 1e8)
	}
	if negative {
		return -power, true
	}
	return power, true
}

// DecimalFromFloat returns the shortest decimal that reads back as f.
func DecimalFromFloat(f float64) (Decimal, error) {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return Decimal{}, ErrNotANumber
	case size >= 1e126:
		return Decimal{}, ErrOverflow
	case size < 1<<53 && f == math.Trunc(f):
		return NewDecimal(int64(f), 0), nil
	}
	// Only one decimal of 15 digits reads back as any float, and most data has few decimals.
	for _, scale := range [...]int{2, 6} {
		unit := float64(powersOfTen[scale])
		if n := math.RoundToEven(f * unit); math.Abs(n) < 1e15 && n/unit == f {
			return NewDecimal(int64(n), scale), nil
		}
	}
	var buffer [32]byte
	d, _ := ScanDecimal(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64))
	return d, nil
}

// exactPower is the largest power of ten that a float holds exactly.
const exactPower = 22

// Float64 returns the float nearest to d.
func (d Decimal) Float64() (f float64) {
	switch exact := d.hi == 0 && d.lo <= 1<<53; {
	case exact && -exactPower <= d.exponent && d.exponent <= 0:
		f = float64(d.lo) / math.Pow10(int(-d.exponent))
	case exact && 0 < d.exponent && d.exponent <= exactPower:
		f = float64(d.lo) * math.Pow10(int(d.exponent))
	default:
		var sure bool
		if f, sure = d.longFloat(); !sure {
			var buffer [DecimalDigits + 8]byte
			text := strconv.AppendInt(append(d.AppendDigits(buffer[:0]), 'e'), int64(d.exponent), 10)
			f, _ = strconv.ParseFloat(string(text), 64) // Out of range is an infinity.
		}
	}
	if d.negative {
		return -f
	}
	return f
}

// longFloat divides the magnitude by its power of ten in pairs of floats, which is good for 100
// bits. It is sure of the nearest float unless that is all but a tie.
func (d Decimal) longFloat() (f float64, sure bool) {
	decimals := -int(d.exponent)
	if decimals < 0 || decimals > 2*exactPower {
		return 0, false
	}
	const part = 1<<43 - 1
	top, middle, bottom := float64(int64(d.hi>>22))*0x1p86, float64(int64((d.hi<<21|d.lo>>43)&part))*0x1p43, float64(int64(d.lo&part))
	a, b := math.Pow10(decimals/2), math.Pow10(decimals-decimals/2)
	power := float64(a * b) // The conversion keeps the compiler from fusing it.
	upper := top + middle
	whole := upper + bottom
	lost := (middle - (upper - top)) + (bottom - (whole - upper))
	quotient := whole / power
	correction := (math.FMA(-quotient, power, whole) + lost - quotient*math.FMA(a, b, -power)) / power
	margin := quotient * 0x1p-90
	return quotient + correction, quotient+(correction-margin) == quotient+(correction+margin)
}

// AppendDigits appends the digits of the magnitude that Parts returns.
func (d Decimal) AppendDigits(dst []byte) []byte {
	if d.hi == 0 {
		return strconv.AppendUint(dst, d.lo, 10)
	}
	upper := d.magnitude()
	lower := upper.divide(powersOfTen[wordDigits])
	return AppendPadded(strconv.AppendUint(dst, upper[0], 10), lower, wordDigits)
}

// AppendPadded appends n with leading zeros to make at least width digits.
func AppendPadded(dst []byte, n uint64, width int) []byte {
	if width == 2 && n < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	for ; width > 1 && (width > len(powersOfTen) || n < powersOfTen[width-1]); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, n, 10)
}

// Append appends every digit of d, with no exponent and no trailing zeros after the point.
func (d Decimal) Append(dst []byte) []byte {
	if d.negative {
		dst = append(dst, '-')
	}
	if d.exponent != 0 {
		d = d.Normalize()
	}
	var buffer [DecimalDigits]byte
	digits := d.AppendDigits(buffer[:0])
	switch whole := len(digits) + int(d.exponent); {
	case d.exponent >= 0:
		return appendZeros(append(dst, digits...), int(d.exponent))
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	default:
		return append(appendZeros(append(dst, "0."...), -whole), digits...)
	}
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

// String returns the text that Append writes.
func (d Decimal) String() string {
	var buffer [DecimalDigits + 8]byte
	return string(d.Append(buffer[:0]))
}
