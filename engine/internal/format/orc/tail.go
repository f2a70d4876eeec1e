package orc

import (
	"errors"
	"fmt"
	"time"
	_ "time/tzdata" // Timestamps are stored relative to their writer's time zone.

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	maxMetadataBytes = 64 << 20
	maxChunkBytes    = 1 << 23 // A chunk's header has 23 bits for its length.
	maxStripeRows    = 1 << 32
)

var errHugeMetadata = fmt.Errorf("its metadata is over the limit of %d MB", maxMetadataBytes>>20)

var errNotORC = errors.New("it is not an ORC file, or its end is missing")

// file is what a file's tail and its stripes' footers say.
type file struct {
	compression codec.Kind
	chunkBytes  int
	julian      bool // Days before October 1582 are counted in the Julian calendar.
	root        *field
	schema      format.Schema
	splits      []format.Split
	stripes     []stripe
}

type stripe struct {
	columns    []storedColumn // By field id.
	statistics []format.Statistics
	zone       *time.Location
}

// The kinds of stream that hold data.
const (
	presentStream = iota
	dataStream
	lengthStream
	dictionaryStream
	_
	secondaryStream
	streamKinds
)

type storedColumn struct {
	streams              [streamKinds]format.Range
	dictionary, version2 bool
	entries              int64
}

func readTail(s *shared) (*file, error) {
	size := s.in.Size()
	last := make([]byte, min(size, 256))
	if _, err := s.in.ReadAt(last, size-int64(len(last))); err != nil {
		return nil, err
	}
	if len(last) < 4 || int(last[len(last)-1]) >= len(last) {
		return nil, errNotORC
	}
	length := int(last[len(last)-1])
	postscript := s.parse(last[len(last)-1-length : len(last)-1])
	if magic := postscript.bytes(8000); s.err != nil || magic != nil && string(magic) != "ORC" || postscript.count(1) == 0 {
		return nil, errNotORC
	}
	if version := postscript.integers(4); len(version) > 0 && version[0] > 0 {
		return nil, sqlerr.New(sqlerr.Unimplemented, "%s is in ORC's unreleased format 2, which cannot be read", s.in.Name())
	}
	codecs := []codec.Kind{codec.None, codec.Deflate, codec.Snappy, codec.LZO, codec.LZ4, codec.Zstd, codec.Brotli}
	if postscript.count(2) >= int64(len(codecs)) || postscript.count(3) > maxChunkBytes {
		return nil, errBadMetadata
	}
	f := &file{compression: codecs[postscript.count(2)], chunkBytes: int(postscript.count(3))}
	if s.file = f; f.chunkBytes == 0 || f.compression == codec.None {
		f.chunkBytes = 256 << 10
	}
	footerAt := size - 1 - int64(length) - postscript.count(1)
	footer := s.readMessage(format.Range{Offset: footerAt, Length: postscript.count(1)})
	if _, encrypted := footer.field(10); encrypted {
		return nil, sqlerr.New(sqlerr.Unimplemented, "%s has encrypted columns, which cannot be read", s.in.Name())
	}
	w := writer{java: footer.count(9) == 0, version: postscript.count(6)}
	f.julian = footer.count(11) == 1 || footer.count(11) == 0 && w.java
	fields := s.readSchema(footer.all(4))
	statistics := s.readMessage(format.Range{Offset: footerAt - postscript.count(5), Length: postscript.count(5)}).all(1)
	for i, described := range footer.all(3) {
		if s.readStripe(s.parse(described), fields); s.err == nil && i < len(statistics) {
			f.stripes[i].statistics = s.readStatistics(s.parse(statistics[i]).all(1), f.splits[i].Rows, w)
		}
	}
	return f, s.err
}

func (s *shared) readMessage(r format.Range) message {
	if r.Offset < 0 || r.End() > s.in.Size() {
		s.fail(errBadMetadata)
	} else if r.Length > maxMetadataBytes {
		s.fail(errHugeMetadata)
	}
	if s.err != nil {
		return nil
	}
	var whole stream
	whole.start(s, r)
	if whole.fill(maxMetadataBytes + 1); len(whole.unread) > maxMetadataBytes {
		s.fail(errHugeMetadata)
	}
	defer func() { _ = s.memory.Resize(0) }() // Shrinking cannot fail.
	return s.parse(whole.unread)
}

func (s *shared) readStripe(described message, fields int) {
	at, stored := described.count(1), described.count(2)+described.count(3)
	end := at + stored
	footer := s.readMessage(format.Range{Offset: end, Length: described.count(4)})
	encodings := footer.all(2)
	if len(encodings) < fields || described.count(5) > maxStripeRows {
		s.fail(errBadMetadata)
		return
	}
	st := stripe{columns: make([]storedColumn, fields), zone: time.UTC}
	for id := range st.columns {
		encoding := s.parse(encodings[id])
		st.columns[id] = storedColumn{dictionary: encoding.count(1)&1 == 1, version2: encoding.count(1) >= 2, entries: encoding.count(2)}
	}
	for _, data := range footer.all(1) {
		m := s.parse(data)
		r := format.Range{Offset: at, Length: m.count(3)}
		if at = r.End(); at > end {
			s.fail(errBadMetadata)
			return
		}
		if kind, id := m.count(1), m.count(2); kind < streamKinds && id < int64(fields) {
			st.columns[id].streams[kind] = r
		}
	}
	if name := string(footer.bytes(3)); name != "" {
		st.zone = s.zoneNamed(name)
	}
	s.file.stripes = append(s.file.stripes, st)
	s.file.splits = append(s.file.splits, format.Split{Rows: described.count(5), Bytes: stored, Counted: true})
}

// zoneNamed returns nil for an unknown zone, which matters only if a timestamp is read.
func (s *shared) zoneNamed(name string) *time.Location {
	if stripes := s.file.stripes; len(stripes) > 0 && stripes[0].zone != nil && stripes[0].zone.String() == name {
		return stripes[0].zone
	}
	if zone, err := time.LoadLocation(name); err == nil {
		return zone
	}
	if at, err := time.Parse("GMT-07:00", name); err == nil { // Java's name for a fixed offset.
		return at.Location()
	}
	return nil
}

func (f *file) Schema() *format.Schema { return &f.schema }
func (f *file) Splits() []format.Split { return f.splits }

func (f *file) Ranges(split int, columns []int) (ranges []format.Range) {
	for _, position := range columns {
		column := f.root.children[position]
		for _, stored := range f.stripes[split].columns[column.id:column.end] {
			for _, r := range stored.streams {
				if r.Length > 0 {
					ranges = append(ranges, r)
				}
			}
		}
	}
	return ranges
}

func (f *file) Statistics(split, column int) format.Statistics {
	if statistics := f.stripes[split].statistics; column < len(statistics) {
		return statistics[column]
	}
	return format.Statistics{}
}

func (f *file) Footprint() int64 {
	const perColumn = 300
	return int64((1 + len(f.stripes)) * f.root.end * perColumn)
}
