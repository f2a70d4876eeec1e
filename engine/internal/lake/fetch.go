package lake

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sort"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	requestsInFlight = 96
	wholeFileBytes   = 512 << 10 // Fetching this much costs about as much as a second request.
	mergedGapBytes   = 256 << 10
	pieceBytes       = 2 << 20
	piecesAhead      = 3 // In one long range.
	// Under a row limit, a range's first piece should hold its dictionary and first page.
	limitedPieceBytes = 512 << 10
)

// fetcher runs one scan's requests, and reuses their buffers.
type fetcher struct {
	ctx     context.Context
	running sync.WaitGroup
	slots   chan struct{} // One for each request in flight.

	mu   sync.Mutex // Guards the state of every piece too.
	held int64      // The bytes of pieces that are started and not released.
	free [32][][]byte
}

// piece is what one request fetches.
type piece struct {
	format.Range
	continues bool          // It is the next part of the range that the piece before it is part of.
	done      chan struct{} // Nil until it is started; closed once data or err is set.
	data      []byte
	err       error
	released  bool
}

// plannedInput serves reads from pieces that were fetched ahead.
type plannedInput struct {
	directInput
	fetcher *fetcher
	pieces  []piece // In order.
	users   int     // The morsels that are yet to finish with it.
	limited bool    // Only its first rows are likely to be read.
	shared  bool    // It has had several, so no piece may go until all are done.
}

// plan merges ranges that are near each other, and cuts long ones into pieces.
func (f *fetcher) plan(file *File, ranges []format.Range, limited bool) *plannedInput {
	size, gap := int64(pieceBytes), int64(mergedGapBytes)
	if limited {
		size = limitedPieceBytes
	}
	in := &plannedInput{directInput: directInput{f.ctx, file}, fetcher: f, limited: limited}
	slices.SortFunc(ranges, func(a, b format.Range) int { return cmp.Compare(a.Offset, b.Offset) })
	var covered int64
	for _, r := range ranges {
		from, to := max(r.Offset, covered), min(r.End(), file.Size)
		if from >= to {
			continue
		}
		if n := len(in.pieces); n > 0 && !in.pieces[n-1].continues && from-covered <= gap && to-in.pieces[n-1].Offset <= size {
			in.pieces[n-1].Length = to - in.pieces[n-1].Offset
		} else {
			for at := from; at < to; at += size {
				in.pieces = append(in.pieces, piece{Range: format.Range{Offset: at, Length: min(size, to-at)}, continues: at > from})
			}
		}
		covered = to
	}
	return in
}

func (f *fetcher) heldBytes() int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.held
}

// start begins a piece's request, unless that has been done. The caller holds f.mu.
func (f *fetcher) start(file *File, p *piece) {
	if p.done != nil || p.released {
		return
	}
	p.done = make(chan struct{})
	f.held += p.Length
	f.running.Go(func() {
		data, err := f.request(file, p.Range)
		f.mu.Lock()
		defer f.mu.Unlock()
		if p.data, p.err = data, err; p.released {
			f.recycle(p)
		}
		close(p.done)
	})
}

func (f *fetcher) request(file *File, r format.Range) (data []byte, err error) {
	defer sqlerr.Recover(&err)
	f.slots <- struct{}{}
	defer func() { <-f.slots }()
	data = f.buffer(r.Length)
	return data, file.Store.ReadAt(f.ctx, file.Object, data, r.Offset)
}

func sizeClass(length int64) int { return bits.Len64(uint64(length - 1)) }

func (f *fetcher) buffer(length int64) []byte {
	f.mu.Lock()
	free := &f.free[sizeClass(length)]
	if n := len(*free); n > 0 {
		defer f.mu.Unlock()
		data := (*free)[n-1]
		*free = (*free)[:n-1]
		return data[:length]
	}
	f.mu.Unlock()
	return make([]byte, length, 1<<sizeClass(length))
}

// release ends the use of a piece. The caller holds f.mu.
func (f *fetcher) release(p *piece) {
	if !p.released && p.done != nil {
		f.held -= p.Length
		f.recycle(p)
	}
	p.released = true
}

func (f *fetcher) recycle(p *piece) {
	if p.data != nil {
		free := &f.free[sizeClass(p.Length)]
		*free, p.data = append(*free, p.data), nil
	}
}

// ahead is how many pieces of a range are fetched beyond the one being read.
func (in *plannedInput) ahead() int {
	if in.limited {
		return 0
	}
	return piecesAhead
}

// prefetch starts on the beginning of each range.
func (in *plannedInput) prefetch() {
	f := in.fetcher
	f.mu.Lock()
	defer f.mu.Unlock()
	place := 0
	for i := range in.pieces {
		if place++; !in.pieces[i].continues {
			place = 0
		}
		if place <= in.ahead() {
			f.start(in.file, &in.pieces[i])
		}
	}
}

// use is called before any morsel is handed out.
func (in *plannedInput) use() { in.users++ }

func (in *plannedInput) finish() {
	f := in.fetcher
	f.mu.Lock()
	defer f.mu.Unlock()
	if in.users--; in.users <= 0 {
		for i := range in.pieces {
			f.release(&in.pieces[i])
		}
	}
}

func (in *plannedInput) ReadAt(p []byte, offset int64) (int, error) {
	return readClipped(p, offset, in.Size(), func(p []byte) error {
		for len(p) > 0 {
			source := in.reach(offset, offset+int64(len(p)))
			if source == nil {
				_, err := in.directInput.ReadAt(p, offset)
				return err
			}
			if <-source.done; source.err != nil {
				return source.err
			}
			n := copy(p, source.data[offset-source.Offset:])
			p, offset = p[n:], offset+int64(n)
		}
		return nil
	})
}

// reach returns the piece that holds offset, or nil. Within its range, it lets go of the pieces
// before it, and starts those up to end and a few more.
func (in *plannedInput) reach(offset, end int64) *piece {
	f, pieces := in.fetcher, in.pieces
	f.mu.Lock()
	defer f.mu.Unlock()
	at := sort.Search(len(pieces), func(i int) bool { return pieces[i].End() > offset })
	if at == len(pieces) || pieces[at].Offset > offset || pieces[at].released {
		return nil
	}
	for i := at; !in.shared && pieces[i].continues && !pieces[i-1].released; i-- {
		f.release(&pieces[i-1])
	}
	ahead := in.ahead()
	if pieces[at].continues { // The limit was no guide: the reader has got this far.
		ahead = piecesAhead
	}
	f.start(in.file, &pieces[at])
	for i := at + 1; i < len(pieces) && pieces[i].continues && (i <= at+ahead || pieces[i].Offset < end); i++ {
		f.start(in.file, &pieces[i])
	}
	return &pieces[at]
}
