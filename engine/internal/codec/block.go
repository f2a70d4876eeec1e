package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	libraryzstd "github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/lakebook/lakebook/engine/internal/codec/inflate"
	"github.com/lakebook/lakebook/engine/internal/codec/zstd"
)

// ErrTooLong reports a block that holds more than its buffer does.
var ErrTooLong = zstd.ErrTooLong

// Decompressor expands blocks, keeping its tables from one to the next. The zero value is
// ready. It serves one goroutine at a time.
type Decompressor struct {
	whole   Expansion
	scratch *zstd.Scratch
	zstd    *libraryzstd.Decoder
	gzip    *gzip.Reader
	inflate *inflate.Decoder
	input   bytes.Reader
}

// Block expands src into dst and returns the part of dst that it filled.
func (d *Decompressor) Block(kind Kind, dst, src []byte) ([]byte, error) {
	d.whole.Start(d, kind, dst, src)
	return d.whole.Through(len(dst))
}

// expand does a block at one go.
func (d *Decompressor) expand(kind Kind, dst, src []byte) (int, error) {
	switch kind {
	case Snappy:
		size, _, err := snappySize(src, len(dst))
		if err == nil {
			_, err = s2.Decode(dst, src)
		}
		return size, err
	case Zstd:
		return d.expandZstd(dst, src)
	case Deflate:
		written, _, err := d.expandDeflate(dst, src)
		return written, err
	case Gzip:
		return d.expandGzip(dst, src)
	case LZ4Hadoop:
		if n, ok := expandHadoop(dst, src); ok {
			return n, nil
		}
		return lz4.UncompressBlock(src, dst)
	case LZ4:
		return lz4.UncompressBlock(src, dst)
	case LZO:
		return lzo.Decompress(src, dst)
	}
	d.input.Reset(src)
	stream, err := NewReader(kind, &d.input)
	if err != nil {
		return 0, err
	}
	return drain(dst, stream)
}

func (d *Decompressor) expandZstd(dst, src []byte) (n int, err error) {
	if d.zstd == nil {
		d.zstd, err = libraryzstd.NewReader(nil, libraryzstd.WithDecoderConcurrency(1), libraryzstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return 0, err
		}
	}
	// Spare capacity lets the decoder copy in whole words to the very end.
	out, err := d.zstd.DecodeAll(src, dst[:0])
	if len(out) > len(dst) || errors.Is(err, libraryzstd.ErrDecoderSizeExceeded) {
		return 0, ErrTooLong
	}
	return len(out), err
}

// expandHadoop reads blocks that each follow their expanded and stored lengths.
func expandHadoop(dst, src []byte) (total int, ok bool) {
	for len(src) >= 8 {
		size, stored := uint64(binary.BigEndian.Uint32(src)), uint64(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; stored > uint64(len(src)) {
			return 0, false
		}
		n, err := lz4.UncompressBlock(src[:stored], dst[total:])
		if err != nil || uint64(n) != size {
			return 0, false
		}
		total, src = total+n, src[stored:]
	}
	return total, len(src) == 0
}

// drain reads r to its end, where it verifies its checksum.
func drain(dst []byte, r io.Reader) (total int, err error) {
	for err == nil {
		room := dst[total:]
		if len(room) == 0 {
			room = make([]byte, 1)
		}
		var n int
		n, err = r.Read(room)
		if total += n; total > len(dst) {
			return 0, ErrTooLong
		}
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}
