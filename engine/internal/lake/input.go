package lake

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// input is a file as some morsels read it. Its resources last until each user has finished.
type input interface {
	format.Input
	use()
	prefetch()
	finish()
}

// directInput reads what it is asked for and no more.
type directInput struct {
	ctx  context.Context
	file *File
}

func (in directInput) Size() int64  { return in.file.Size }
func (in directInput) Name() string { return in.file.URI() }

func (in directInput) ReadAt(p []byte, offset int64) (int, error) {
	return readClipped(p, offset, in.Size(), func(p []byte) error {
		return in.file.Store.ReadAt(in.ctx, in.file.Object, p, offset)
	})
}

// readClipped gives a read that passes the end of a file the result that io.ReaderAt requires.
func readClipped(p []byte, offset, size int64, read func([]byte) error) (int, error) {
	n := int(max(0, min(int64(len(p)), size-offset)))
	if n > 0 {
		if err := read(p[:n]); err != nil {
			return 0, err
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// heldInput opens a local file at its first read, and keeps it open.
type heldInput struct {
	directInput
	users atomic.Int32
	once  sync.Once
	held  objstore.Held
	err   error
}

func (in *heldInput) ReadAt(p []byte, offset int64) (int, error) {
	in.once.Do(func() { in.held, in.err = in.file.Store.(objstore.Holder).Hold(in.ctx, in.file.Object) })
	if in.err != nil {
		return 0, in.err
	}
	return readClipped(p, offset, in.Size(), func(p []byte) error { return in.held.ReadAt(p, offset) })
}

func (in *heldInput) use()      { in.users.Add(1) }
func (in *heldInput) prefetch() {}

func (in *heldInput) finish() {
	if in.users.Add(-1) == 0 && in.held != nil {
		_ = in.held.Close() // It was only read.
	}
}
