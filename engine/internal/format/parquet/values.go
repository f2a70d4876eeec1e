package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

var errBadLength = errors.New("a value's length is damaged")

// values decodes a page's values in any encoding but the coded ones. NULLs have no place in it.
type values struct {
	converter
	memory   *mem.Account
	encoding int
	data     []byte
	at       int // In data; with BYTE_STREAM_SPLIT, in each of its streams.
	rest     pageRest

	deltas   *[2]deltas // Of values or lengths, and of shared prefixes' lengths.
	ints     []int64
	scratch  []byte
	previous []byte // The value whose prefix the next one shares.
	strings  vector.Vector
}

// pageRest is the means to lengthen the data of plain values.
type pageRest struct {
	page       *codec.Expansion // Nil if there is no more.
	start      int              // Of the values in the page.
	entryBytes int              // On average.
}

// reach makes the data so long, if the page is.
func (v *values) reach(end int) error {
	if v.rest.page == nil || end <= len(v.data) {
		return nil
	}
	page, err := expand(v.rest.page, v.rest.start+end)
	if err != nil {
		return err
	}
	if v.data = page[v.rest.start:]; len(v.data) < end {
		v.rest.page = nil
	}
	return nil
}

func (v *values) reset(encoding int, data []byte) (err error) {
	v.rest = pageRest{}
	v.encoding, v.data, v.at, v.previous = encoding, data, 0, v.previous[:0]
	if v.deltas == nil && encoding != plain {
		v.deltas = new([2]deltas)
	}
	switch {
	case encoding == plain, encoding == byteStreamSplit && v.width > 0:
	case len(data) == 0: // Every row is NULL.
		v.encoding = plain
	case encoding == deltaBinaryPacked && (v.physical == int32Type || v.physical == int64Type):
		err = v.deltas[0].reset(data)
	case encoding == deltaLengthByteArray && v.physical == byteArrayType:
		v.data, err = v.deltas[0].start(data)
	case encoding == deltaByteArray && v.physical >= byteArrayType:
		if data, err = v.deltas[1].start(data); err == nil {
			v.data, err = v.deltas[0].start(data)
		}
	default:
		err = fmt.Errorf("a page has encoding %d, which is not supported for its type", encoding)
	}
	return err
}

// read returns the next n values, which are valid until the next call.
func (v *values) read(n int) (*vector.Vector, error) {
	var raw []byte
	var err error
	switch {
	case v.encoding == plain && v.width > 0:
		raw, err = v.take(n * v.width)
	case v.encoding == byteStreamSplit:
		raw, err = v.interleave(n)
	case v.encoding == deltaBinaryPacked:
		raw, err = v.readDeltas(n)
	default:
		if err := v.readStrings(n); err != nil {
			return nil, err
		}
		return v.byteArrays(&v.strings)
	}
	if err != nil {
		return nil, err
	}
	return v.fixed(raw)
}

func (v *values) skip(n int) (err error) {
	if v.encoding == plain && v.width > 0 {
		_, err = v.take(n * v.width)
		return err
	}
	for ; n > 0 && err == nil; n -= config.MaxBatchRows {
		_, err = v.read(min(n, config.MaxBatchRows))
	}
	return err
}

func (v *values) take(bytes int) ([]byte, error) {
	if err := v.reach(v.at + bytes); err != nil {
		return nil, err
	}
	if bytes < 0 || bytes > len(v.data)-v.at {
		return nil, errShortPage
	}
	v.at += bytes
	return v.data[v.at-bytes : v.at], nil
}

func (v *values) interleave(n int) ([]byte, error) {
	stream := len(v.data) / v.width
	if n > stream-v.at {
		return nil, errShortPage
	}
	v.scratch = mem.Resize(v.scratch, n*v.width)
	raw, width := v.scratch, v.width
	from := func(place int) []byte { return v.data[place*stream+v.at:][:n] }
	place := 0
	for words := mem.Cast[uint32](raw); width%4 == 0 && place < width && n > 0; place += 4 {
		b, c, d, at := from(place+1), from(place+2), from(place+3), place/4
		for i, a := range from(place) {
			words[at] = uint32(a) | uint32(b[i])<<8 | uint32(c[i])<<16 | uint32(d[i])<<24
			at += width / 4
		}
	}
	for ; place < width && n > 0; place++ {
		for i, b := range from(place) {
			raw[i*width+place] = b
		}
	}
	v.at += n
	return raw, nil
}

func (v *values) readDeltas(n int) ([]byte, error) {
	v.ints = mem.Resize(v.ints, n)
	if err := v.deltas[0].read(v.ints); err != nil || v.physical == int64Type {
		return mem.Cast[byte](v.ints), err
	}
	narrow := mem.Cast[int32](v.ints)[:n]
	for i, wide := range v.ints {
		narrow[i] = int32(wide)
	}
	return mem.Cast[byte](narrow), nil
}

func (v *values) readStrings(n int) (err error) {
	if v.encoding == plain {
		return v.readPlainStrings(n)
	}
	spans := v.strings.MakeSpans(n, v.data)
	if err = v.readLengths(spans); err == nil && v.encoding == deltaByteArray {
		err = v.addPrefixes(spans)
	}
	if err == nil {
		v.strings.MarkEmptyNull()
	}
	return err
}

// readPlainStrings guesses how much of the page the values take, and doubles that until they fit.
func (v *values) readPlainStrings(n int) error {
	for guess := n * (v.rest.entryBytes + 2); ; guess = 2*(len(v.data)-v.at) + 1 {
		if err := v.reach(v.at + guess); err != nil {
			return err
		}
		next, anyEmpty, err := plainStrings(v.strings.MakeSpans(n, v.data), v.data, v.at)
		if err == nil {
			if v.at = next; anyEmpty {
				v.strings.MarkEmptyNull()
			}
		}
		if err == nil || v.rest.page == nil {
			return err
		}
	}
}

// plainStrings finds the values that each follow their length, from data[at] on.
func plainStrings(spans []vector.Span, data []byte, at int) (next int, anyEmpty bool, err error) {
	const tooLong = ^uint32(vector.MaxTextBytes)
	var lengths, belowLengths uint32
	for i := range spans {
		if at+4 > len(data) {
			return 0, false, errShortPage
		}
		length := binary.LittleEndian.Uint32(data[at : at+4 : at+4])
		spans[i] = vector.NewSpan(at+4, int(length))
		lengths, belowLengths = lengths|length, belowLengths|(length-1)
		at += 4 + int(length)
	}
	if at > len(data) || lengths&tooLong != 0 {
		return 0, false, errBadLength
	}
	return at, belowLengths&tooLong != 0, nil
}

func (v *values) readLengths(spans []vector.Span) error {
	v.ints = mem.Resize(v.ints, len(spans))
	if err := v.deltas[0].read(v.ints); err != nil {
		return err
	}
	for i, wide := range v.ints {
		length := int(uint32(wide))
		if length > min(len(v.data)-v.at, vector.MaxTextBytes) {
			return errBadLength
		}
		spans[i] = vector.NewSpan(v.at, length)
		v.at += length
	}
	return nil
}

// addPrefixes puts before each suffix the bytes that it shares with the value before.
func (v *values) addPrefixes(suffixes []vector.Span) error {
	if err := v.deltas[1].read(v.ints); err != nil {
		return err
	}
	total, length := 0, len(v.previous)
	for i, suffix := range suffixes {
		shared := int(uint32(v.ints[i]))
		if shared > length {
			return errBadLength
		}
		if length = shared + suffix.Len(); length > vector.MaxTextBytes || v.width > 0 && length != v.width {
			return errBadLength
		}
		total += length
	}
	if err := grow(v.memory, &v.scratch, total); err != nil {
		return err
	}
	spans, previous, at := v.strings.MakeSpans(len(suffixes), v.scratch), v.previous, 0
	for i, suffix := range suffixes {
		length := copy(v.scratch[at:], previous[:uint32(v.ints[i])])
		length += copy(v.scratch[at+length:], suffix.Of(v.data))
		spans[i], previous = vector.NewSpan(at, length), v.scratch[at:at+length]
		at += length
	}
	v.previous = append(v.previous[:0], previous...)
	return nil
}
