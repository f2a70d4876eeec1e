package text

import (
	"encoding/binary"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/function/numfmt"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// convertPlain converts a whole batch whose values are all written as programs write them. At
// the first that is not, it gives up and leaves the batch to the general parsers.
func (c *converter) convertPlain(texts, out *vector.Vector) bool {
	switch kind := c.Type.Kind; {
	case c.settings.NoFastPaths:
		return false
	case kind == types.Number && !c.respell:
		return c.plainNumbers(texts, out)
	case (kind == types.Date || kind == types.Timestamp) && c.readsISO:
		return plainMoments(texts, out, min(c.Type.Scale, 6))
	}
	return false
}

func (c *converter) plainNumbers(texts, out *vector.Vector) bool {
	ints, data := out.MakeInts(len(texts.Spans), 0), texts.Bytes
	c.scales = mem.Resize(c.scales, len(ints))
	scales, least, most, longest := c.scales[:len(ints)], vector.MaxScale, 0, 0
	for i, span := range texts.Spans[:len(ints)] {
		at, length := span.Offset(), span.Len()
		if length == 0 {
			ints[i], scales[i], out.NullFlags()[i] = 0, 0, true
			continue
		}
		var n int64
		scale, ok := 0, false
		if length <= 8 && at+8 <= len(data) {
			n, scale, ok = parseWord(binary.LittleEndian.Uint64(data[at:]), length)
		}
		if !ok {
			text := data[at : at+length]
			if n, scale, ok = numfmt.ParseScaled(text); !ok || c.settings.Exact && !holdsExactly(types.Number, text) {
				return false
			}
		}
		ints[i], scales[i] = n, uint8(scale)
		least, most, longest = min(least, scale), max(most, scale), max(longest, length-scale)
	}
	if out.Scale = most; least >= most {
		return true
	}
	for i, scale := range scales {
		ints[i] *= vector.Pow10(most - int(scale))
	}
	return longest+most <= vector.MaxScale
}

// parseWord reads digits with at most one point from the first bytes of a word, with no loop.
// It declines a sign, and a needless zero in front.
func parseWord(word uint64, length int) (n int64, scale int, ok bool) {
	const ones = 0x0101010101010101
	word ^= ones * '0'
	digits := word << ((64 - 8*length) & 63) // The last digit is in the top byte, with zeros before the first.
	others := (digits + ones*(0x80-10) | digits) & (ones * 0x80) >> 7
	ok = others&(others-1) == 0 && digits&(others*0xff) == others*('.'^'0') &&
		(byte(word) != 0 && (length > 1 || others == 0) || length == 1 && others == 0 || length > 1 && byte(word>>8) == '.'^'0')
	if others != 0 {
		digits = digits&^(others<<8-1) | digits&(others-1)<<8
		scale = bits.LeadingZeros64(others) / 8
	}
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(digits * (10000<<32 + 1) >> 32), scale, ok
}

func plainMoments(texts, out *vector.Vector, scale int) bool {
	ints := out.MakeInts(len(texts.Spans), scale)
	perSecond, unit := vector.Pow10(scale), int32(vector.Pow10(types.NanoScale-scale))
	for i := range ints {
		text := texts.Text(i)
		if len(text) == 0 {
			ints[i], out.NullFlags()[i] = 0, true
			continue
		}
		moment, ok := datefmt.ParseISO(text)
		if ints[i] = moment.Seconds * perSecond; moment.Nanos != 0 {
			ints[i], ok = ints[i]+int64(moment.Nanos/unit), ok && moment.Nanos%unit == 0
		}
		if !ok {
			return false
		}
	}
	return true
}
