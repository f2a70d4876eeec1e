package pin

import (
	"context"
	"encoding/binary"
	"os"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// Store is one statement's view of one pinned object. What the copy lacks comes from the store.
type Store struct {
	objstore.Store
	copy *Copy

	confirmation sync.Once
	refusal      error
}

// Over returns a store that reads the copy's object from it.
func (c *Copy) Over(store objstore.Store) *Store { return &Store{Store: store, copy: c} }

// Confirm reads one byte of the object from the store, once. That fails if the reader may no
// longer read it, or if it has been replaced or deleted since it was listed.
func (s *Store) Confirm(ctx context.Context) error {
	s.confirmation.Do(func() { s.refusal = s.ReadAt(ctx, s.copy.Object, make([]byte, 1), 0) })
	return s.refusal
}

// Hold implements objstore.Holder.
func (s *Store) Hold(ctx context.Context, _ objstore.Object) (objstore.Held, error) {
	if err := s.Confirm(ctx); err != nil {
		return nil, err
	}
	file, _ := os.Open(s.copy.path) // If it has been unpinned meanwhile, every block is missing.
	return &held{ctx: ctx, store: s, file: file}, nil
}

type held struct {
	ctx    context.Context
	store  *Store
	file   *os.File
	blocks sync.Pool
}

type blockBuffer [blockBytes + checksumBytes]byte

func (h *held) ReadAt(buf []byte, offset int64) error {
	scratch, ok := h.blocks.Get().(*blockBuffer)
	if !ok {
		scratch = new(blockBuffer)
	}
	defer h.blocks.Put(scratch)
	for len(buf) > 0 {
		data := h.store.copy.readBlock(h.file, offset/blockBytes, scratch)
		if int64(len(data)) <= offset%blockBytes {
			return h.store.ReadAt(h.ctx, h.store.copy.Object, buf, offset)
		}
		n := copy(buf, data[offset%blockBytes:])
		buf, offset = buf[n:], offset+int64(n)
	}
	return nil
}

func (h *held) Close() error { return h.file.Close() }

// readBlock returns nil if the block is missing or damaged.
func (c *Copy) readBlock(file *os.File, block int64, scratch *blockBuffer) []byte {
	offset, ok := c.place(block)
	length := min(blockBytes, c.Size-block*blockBytes)
	if !ok || length <= 0 {
		return nil
	}
	_, err := file.ReadAt(scratch[:length+checksumBytes], offset)
	if err != nil || c.checksum(block, scratch[:length]) != binary.LittleEndian.Uint64(scratch[length:]) {
		return nil
	}
	return scratch[:length]
}

// IsSound reads the whole copy, and reports whether every block has its checksum.
func (c *Copy) IsSound() bool {
	file, err := os.Open(c.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	scratch := new(blockBuffer)
	for _, run := range c.Runs {
		for block := run[0]; block < run[1]; block++ {
			if c.readBlock(file, block, scratch) == nil {
				return false
			}
		}
	}
	return true
}
