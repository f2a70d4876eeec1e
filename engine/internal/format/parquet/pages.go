package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

const (
	windowBytes    = 128 << 10 // Enough to spread a read's cost, and few enough to stay in cache.
	headerBytes    = 512       // Enough for a header, unless it has long statistics.
	maxHeaderBytes = 16 << 20
	maxPageBytes   = 1 << 30
	// Old writers left the dictionary page's header out of a chunk's length.
	chunkOverrun = 100
)

var errDamagedPage = errors.New("a page header is damaged")

// grow gives *buffer length n, with unspecified contents, and charges memory if that is more
// than pages usually take. A scan can thus go on while operators fill the budget.
func grow(memory *mem.Account, buffer *[]byte, n int) error {
	const usual = 2 << 20
	if n > cap(*buffer) {
		room := n + n/8 + 64 // Pages differ a little in size.
		if err := memory.Resize(memory.Held() + int64(max(room, usual)-max(cap(*buffer), usual))); err != nil {
			return err
		}
		*buffer = make([]byte, room)
	}
	*buffer = (*buffer)[:n]
	return nil
}

// shared is what the columns of one decoder have in common.
type shared struct {
	in           format.Input
	memory       mem.Account
	decompressor codec.Decompressor
}

// pages reads a column chunk's pages in order, through a window that moves only forwards.
type pages struct {
	*shared
	codec      codec.Kind
	offset     int64 // Of the next byte to read.
	end        int64
	readUpTo   int64  // Bytes from here on are read only when needed.
	window     []byte // Bytes from offset on.
	buffer     []byte // Holds the window.
	passedLast bool   // The last page was not read, so the next may well not be.

	expansion codec.Expansion // Of the last body,
	isPartial bool            // which may have more than was returned.
}

func (p *pages) open(c chunk, fileSize int64) error {
	switch {
	case c.elsewhere:
		return errors.New("its pages are in another file")
	case !c.within(fileSize):
		return errDamagedFooter
	}
	p.offset, p.window, p.passedLast = c.offset, nil, false
	p.readUpTo, p.end = c.offset+c.length, min(c.offset+c.length+chunkOverrun, fileSize)
	const lzo = 3
	codecs := [...]codec.Kind{codec.None, codec.Snappy, codec.Gzip, 4: codec.Brotli, codec.LZ4Hadoop, codec.Zstd, codec.LZ4}
	switch {
	case c.codec == lzo:
		return errors.New("LZO compression is not supported")
	case c.codec < 0 || c.codec >= len(codecs):
		return fmt.Errorf("compression method %d is not supported", c.codec)
	}
	p.codec = codecs[c.codec]
	return nil
}

// fill makes the window at least need bytes long, and up to want bytes if it has to read.
func (p *pages) fill(need, want int) error {
	if need <= len(p.window) {
		return nil
	}
	if int64(need) > p.end-p.offset {
		return errors.New("its pages end too soon")
	}
	kept := p.window
	if err := grow(&p.memory, &p.buffer, max(need, int(min(int64(want), p.readUpTo-p.offset)))); err != nil {
		return err
	}
	copy(p.buffer, kept)
	p.window = p.buffer
	return readAt(p.in, p.buffer[len(kept):], p.offset+int64(len(kept)))
}

// pass moves on by n bytes without reading them.
func (p *pages) pass(n int64) {
	p.offset, p.window = p.offset+n, p.window[min(n, int64(len(p.window))):]
}

func (p *pages) header() (pageHeader, error) {
	want := windowBytes
	if p.passedLast {
		want = headerBytes
	}
	for need := 1; need <= maxHeaderBytes; {
		if err := p.fill(need, max(want, 2*need)); err != nil {
			return pageHeader{}, err
		}
		if h, ok := parsePageHeader(p.window); ok {
			p.pass(int64(h.size))
			return h, nil
		}
		if need = len(p.window) + 1; int64(need) > p.end-p.offset {
			break
		}
		if p.offset+int64(need) > p.readUpTo {
			p.readUpTo = p.end
		}
	}
	return pageHeader{}, errDamagedPage
}

// skip passes the body of the page whose header was just read.
func (p *pages) skip(h *pageHeader) {
	p.passedLast = h.compressed > windowBytes/8
	p.pass(int64(h.compressed))
}

// body returns the page whose header was just read: the levels that version 2 keeps apart, and
// the rest, decompressed at least as far as wanted. They lie in *buffer or in the window.
func (p *pages) body(h *pageHeader, buffer *[]byte, wanted int) (levels, data []byte, err error) {
	if h.uncompressed > maxPageBytes {
		return nil, nil, fmt.Errorf("a page is over the limit of %d MB", maxPageBytes>>20)
	}
	if err := p.fill(h.compressed, max(windowBytes, h.compressed+headerBytes)); err != nil {
		return nil, nil, err
	}
	data, p.passedLast, p.isPartial = p.window[:h.compressed], false, false
	p.pass(int64(h.compressed))
	if h.hasChecksum && crc32.ChecksumIEEE(data) != h.checksum {
		return nil, nil, errors.New("a page fails its checksum")
	}
	split := h.repetitionBytes + h.definitionBytes
	levels, data = data[:split], data[split:]
	if h.stored || len(data) == 0 {
		return levels, data, nil
	}
	if content, ok := codec.Stored(p.codec, data); ok {
		return levels, content, nil
	}
	if err := grow(&p.memory, buffer, h.uncompressed-split); err != nil {
		return nil, nil, err
	}
	p.expansion.Start(&p.decompressor, p.codec, *buffer, data)
	data, err = expand(&p.expansion, wanted)
	p.isPartial = len(data) < len(*buffer)
	return levels, data, err
}

func expand(page *codec.Expansion, wanted int) ([]byte, error) {
	data, err := page.Through(wanted)
	if err != nil {
		return nil, fmt.Errorf("a page cannot be decompressed: %w", err)
	}
	return data, nil
}
