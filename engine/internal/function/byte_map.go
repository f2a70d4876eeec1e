package function

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// byteMap replaces or removes single bytes, with no branch on what they are. It is the fast path
// of the TRANSLATE, REPLACE and REGEXP_REPLACE calls that clean text.
type byteMap [256]struct {
	to       byte
	kept     uint8
	squeezed uint8 // Of a run of such bytes, only the first is kept.
	_        byte
}

func newByteMap() *byteMap {
	m := &byteMap{}
	for b := range m {
		m[b].to, m[b].kept = byte(b), 1
	}
	return m
}

// set maps a byte to a text of at most one.
func (m *byteMap) set(b byte, to string) {
	if m[b].kept = uint8(len(to)); to != "" {
		m[b].to = to[0]
	}
}

// keepsLength reports whether every byte gives one.
func (m *byteMap) keepsLength() bool {
	for _, entry := range m {
		if entry.kept == 0 || entry.squeezed == 1 {
			return false
		}
	}
	return true
}

func (m *byteMap) mapAll(dst, src []byte) bool {
	for i, b := range src[:len(dst)] {
		dst[i] = m[b].to
	}
	return true
}

func (m *byteMap) mapText(dst, text []byte) (n int) {
	previous := uint8(0)
	for _, b := range text {
		entry := &m[b]
		dst[n] = entry.to
		n += int(entry.kept &^ (previous & entry.squeezed))
		previous = entry.squeezed
	}
	return n
}

func (m *byteMap) apply(v, out *vector.Vector) {
	if m.keepsLength() && mapExtent(v, out, m.mapAll) {
		return
	}
	spans, total := out.MakeSpans(len(v.Spans), nil), 0
	for _, span := range v.Spans {
		total += span.Len()
	}
	dst, at := mem.Resize(out.Bytes, total), 0
	for i, span := range v.Spans {
		n := m.mapText(dst[at:], span.Of(v.Bytes))
		spans[i] = vector.NewSpan(at, n)
		at += n
	}
	out.Bytes = dst[:at]
	out.InheritNulls(v)
	out.MarkEmptyNull()
}

// orByteMap makes a kernel that goes through a byteMap when the arguments after the first are
// constant texts from which build can make one, and otherwise through m. With asciiOnly, the map
// holds only for ASCII text.
func (m maker) orByteMap(asciiOnly bool, build func(texts []string) *byteMap) maker {
	return func(r *request) Kernel {
		general := m(r)
		maps := compiler[*byteMap]{compile: func(texts []string) (*byteMap, error) { return build(texts), nil }}
		return func(args columns, rows int, out *vector.Vector) error {
			usable := !r.NoFastPaths && rows > 0 && len(args) <= 3
			for _, param := range args[1:] {
				usable = usable && sameTextUntil(param, 0, rows) == rows
			}
			if usable {
				if bytes, _ := maps.at(args[1:], 0); bytes != nil && (!asciiOnly || r.allASCII(args[0])) {
					bytes.apply(args[0], out)
					return nil
				}
			}
			return general(args, rows, out)
		}
	}
}
