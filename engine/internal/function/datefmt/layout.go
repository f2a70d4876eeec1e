package datefmt

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/types"
)

// layout is the fast path for a model such as YYYY-MM-DD HH24:MI, in which every field has its
// own place. Any text that does not fit it to the byte is left to the general reader.
type layout struct {
	template []byte // The literals, with a zero for each digit.
	at       [6]int // Where each of layoutFields starts, or -1.
	fraction int    // The digits of an FF that ends the model.
}

var layoutFields = [...]field{year, month, dayOfMonth, hour24, minute, second}

// newLayout returns nil if the model is not of that kind.
func newLayout(m *Model) *layout {
	l := &layout{at: [...]int{-1, -1, -1, -1, -1, -1}}
	for i, e := range m.elements {
		switch place := slices.Index(layoutFields[:], e.field); {
		case e.field == literal && !strings.Contains(e.text, "\x00"):
			l.template = append(l.template, e.text...)
		case e.field == fraction && i == len(m.elements)-1:
			l.fraction = e.width
		case place < 0 || e.compact || e.signed || e.field == year && e.width != 4:
			return nil
		default:
			l.at[place], l.template = len(l.template), append(l.template, make([]byte, e.width)...)
		}
	}
	if m.unreadable != nil || slices.Contains(l.at[:3], -1) {
		return nil
	}
	return l
}

func (l *layout) read(text []byte) (m types.Moment, ok bool) {
	if len(text) < len(l.template) || len(text) > len(l.template)+types.NanoScale*min(l.fraction, 1) {
		return m, false
	}
	var differs byte
	for i, want := range l.template {
		differs |= min(want, text[i]^want)
	}
	var values [len(layoutFields)]int
	for i, at := range l.at {
		if at >= 0 {
			values[i] = pair(text, at)
		}
	}
	m.Seconds, ok = secondsOf(values[0]*100+pair(text, l.at[0]+2), values[1], values[2], values[3], values[4], values[5])
	m.Nanos, text = cutNanos(text[len(l.template):])
	return m, ok && differs == 0 && len(text) == 0
}

// append writes a time in the years 0 to 9999.
func (l *layout) append(dst []byte, c *clock, nanos int32) []byte {
	start := len(dst)
	dst = append(dst, l.template...)
	text := dst[start:]
	putPair(text[l.at[0]+2:], c.year%100)
	for i, value := range [...]int{c.year / 100, c.month, c.day, c.seconds / 3600, c.seconds / 60 % 60, c.seconds % 60} {
		if at := l.at[i]; at >= 0 {
			putPair(text[at:], value)
		}
	}
	if l.fraction > 0 {
		return appendFraction(dst, nanos, l.fraction)
	}
	return dst
}

func putPair(dst []byte, n int) { dst[1], dst[0] = '0'+byte(n)%10, '0'+byte(n)/10 }
