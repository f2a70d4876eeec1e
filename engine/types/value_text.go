package types

import (
	"math"
	"strconv"
)

// String returns the text that Append writes, or NULL.
func (v Value) String() string {
	if v.IsNull() {
		return "NULL"
	}
	return string(v.Append(nil))
}

// Append appends the value as it is shown to users: numbers with every digit, datetimes in ISO
// order, RAW in hexadecimal. NULL appends nothing.
func (v Value) Append(dst []byte) []byte {
	switch {
	case v.IsNull():
		return dst
	case v.Kind.IsFloat():
		return AppendFloat(dst, v.Kind, v.Float)
	case v.Kind == Raw:
		return AppendHex(dst, v.Text)
	case v.Kind.IsText():
		return append(dst, v.Text...)
	}
	return AppendExact(dst, v.Kind, v.Exact)
}

// AppendExact is Value.Append for a kind that is held as a decimal.
func AppendExact(dst []byte, kind Kind, d Decimal) []byte {
	switch {
	case kind == Boolean && d.isZero():
		return append(dst, "FALSE"...)
	case kind == Boolean:
		return append(dst, "TRUE"...)
	case kind.IsDatetime():
		return appendDatetime(dst, kind, MomentOf(d))
	case kind.IsInterval():
		return appendInterval(dst, kind, d)
	}
	return d.Append(dst)
}

// AppendScaled is AppendExact for coefficient / 10^scale.
func AppendScaled(dst []byte, kind Kind, coefficient int64, scale int) []byte {
	switch {
	case kind == Number && scale == 0:
		return strconv.AppendInt(dst, coefficient, 10)
	case kind.IsDatetime():
		return appendDatetime(dst, kind, MomentAt(coefficient, scale))
	}
	return AppendExact(dst, kind, NewDecimal(coefficient, scale))
}

// AppendFloat appends the fewest digits that read back as the same BINARY_FLOAT or BINARY_DOUBLE.
func AppendFloat(dst []byte, kind Kind, f float64) []byte {
	bits := 64
	if kind == BinaryFloat {
		bits = 32
	}
	switch size := math.Abs(f); {
	case size == 0:
		return append(dst, '0')
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size < 1e-7 || size >= 1e21:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// AppendHex appends bytes as upper-case hexadecimal.
func AppendHex[T string | []byte](dst []byte, raw T) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(raw) {
		dst = append(dst, digits[raw[i]>>4], digits[raw[i]&15])
	}
	return dst
}

// AppendOffset appends minutes east of UTC as +05:30.
func AppendOffset(dst []byte, minutes int) []byte {
	sign := byte('+')
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	return appendField(appendField(dst, sign, minutes/60), ':', minutes%60)
}

func appendField(dst []byte, separator byte, n int) []byte {
	return append(dst, separator, byte('0'+n/10), byte('0'+n%10))
}

func appendDatetime(dst []byte, kind Kind, m Moment) []byte {
	if kind != TimestampTZ {
		m.Offset = 0
	}
	days := DayOfSecond(m.Local())
	year, month, day := DateOfDay(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	dst = appendField(appendField(AppendPadded(dst, uint64(year), 4), '-', month), '-', day)
	if dst = appendTime(dst, int(m.Local()-days*SecondsPerDay), m.Nanos); kind == TimestampTZ {
		return AppendOffset(append(dst, ' '), int(m.Offset))
	}
	return dst
}

func appendTime(dst []byte, seconds int, nanos int32) []byte {
	dst = appendField(appendField(appendField(dst, ' ', seconds/3600), ':', seconds/60%60), ':', seconds%60)
	if nanos == 0 {
		return dst
	}
	digits := NanoScale
	for ; nanos%10 == 0; digits-- {
		nanos /= 10
	}
	return AppendPadded(append(dst, '.'), uint64(nanos), digits)
}

func appendInterval(dst []byte, kind Kind, d Decimal) []byte {
	if d.negative {
		dst = append(dst, '-')
	} else {
		dst = append(dst, '+')
	}
	m := MomentOf(d.Abs().Round(NanoScale))
	if kind == IntervalYM {
		return appendField(AppendPadded(dst, uint64(m.Seconds/12), 2), '-', int(m.Seconds%12))
	}
	return appendTime(AppendPadded(dst, uint64(m.Seconds/SecondsPerDay), 2), int(m.Seconds%SecondsPerDay), m.Nanos)
}
