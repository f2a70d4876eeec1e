package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const byteOrderMark = "\xef\xbb\xbf"

// wrapping is what stands between a file's bytes and its text in UTF-8.
type wrapping struct {
	compression codec.Kind
	encoding    encoding.Encoding
}

func (w wrapping) plain() bool { return w == wrapping{} }

// open streams the text, reading the file in pieces of the given size.
func (w wrapping) open(in format.Input, piece int) (io.ReadCloser, error) {
	pieces := bufio.NewReaderSize(io.NewSectionReader(in, 0, in.Size()), int(min(int64(piece), in.Size())))
	stream, err := codec.NewReader(w.compression, pieces)
	if err != nil || w.encoding == nil {
		return stream, err
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(stream, unicode.BOMOverride(w.encoding.NewDecoder())), stream}, nil
}

// fill reads until buf is full or the text ends. Unlike io.ReadFull, it does not take a
// decompressor's report of a cut file for the end.
func fill(r io.Reader, buf []byte) (n int, ended bool, err error) {
	for n < len(buf) && err == nil {
		var more int
		more, err = r.Read(buf[n:])
		n += more
	}
	if err == io.EOF {
		return n, true, nil
	}
	if err == io.ErrUnexpectedEOF {
		err = errors.New("its compressed data is cut short")
	}
	return n, false, err
}

// Head is the start of a file's text.
type Head struct {
	Data  []byte // After any byte order mark.
	Whole bool

	wrapping
	markBytes int
}

// ReadHead reads up to size bytes of text. It tells compression and UTF-16 by their signatures.
func (s *Settings) ReadHead(in format.Input, size int) (Head, error) {
	h := Head{wrapping: wrapping{encoding: s.encoding}}
	read := func(w wrapping) error {
		stream, err := w.open(in, size)
		if err != nil {
			return err
		}
		defer func() { _ = stream.Close() }()
		if w.plain() {
			h.Data = make([]byte, min(int64(size), in.Size()+1))
		} else {
			h.Data = make([]byte, size)
		}
		n, ended, err := fill(stream, h.Data)
		h.Data, h.Whole = h.Data[:n], ended
		return err
	}
	err := read(wrapping{})
	if h.compression = s.compressionOf(h.Data); err == nil && !h.plain() {
		err = read(h.wrapping)
	}
	if err == nil && (bytes.HasPrefix(h.Data, []byte("\xff\xfe")) || bytes.HasPrefix(h.Data, []byte("\xfe\xff"))) {
		h.encoding = unicode.UTF8 // The mark overrides it.
		err = read(h.wrapping)
	}
	if err != nil {
		return h, err
	}
	if bytes.HasPrefix(h.Data, []byte(byteOrderMark)) {
		h.Data, h.markBytes = h.Data[len(byteOrderMark):], len(byteOrderMark)
	}
	return h, refuseBinary(in.Name(), string(h.Data[:min(len(h.Data), 16)]))
}

func (s *Settings) compressionOf(data []byte) codec.Kind {
	for kind, signatures := range map[codec.Kind][]string{
		codec.Gzip:  {"\x1f\x8b"},
		codec.Zstd:  {"\x28\xb5\x2f\xfd"},
		codec.Zlib:  {"\x78\x01", "\x78\x9c", "\x78\xda"},
		codec.Bzip2: {"BZh"},
	} {
		for _, signature := range signatures {
			signed := bytes.HasPrefix(data, []byte(signature)) && (kind != codec.Bzip2 || bytes.HasPrefix(data[min(4, len(data)):], []byte("1AY&SY")))
			if s.compression == kind.String() || s.compression == "auto" && signed {
				return kind
			}
		}
	}
	return codec.None
}

func refuseBinary(name, start string) error {
	refuse := func(what, hint string) error {
		return sqlerr.New(sqlerr.ExternalReadFailed, "%s is not text: it looks like %s", name, what).WithHint("%s", hint)
	}
	switch {
	case strings.HasPrefix(start, "PK\x03\x04") || strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return refuse("a workbook or a zip archive", "Save the sheet as CSV, or unpack the archive.")
	case strings.HasPrefix(start, "PAR1\x15"):
		return refuse("Parquet", `Set the format's "type" to "parquet".`)
	case strings.HasPrefix(start, "Obj\x01"):
		return refuse("Avro", `Set the format's "type" to "avro".`)
	case strings.Count(start, "\x00") > len(start)/3:
		return refuse("UTF-16 with no byte order mark", `Set "characterset" to UTF-16LE or UTF-16BE.`)
	}
	return nil
}

// File is a text file. One that is compressed or not in UTF-8 can only be read from its
// start, and is one split.
type File[L any] struct {
	wrapping
	layout     L
	schema     *format.Schema
	splits     []format.Split
	size       int64
	blockBytes int64
	newline    []byte // What lines are counted by.
	starts     []splitStart
}

// splitStart is where a split's first record is. It is found once, as the file is first read.
type splitStart struct {
	place   atomic.Pointer[place]
	framing sync.Mutex // Held by whoever is finding the next split's start.
}

type place struct{ offset, line int64 }

// NewFile describes a file whose records start after the first skip bytes of its head.
func NewFile[L any](s *Settings, in format.Input, head Head, skip int, schema *format.Schema, layout L) *File[L] {
	f := &File[L]{wrapping: head.wrapping, layout: layout, schema: schema, size: in.Size(), blockBytes: int64(s.BlockBytes),
		newline: []byte{Newline(head.Data)}}
	rowsPerByte := float64(max(bytes.Count(head.Data, f.newline), 1)) / float64(max(len(head.Data), 1))
	const usualCompression = 4
	splitBytes := f.blockBytes
	if !f.plain() {
		splitBytes, rowsPerByte = f.size, rowsPerByte*usualCompression
	}
	for offset := int64(0); offset < f.size; offset += splitBytes {
		size := min(splitBytes, f.size-offset)
		f.splits = append(f.splits, format.Split{Bytes: size, Rows: int64(rowsPerByte*float64(size)) + 1})
	}
	f.starts = make([]splitStart, len(f.splits)+1)
	f.starts[0].place.Store(&place{int64(head.markBytes + skip), int64(bytes.Count(head.Data[:skip], f.newline)) + 1})
	return f
}

// Newline returns what ends the text's lines: a line feed, unless bare carriage returns outnumber those.
func Newline(data []byte) byte {
	feeds := bytes.Count(data, []byte("\n"))
	bareReturns := bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n"))
	if bareReturns > feeds && !bytes.HasSuffix(data[:bytes.IndexByte(data, '\n')+1], []byte("\r\n")) {
		return '\r'
	}
	return '\n'
}

func (f *File[L]) Schema() *format.Schema                { return f.schema }
func (f *File[L]) Splits() []format.Split                { return f.splits }
func (f *File[L]) Statistics(_, _ int) format.Statistics { return format.Statistics{} }

func (f *File[L]) Footprint() int64 {
	return 256 + 64*int64(len(f.splits)+len(f.schema.Columns))
}

// Ranges goes a little past the split, for the end of its last record.
func (f *File[L]) Ranges(split int, _ []int) []format.Range {
	if !f.plain() {
		return []format.Range{{Length: f.size}}
	}
	offset := int64(split) * f.blockBytes
	return []format.Range{{Offset: offset, Length: min(f.blockBytes+f.overlap(), f.size-offset)}}
}

func (f *File[L]) overlap() int64 { return f.blockBytes/128 + 1 }
