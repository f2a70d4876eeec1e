package codec

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// Compressor compresses blocks, keeping its tables from one to the next. The zero value is ready,
// and is safe for concurrent use.
type Compressor struct {
	startZstd sync.Once
	zstd      *zstd.Encoder
	gzips     sync.Pool
}

// Block returns src compressed with Snappy, Zstd or Gzip, or else as it is. It reuses buffer.
func (c *Compressor) Block(kind Kind, buffer, src []byte) []byte {
	switch kind {
	case Snappy:
		return s2.EncodeSnappy(buffer[:cap(buffer)], src)
	case Zstd:
		c.startZstd.Do(func() { c.zstd, _ = zstd.NewWriter(nil) }) // Only an option can be refused.
		return c.zstd.EncodeAll(src, buffer[:0])
	case Gzip:
		out := bytes.NewBuffer(buffer[:0])
		w, ok := c.gzips.Get().(*gzip.Writer)
		if !ok {
			w = gzip.NewWriter(nil)
		}
		defer c.gzips.Put(w)
		w.Reset(out)
		_, _ = w.Write(src) // A Buffer takes everything.
		_ = w.Close()
		return out.Bytes()
	}
	return append(buffer[:0], src...)
}
