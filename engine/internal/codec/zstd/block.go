package zstd

import (
	"math/bits"

	"github.com/klauspost/compress/huff0"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

func (d *Decoder) compressedBlock(body []byte, scratch *Scratch) error {
	literals, body, err := d.readLiterals(body, scratch)
	if err != nil {
		return err
	}
	count, stream, err := d.startSequences(body)
	if err != nil {
		return err
	}
	frame, written := d.dst[d.frameStart:], d.written-d.frameStart
	for count > 0 {
		var ok bool
		batch := scratch.sequences[:min(count, len(scratch.sequences))]
		count -= len(batch)
		d.sequences.Decode(batch, stream, count == 0)
		switch written, literals, ok = simd.Execute(frame, written, literals, batch); {
		case !ok && len(d.dst)-d.written < maxBlockBytes:
			return ErrTooLong
		case !ok || count == 0 && d.sequences.Unread != 0:
			return errDamaged
		}
	}
	if len(literals) > len(frame)-written {
		return ErrTooLong
	}
	d.written = d.frameStart + written + copy(frame[written:], literals)
	return nil
}

// readLiterals expands a block's first section into the scratch.
func (d *Decoder) readLiterals(body []byte, scratch *Scratch) (literals, rest []byte, err error) {
	const raw, repeated, withTable = 0, 1, 2
	word := simd.Word(body, 0)
	kind, layout := word&3, word>>2&3
	var header, size, stored int
	if kind < withTable {
		header = [...]int{1, 2, 1, 3}[layout]
		size = int(word&(1<<(8*header)-1)) >> (3 + layout&1)
		stored = [...]int{raw: size, repeated: 1}[kind]
	} else {
		header = [...]int{3, 3, 4, 5}[layout]
		width := 4*header - 2
		size, stored = int(word>>4&(1<<width-1)), int(word>>(4+width)&(1<<width-1))
	}
	if header+stored > len(body) || size > maxBlockBytes {
		return nil, nil, errDamaged
	}
	scratch.literals = mem.Resize(scratch.literals, size+simd.SequenceSlack)
	literals, content, rest := scratch.literals[:size], body[header:header+stored], body[header+stored:]
	switch kind {
	case raw:
		copy(literals, content)
		return literals, rest, nil
	case repeated:
		fill(literals, content[0])
		return literals, rest, nil
	case withTable:
		d.huffman, content, err = huff0.ReadTable(content, d.huffman)
		d.hasHuffman = err == nil
	}
	if !d.hasHuffman {
		return nil, nil, errDamaged
	}
	decompress := (*huff0.Decoder).Decompress4X
	if layout == 0 {
		decompress = (*huff0.Decoder).Decompress1X
	}
	if out, err := decompress(d.huffman.Decoder(), literals[:0:size], content); err != nil || len(out) != size {
		return nil, nil, errDamaged
	}
	return literals, rest, nil
}

// startSequences reads the tables and first states of a block's second section, and returns how
// many sequences its stream of bits holds.
func (d *Decoder) startSequences(body []byte) (count int, stream []byte, err error) {
	word, header := simd.Word(body, 0), 1
	switch count = int(byte(word)); {
	case count == 255:
		count, header = 0x7f00+int(uint16(word>>8)), 3
	case count >= 128:
		count, header = (count-128)<<8|int(byte(word>>8)), 2
	}
	if count == 0 && len(body) == header {
		return 0, nil, nil
	}
	if count == 0 || len(body) <= header || body[header]&3 != 0 {
		return 0, nil, errDamaged
	}
	modes, stream := body[header], body[header+1:]
	for code := range d.tables {
		if stream, err = d.readTable(code, modes>>(6-2*code)&3, stream); err != nil {
			return 0, nil, err
		}
	}
	if len(stream) == 0 || stream[len(stream)-1] == 0 {
		return 0, nil, errDamaged
	}
	d.sequences.Unread = 8*len(stream) - 1 - bits.LeadingZeros8(stream[len(stream)-1]) // Its highest bit marks the end.
	for code, table := range d.tables {
		d.sequences.States[code] = d.sequences.Take(stream, table.log)
	}
	return count, stream, nil
}
