package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// converter turns stored values into vectors. What it returns may borrow what it was given,
// and is valid until its next call.
type converter struct {
	*valueType
	own, view, bytes vector.Vector
}

// fixed converts plain values of the type's width.
func (c *converter) fixed(raw []byte) (*vector.Vector, error) {
	n := len(raw) / c.width
	switch c.physical {
	case doubleType:
		c.view = vector.Vector{Form: vector.Floats, Floats: mem.Cast[float64](raw)}
		return &c.view, nil
	case floatType:
		floats := c.own.MakeFloats(n)
		for i, f := range mem.Cast[float32](raw) {
			floats[i] = float64(f)
		}
		return &c.own, nil
	case int32Type:
		return c.int32s(raw), nil
	case int64Type:
		return c.int64s(mem.Cast[int64](raw)), nil
	case int96Type:
		return &c.own, c.int96s(raw)
	}
	if c.meaning == decimal && c.width <= 16 && smallDecimals(c.bytes.MakeInts(n, 0), raw, c.width) {
		return c.int64s(c.bytes.Ints), nil
	}
	spans := c.bytes.MakeSpans(n, raw)
	for i := range spans {
		spans[i] = vector.NewSpan(i*c.width, c.width)
	}
	return c.byteArrays(&c.bytes)
}

func (c *converter) int32s(raw []byte) *vector.Vector {
	ints := c.bytes.MakeInts(len(raw)/4, 0)
	switch c.meaning {
	case date:
		simd.Load32(ints, raw, types.SecondsPerDay)
	case unsigned:
		for i, u := range mem.Cast[uint32](raw) {
			ints[i] = int64(u)
		}
	default:
		simd.Load32(ints, raw, 1)
	}
	return c.int64s(ints)
}

func (c *converter) int64s(ints []int64) *vector.Vector {
	switch {
	case c.meaning == timeOfDay:
		c.own.Reset(vector.Texts)
		for _, ticks := range ints {
			start := len(c.own.Bytes)
			c.own.Bytes = appendTime(c.own.Bytes, uint64(ticks), c.scale)
			c.own.EndText(start)
		}
	case c.scale > vector.MaxScale:
		decimals := c.own.MakeDecimals(len(ints))
		for i, n := range ints {
			decimals[i] = types.NewDecimal(n, c.scale)
		}
	case c.meaning == unsigned && len(ints) > 0 && slices.Min(ints) < 0:
		decimals := c.own.MakeDecimals(len(ints))
		for i, n := range ints {
			decimals[i] = types.NewDecimal128(0, uint64(n), 0)
		}
	default:
		c.view = vector.Vector{Form: vector.Ints, Scale: c.scale, Ints: ints}
		return &c.view
	}
	return &c.own
}

func appendTime(dst []byte, ticks uint64, decimals int) []byte {
	perSecond := uint64(vector.Pow10(decimals))
	seconds := ticks / perSecond
	dst = append(types.AppendPadded(dst, seconds/3600, 2), ':')
	dst = append(types.AppendPadded(dst, seconds/60%60, 2), ':')
	dst = append(types.AppendPadded(dst, seconds%60, 2), '.')
	return types.AppendPadded(dst, ticks%perSecond, decimals)
}

// int96s reads nanoseconds within a Julian day. They stay apart for dates whose nanoseconds
// since 1970 would overflow.
func (c *converter) int96s(raw []byte) error {
	const julian1970, julian10000, nanosPerDay = 2440588, 5373485, types.SecondsPerDay * 1e9
	const nearDays = math.MaxInt64/int64(nanosPerDay) - 1
	ints, near := c.own.MakeInts(len(raw)/12, types.NanoScale), 0
	for ; near < len(ints); near++ {
		value := (*[12]byte)(raw[12*near:])
		nanos, days := binary.LittleEndian.Uint64(value[:]), int64(binary.LittleEndian.Uint32(value[8:]))-julian1970
		if nanos > nanosPerDay || days <= -nearDays || days >= nearDays {
			break
		}
		ints[near] = days*nanosPerDay + int64(nanos)
	}
	c.own.Ints = ints[:near]
	for value := range slices.Chunk(raw[12*near:], 12) {
		nanos, julian := int64(binary.LittleEndian.Uint64(value)), int64(binary.LittleEndian.Uint32(value[8:]))
		if julian >= julian10000 || nanos <= -nanosPerDay || nanos > nanosPerDay {
			return errors.New("a timestamp lies outside the years 4712 BC to 9999")
		}
		c.own.AppendDecimal(types.NewDecimal((julian-julian1970)*types.SecondsPerDay, 0).Add(types.NewDecimal(nanos, types.NanoScale)))
	}
	return nil
}

// byteArrays converts the byte strings of src. Where they are text, the result is src.
func (c *converter) byteArrays(src *vector.Vector) (*vector.Vector, error) {
	switch c.meaning {
	case decimal:
		return &c.own, c.decimals(src)
	case float16:
		floats := c.own.MakeFloats(len(src.Spans))
		for i := range floats {
			floats[i] = halfFloat(binary.LittleEndian.Uint16(src.Text(i)))
		}
	case uuid:
		c.own.Reset(vector.Texts)
		for i := range src.Spans {
			start, id := len(c.own.Bytes), src.Text(i)
			for _, part := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
				c.own.Bytes = append(hex.AppendEncode(c.own.Bytes, part), '-')
			}
			c.own.Bytes = hex.AppendEncode(c.own.Bytes, id[10:])
			c.own.EndText(start)
		}
	default:
		return src, nil
	}
	return &c.own, nil
}

// decimals reads big-endian two's complement.
func (c *converter) decimals(src *vector.Vector) error {
	c.own.MakeInts(0, min(c.scale, vector.MaxScale))
	for i := range src.Spans {
		hi, lo, ok := format.Int128(src.Text(i))
		switch {
		case !ok:
			d, err := format.WideDecimal(src.Text(i), c.scale)
			if err != nil {
				return err
			}
			c.own.AppendDecimal(d)
		case hi == int64(lo)>>63:
			c.own.AppendInt(int64(lo), c.scale)
		default:
			c.own.AppendDecimal(types.NewDecimal128(hi, lo, c.scale))
		}
	}
	return nil
}

// smallDecimals reads decimals of one width, and reports whether all of them fit.
func smallDecimals(dst []int64, raw []byte, width int) bool {
	shift, misfits := uint(64-8*((width-1)%8+1))&63, int64(0)
	for i := range dst {
		dst[i] = int64(bits.ReverseBytes64(simd.Word(raw, uint(i*width)))) >> shift
	}
	if width > 8 { // Those were the high words.
		for i, high := range dst {
			dst[i] = int64(binary.BigEndian.Uint64(raw[i*width+width-8:]))
			misfits |= high ^ dst[i]>>63
		}
	}
	return misfits == 0
}

func halfFloat(half uint16) float64 {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	magnitude := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		magnitude = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		magnitude = math.Inf(1)
	}
	return math.Copysign(magnitude, float64(int16(half)))
}
