package codec

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/klauspost/compress/gzip"

	"github.com/lakebook/lakebook/engine/internal/codec/inflate"
)

func (d *Decompressor) expandDeflate(dst, src []byte) (written, read int, err error) {
	if d.inflate == nil {
		d.inflate = new(inflate.Decoder)
	}
	if written, read, err = d.inflate.Expand(dst, src); errors.Is(err, inflate.ErrTooLong) {
		err = ErrTooLong
	}
	return written, read, err
}

// expandGzip reads one member or several. The library reads each header, and leaves the input after it.
func (d *Decompressor) expandGzip(dst, src []byte) (total int, err error) {
	const trailerBytes = 8
	if d.gzip == nil {
		d.gzip = new(gzip.Reader)
	}
	for isFirst := true; isFirst || len(src) > 0; isFirst = false {
		d.input.Reset(src)
		if err := d.gzip.Reset(&d.input); err != nil {
			return 0, err
		}
		src = src[len(src)-d.input.Len():]
		written, read, err := d.expandDeflate(dst[total:], src)
		if err != nil {
			return 0, err
		}
		trailer := uint64(crc32.ChecksumIEEE(dst[total:total+written])) | uint64(written)<<32
		if src = src[read:]; len(src) < trailerBytes || binary.LittleEndian.Uint64(src) != trailer {
			return 0, gzip.ErrChecksum
		}
		total, src = total+written, src[trailerBytes:]
	}
	return total, nil
}
