package avro

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	googleuuid "github.com/google/uuid"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

var errWideDecimal = errors.New("a decimal has more than NUMBER's 38 digits")

// prepare empties a vector for values of a type.
func (d *decoder) prepare(n *node, v *vector.Vector) {
	switch form := vector.FormOf(n.typ.Kind); {
	case n.layout == enum:
		v.MakeCodes(0, n.symbols)
	case (n.layout == counted || n.layout == fixed) && n.meaning == plain:
		v.MakeSpans(0, d.cursor.data)
	case form == vector.Ints:
		v.MakeInts(0, min(n.scale, vector.MaxScale))
	default:
		v.Reset(form)
	}
}

func appendNull(n *node, v *vector.Vector) {
	if n.layout == enum {
		v.Codes = append(v.Codes, uint32(n.symbols.Len()-1))
	} else {
		v.AppendNull()
	}
}

func (d *decoder) appendValue(n *node, v *vector.Vector) {
	switch c := &d.cursor; n.layout {
	case varint:
		appendInteger(n, v, c.long())
	case counted:
		d.appendBytes(n, v, c.bytes())
	case fixed:
		d.appendBytes(n, v, c.take(int64(n.size)))
	case float64s:
		if b := c.take(8); b != nil {
			v.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(b)))
		}
	case float32s:
		if b := c.take(4); b != nil {
			v.AppendFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(b))))
		}
	case boolean:
		v.AppendInt(int64(mem.Bit(c.long() != 0)), 0)
	case enum:
		v.Codes = append(v.Codes, uint32(c.index(n.symbols.Len()-1)))
	default:
		start := len(v.Bytes)
		if v.Bytes = d.appendJSON(v.Bytes, n, 0); string(v.Bytes[start:]) == "null" {
			v.Bytes = v.Bytes[:start]
		}
		v.EndText(start)
	}
}

func appendInteger(n *node, v *vector.Vector, value int64) {
	switch n.meaning {
	case days:
		v.AppendInt(int64(int32(value))*types.SecondsPerDay, 0)
	case timeOfDay:
		start := len(v.Bytes)
		v.Bytes = time.Unix(0, value*vector.Pow10(9-n.scale)).UTC().AppendFormat(v.Bytes, "15:04:05.000000000"[:9+n.scale])
		v.EndText(start)
	default:
		v.AppendInt(value, n.scale)
	}
}

// appendBytes takes what the cursor has just passed.
func (d *decoder) appendBytes(n *node, v *vector.Vector, b []byte) {
	switch {
	case n.meaning == decimal:
		d.appendDecimal(v, b, n.scale)
	case len(b) == 0:
		v.AppendNull()
	case n.meaning == uuid:
		v.AppendText(mem.Bytes(googleuuid.UUID(b).String()))
	default:
		if v.Spans = append(v.Spans, vector.NewSpan(d.cursor.at-len(b), len(b))); v.HasNulls() {
			v.Nulls = append(v.Nulls, false)
		}
	}
}

func (d *decoder) appendDecimal(v *vector.Vector, b []byte, scale int) {
	hi, lo, ok := format.Int128(b)
	if !ok && len(b) > 0 {
		d.cursor.fail(errWideDecimal)
	}
	if hi == int64(lo)>>63 {
		v.AppendInt(int64(lo), scale)
	} else {
		v.AppendDecimal(types.NewDecimal128(hi, lo, scale))
	}
}

func (d *decoder) appendJSON(dst []byte, n *node, depth int) []byte {
	c := &d.cursor
	if len(dst) > vector.MaxTextBytes {
		c.fail(format.ErrValueTooLong)
	}
	switch {
	case !c.enter(depth) || n.layout == nothing:
		return append(dst, "null"...)
	case !n.isNested():
		d.prepare(n, &d.leaf)
		if d.appendValue(n, &d.leaf); c.err != nil {
			return dst
		}
		return format.AppendJSON(dst, &d.leaf, 0, n.typ.Kind)
	case n.layout == union:
		return d.appendJSON(dst, c.branch(n), depth)
	case n.layout == array:
		dst = append(dst, '[')
		for range c.items {
			dst = d.appendJSON(format.AppendJSONComma(dst), n.children[0], depth+1)
		}
		return append(dst, ']')
	}
	member := func(name []byte, value *node) {
		dst = d.appendJSON(append(format.AppendJSONText(format.AppendJSONComma(dst), name), ':'), value, depth+1)
	}
	if dst = append(dst, '{'); n.layout == record {
		for i, field := range n.children {
			member(mem.Bytes(n.names[i]), field)
		}
	} else {
		for range c.items {
			member(c.bytes(), n.children[0])
		}
	}
	return append(dst, '}')
}
