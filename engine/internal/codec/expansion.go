package codec

import (
	"fmt"
	"math"

	"github.com/lakebook/lakebook/engine/internal/codec/zstd"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// Expansion is a block that is expanded only as far as it is read, where its kind and the processor
// allow that. What is read soon after it is written is also still in the processor's cache.
type Expansion struct {
	tools         *Decompressor
	kind          Kind
	dst, src      []byte
	written, read int
	isWhole       bool
	zstd          *zstd.Decoder
}

// Start begins a block, and uses all three of its arguments until the next.
func (e *Expansion) Start(tools *Decompressor, kind Kind, dst, src []byte) {
	*e = Expansion{tools: tools, kind: kind, dst: dst, src: src, zstd: e.zstd}
	if kind != Zstd || !simd.HasSequences() {
		return
	}
	if e.zstd == nil {
		e.zstd = new(zstd.Decoder)
	}
	if e.zstd.Reset(dst, src); tools.scratch == nil {
		tools.scratch = new(zstd.Scratch)
	}
}

// Through returns the start of dst with at least so many bytes of the block, or else with all of it.
func (e *Expansion) Through(wanted int) (_ []byte, err error) {
	if wanted >= len(e.dst) {
		wanted = math.MaxInt // So that whatever follows is checked.
	}
	switch {
	case e.isWhole:
	case e.kind == Zstd && simd.HasSequences():
		e.written, err = e.zstd.Expand(wanted, e.tools.scratch)
	case e.kind == Snappy && simd.HasSnappy():
		err = e.expandSnappy(wanted)
	default:
		e.written, err = e.tools.expand(e.kind, e.dst, e.src)
		e.isWhole = true
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.kind, err)
	}
	return e.dst[:e.written], nil
}
