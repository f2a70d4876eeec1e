package datefmt

import (
	"encoding/binary"
	"slices"

	"github.com/lakebook/lakebook/engine/types"
)

// layout is the fast path for a model such as YYYY-MM-DD HH24:MI, in which every field has its
// own place. Any text that does not fit it to the byte is left to the general reader.
type layout struct {
	template [layoutBytes]byte // The literals, with '0' for each digit.
	margins  [layoutBytes]byte // What takes each byte's largest difference from the template to 0x7f.
	length   int
	at       [6]int // Where each of layoutFields starts, or absent.
	fraction int    // The digits of an FF that ends the model.
}

const (
	layoutBytes = 32
	absent      = layoutBytes - 2 // Past any text, so that writing there does no harm.
)

var layoutFields = [...]field{year, month, dayOfMonth, hour24, minute, second}

// newLayout returns nil if the model is not of that kind.
func newLayout(m *Model) *layout {
	l := &layout{at: [...]int{absent, absent, absent, absent, absent, absent}}
	for i, e := range m.elements {
		text, largest := e.text, byte(0)
		switch place := slices.Index(layoutFields[:], e.field); {
		case e.field == literal:
		case e.field == fraction && i == len(m.elements)-1:
			l.fraction = e.width
		case place < 0 || e.compact || e.signed || e.field == year && e.width != 4:
			return nil
		default:
			l.at[place], text, largest = l.length, "0000"[:e.width], 9
		}
		if l.length+len(text) > absent {
			return nil
		}
		for _, c := range []byte(text) {
			l.template[l.length], l.margins[l.length] = c, 0x7f-largest
			l.length++
		}
	}
	if m.unreadable != nil || slices.Contains(l.at[:3], absent) {
		return nil
	}
	return l
}

func (l *layout) read(text []byte) (m types.Moment, ok bool) {
	if len(text) < l.length || len(text) > l.length+types.NanoScale*min(l.fraction, 1) {
		return m, false
	}
	word := binary.LittleEndian.Uint64
	var excess uint64
	for from := 0; from < l.length; from += 8 {
		at := min(from, l.length-8) // A date alone has eight digits.
		difference := word(text[at:]) ^ word(l.template[at:])
		excess |= difference | (difference + word(l.margins[at:]))
	}
	number := func(at int) int {
		if at == absent {
			return 0
		}
		return int(text[at]&15)*10 + int(text[at+1]&15)
	}
	m.Seconds, ok = secondsOf(number(l.at[0])*100+number(l.at[0]+2), number(l.at[1]), number(l.at[2]), number(l.at[3]), number(l.at[4]), number(l.at[5]))
	if text = text[l.length:]; len(text) > 0 {
		m.Nanos, text = cutNanos(text)
	}
	return m, ok && excess&0x80808080_80808080 == 0 && len(text) == 0
}

// append writes a time in the years 0 to 9999.
func (l *layout) append(dst []byte, c *clock, nanos int32) []byte {
	dst = slices.Grow(dst, layoutBytes)
	text := (*[layoutBytes]byte)(dst[len(dst) : len(dst)+layoutBytes])
	*(*[16]byte)(text[:]), *(*[16]byte)(text[16:]) = [16]byte(l.template[:]), [16]byte(l.template[16:])
	put := func(at int, n uint32) {
		tens := n * 103 >> 10
		binary.LittleEndian.PutUint16(text[at:], uint16(tens|(n-10*tens)<<8|'0'<<8|'0'))
	}
	year, seconds := uint32(c.year), uint32(c.seconds)
	put(l.at[0], year/100)
	put(l.at[0]+2, year%100)
	put(l.at[1], uint32(c.month))
	put(l.at[2], uint32(c.day))
	put(l.at[3], seconds/3600)
	put(l.at[4], seconds/60%60)
	put(l.at[5], seconds%60)
	if dst = dst[:len(dst)+l.length]; l.fraction > 0 {
		return appendFraction(dst, nanos, l.fraction)
	}
	return dst
}
