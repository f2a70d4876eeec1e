// Package zstd expands Zstandard (RFC 8878) into a buffer that holds all of the result.
//
// It differs from a general library in two ways that matter to a scan. It can stop after any block
// and go on later, so a page is expanded only as far as it is read. And it decodes a batch of
// sequences before it copies them, which suits the short, distant matches of columns. Frames that
// need a dictionary are refused.
package zstd

import (
	"encoding/binary"
	"errors"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/huff0"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

const maxBlockBytes = 128 << 10

var (
	// ErrTooLong reports data that holds more than the buffer does.
	ErrTooLong = errors.New("the block is longer than expected")

	errDamaged = errors.New("the data is damaged")
)

// Scratch is working memory, which the decoders of one goroutine can share.
type Scratch struct {
	literals  []byte
	sequences [512]simd.Sequence
}

// Decoder expands one input after another. The zero value is ready for Reset.
type Decoder struct {
	dst, src []byte // What is left of the input.
	written  int

	inFrame     bool
	frameStart  int   // In dst.
	frameBytes  int64 // -1 if the frame does not say.
	hasChecksum bool

	huffman    *huff0.Scratch
	hasHuffman bool
	sequences  simd.SequenceDecoder
	tables     [3]tableState
}

// Reset starts on an input.
func (d *Decoder) Reset(dst, src []byte) { d.dst, d.src, d.written, d.inFrame = dst, src, 0, false }

// Expand goes on until so many bytes are written, or the input ends, and returns how many are. A
// frame with a checksum is expanded whole, so that no byte of it is used unchecked.
func (d *Decoder) Expand(wanted int, scratch *Scratch) (written int, err error) {
	for err == nil && (d.inFrame && d.hasChecksum || d.written < wanted && (d.inFrame || len(d.src) > 0)) {
		if d.inFrame {
			err = d.block(scratch)
		} else {
			err = d.startFrame()
		}
	}
	return d.written, err
}

// take returns the input's next bytes.
func (d *Decoder) take(n uint64) ([]byte, error) {
	if n > uint64(len(d.src)) {
		return nil, errDamaged
	}
	taken := d.src[:n]
	d.src = d.src[n:]
	return taken, nil
}

func (d *Decoder) startFrame() error {
	const magic, skippableMagic = 0xfd2fb528, 0x184d2a50
	start := simd.Word(d.src, 0)
	if uint32(start)&^15 == skippableMagic {
		_, err := d.take(8 + start>>32)
		return err
	}
	flags := byte(start >> 32)
	isOneSegment := uint64(flags >> 5 & 1)
	dictionaryAt := 6 - isOneSegment // After the window's size, which a whole buffer has no use for.
	sizeAt := dictionaryAt + [...]uint64{0, 1, 2, 4}[flags&3]
	header, err := d.take(sizeAt + [...]uint64{isOneSegment, 2, 4, 8}[flags>>6])
	if err != nil || uint32(start) != magic || flags&8 != 0 {
		return errDamaged
	}
	if simd.Word(header[dictionaryAt:sizeAt], 0) != 0 {
		return errors.New("it needs a dictionary")
	}
	size := header[sizeAt:]
	switch d.frameBytes = int64(min(simd.Word(size, 0), 1<<62)); len(size) {
	case 0:
		d.frameBytes = -1
	case 2:
		d.frameBytes += 256
	}
	if d.frameBytes > int64(len(d.dst)-d.written) {
		return ErrTooLong
	}
	d.inFrame, d.frameStart, d.hasChecksum, d.hasHuffman = true, d.written, flags&4 != 0, false
	d.sequences.Recent = [3]uint64{1, 4, 8}
	for i := range d.tables {
		d.tables[i].isSet = false
	}
	return nil
}

func (d *Decoder) block(scratch *Scratch) error {
	const raw, repeated, compressed = 0, 1, 2
	header := simd.Word(d.src, 0) & (1<<24 - 1)
	kind, size := header>>1&3, header>>3
	stored := size
	if kind == repeated {
		stored = 1
	}
	body, err := d.take(3 + stored)
	switch {
	case err != nil || size > maxBlockBytes || kind > compressed:
		return errDamaged
	case kind == compressed:
		err = d.compressedBlock(body[3:], scratch)
	case int(size) > len(d.dst)-d.written:
		return ErrTooLong
	case kind == raw:
		d.written += copy(d.dst[d.written:], body[3:])
	default:
		fill(d.dst[d.written:][:size], body[3])
		d.written += int(size)
	}
	if err != nil || header&1 == 0 {
		return err
	}
	return d.endFrame()
}

func fill(dst []byte, value byte) {
	if len(dst) > 0 {
		dst[0] = value
		simd.Repeat(dst, 1, 1)
	}
}

func (d *Decoder) endFrame() error {
	content := d.dst[d.frameStart:d.written]
	if d.inFrame = false; d.frameBytes >= 0 && d.frameBytes != int64(len(content)) {
		return errDamaged
	}
	if !d.hasChecksum {
		return nil
	}
	checksum, err := d.take(4)
	if err == nil && binary.LittleEndian.Uint32(checksum) != uint32(xxhash.Sum64(content)) {
		return errors.New("the data fails its checksum")
	}
	return err
}
