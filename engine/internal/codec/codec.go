// Package codec undoes the compression that lake files use, a block or a stream at a time, and
// compresses the blocks of exports.
//
// Damaged input is an error, and no block expands past the buffer that its caller provides.
package codec

import (
	"compress/bzip2"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Kind is a way of compressing.
type Kind uint8

// Snappy, LZO and the two kinds of LZ4 come in blocks only.
const (
	None Kind = iota
	Snappy
	Gzip
	Zlib
	Deflate
	Zstd
	Brotli
	Bzip2
	LZ4       // One bare block.
	LZ4Hadoop // Blocks behind Hadoop's lengths, or one bare block, as writers differ.
	LZO
	XZ
)

func (k Kind) String() string {
	return [...]string{"none", "snappy", "gzip", "zlib", "deflate", "zstd", "brotli", "bzip2", "lz4", "lz4", "lzo", "xz"}[k]
}

// NewReader decompresses the stream r. Closing the result leaves r open.
func NewReader(kind Kind, r io.Reader) (io.ReadCloser, error) {
	switch kind {
	case None:
		return io.NopCloser(r), nil
	case Gzip:
		return gzip.NewReader(r)
	case Zlib:
		return zlib.NewReader(r)
	case Deflate:
		return flate.NewReader(r), nil
	case Brotli:
		return io.NopCloser(brotli.NewReader(r)), nil
	case Bzip2:
		return io.NopCloser(bzip2.NewReader(r)), nil
	case XZ:
		stream, err := xz.NewReader(r)
		return io.NopCloser(stream), err
	case Zstd:
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("%s does not come as a stream", kind)
}
