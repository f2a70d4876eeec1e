package export

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/apache/arrow/go/v17/parquet"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A page is small enough to stay in a processor's cache, and for a reader to skip most of a chunk.
const pageRows, pageBytes = 32 << 10, 512 << 10

// pager appends columns as pages of Parquet's version 1, which every reader knows.
type pager struct {
	compressor       *codec.Compressor
	kind             codec.Kind
	out              []byte
	page, compressed []byte
	levels           []byte
	uncompressed     int // Of the chunk so far, headers included.
}

func (p *pager) appendChunk(c *parquetColumn) (chunk columnChunk) {
	const dataPage, dictionaryPage = 0, 2
	const dataHeader, dictionaryHeader = 5, 7 // Their fields in a page's header.
	chunk.start, p.uncompressed = len(p.out), 0
	encoding := parquet.Encodings.Plain
	if c.dictionary != nil {
		p.page = c.appendPlain(p.page[:0], c.dictionary, 0, c.dictionary.Len())
		p.flush(dictionaryPage, dictionaryHeader, c.dictionary.Len(), int(encoding))
		encoding = parquet.Encodings.RLEDict
	}
	chunk.firstData = len(p.out)
	for row, from := 0, 0; row < c.rows; chunk.pages++ {
		rows, to := p.startPage(c, row, from)
		if c.dictionary == nil {
			p.page = c.appendPlain(p.page, c.values, from, to)
		} else {
			width := max(bits.Len(uint(c.dictionary.Len()-1)), 1)
			p.page = appendRuns(append(p.page, byte(width)), c.coder.codes[from:to], width)
		}
		p.flush(dataPage, dataHeader, rows, int(encoding), int(parquet.Encodings.RLE), int(parquet.Encodings.RLE))
		row, from = row+rows, to
	}
	chunk.end, chunk.uncompressed = len(p.out), p.uncompressed
	return chunk
}

// startPage begins a page at a row and a value with its definition levels. It returns how many rows
// the page has, and the value after its last.
func (p *pager) startPage(c *parquetColumn, row, from int) (rows, to int) {
	rows = min(pageRows, c.rows-row)
	if c.dictionary == nil && c.values.Form == vector.Texts {
		rows = c.rowsWithin(pageBytes, row, from, rows)
	}
	p.page, to = append(p.page[:0], 0, 0, 0, 0), from+rows
	if c.nulls == nil {
		p.page = appendRepeat(p.page, byte(1), rows, 1)
	} else {
		p.levels = mem.Resize(p.levels, rows)
		for i, null := range mem.FlagBytes(c.nulls[row : row+rows]) {
			p.levels[i] = null ^ 1
		}
		p.page, to = appendRuns(p.page, p.levels, 1), from+bytes.Count(p.levels, []byte{1})
	}
	binary.LittleEndian.PutUint32(p.page, uint32(len(p.page)-4))
	return rows, to
}

// rowsWithin returns how many of some rows it takes for their texts to fill some room.
func (c *parquetColumn) rowsWithin(room, row, value, most int) (rows int) {
	for ; rows < most && room > 0; rows++ {
		if c.nulls == nil || !c.nulls[row+rows] {
			room -= c.values.Spans[value].Len()
			value++
		}
	}
	return rows
}

// flush compresses the page, and appends it behind its header. In Thrift's compact protocol, that is
// three integers and then a structure of some more.
func (p *pager) flush(kind int, detailsField byte, details ...int) {
	const nextInteger, structure, stop = 0x15, 0x0c, 0
	appendIntegers := func(values ...int) {
		for _, n := range values {
			p.out = binary.AppendVarint(append(p.out, nextInteger), int64(n))
		}
	}
	start := len(p.out)
	p.compressed = p.compressor.Block(p.kind, p.compressed, p.page)
	appendIntegers(kind, len(p.page), len(p.compressed))
	p.out = append(p.out, (detailsField-3)<<4|structure)
	appendIntegers(details...)
	p.out = append(p.out, stop, stop)
	p.uncompressed += len(p.out) - start + len(p.page)
	p.out = mem.Extend(p.out, len(p.compressed))
	copy(p.out[len(p.out)-len(p.compressed):], p.compressed)
}

// appendRuns appends Parquet's mixture of repeated and bit-packed values. Packed runs are whole
// groups of eight, and are broken only for a long repeat, since readers are faster on few runs.
func appendRuns[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	const group, leastRepeat = 8, 32
	packed := 0 // Where the values that wait to be packed start.
	flush := func(to int) {
		if groups := (to - packed + group - 1) / group; groups > 0 {
			dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
			end := len(dst) + groups*width
			dst = mem.ZeroExtend(appendPacked(dst, values[packed:to], width), end)
		}
	}
	for at := 0; at+leastRepeat <= len(values); {
		value, end := values[at], at+1
		if value == values[at+leastRepeat-1] {
			for end < len(values) && values[end] == value {
				end++
			}
		}
		if end-at < leastRepeat {
			at += group
			continue
		}
		flush(at)
		dst, packed, at = appendRepeat(dst, value, end-at, width), end, end
	}
	flush(len(values))
	return dst
}

func appendRepeat[T uint8 | uint32](dst []byte, value T, count, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(value))[:len(dst)+(width+7)/8]
}

// appendPacked appends values of at most 32 bits each, lowest bit first.
func appendPacked[T uint8 | uint32 | int64](dst []byte, values []T, width int) []byte {
	at, end := len(dst), len(dst)+(len(values)*width+7)/8
	dst = mem.Extend(dst, end-at+8)
	var word uint64
	held := 0
	for _, value := range values {
		word |= uint64(value) << (held & 63)
		if held += width; held >= 32 {
			binary.LittleEndian.PutUint32(dst[at:], uint32(word))
			word, held, at = word>>32, held-32, at+4
		}
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(word))
	return dst[:end]
}
