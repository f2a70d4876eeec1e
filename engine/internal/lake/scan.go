package lake

import (
	"context"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	filesAhead     = 2 * requestsInFlight
	readAheadBytes = 48 << 20
)

// scan hands out morsels in order, while files are opened out of order. Workers open local files
// themselves, since that takes only CPU. Remote files are opened, and their morsels fetched, by
// goroutines that run ahead of the workers.
type scan struct {
	source.Request
	table    *Table
	pins     *pin.Table // Nil if there is no cache on disk to use.
	ctx      context.Context
	cancel   context.CancelFunc
	format   format.Format
	fetcher  fetcher
	meter    objstore.Meter
	rejected rejections

	mu      sync.Mutex
	changed sync.Cond
	files   []File // They change only while none is being opened.
	isHead  bool
	opened  map[int]openedFile // Those that wait for an earlier file.
	started int                // Files that are open, or being opened.
	queued  int                // Files whose morsels have joined the queue.
	reached int                // The file of the last morsel to be claimed.
	queue   []*morsel
	fetched int // How many at the head of the queue are being fetched.
	claimed int
	readers []*reader
}

type openedFile struct {
	morsels []*morsel
	err     error
}

// Scan lists the table's files, unless the statement has already, and starts to read them.
func (t *Table) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	s := &scan{Request: request, table: t, pins: t.pinsFor(request), rejected: rejections{table: t}, opened: map[int]openedFile{}}
	t.lake.countScan(t.def)
	if request.Settings.NoPruning {
		s.Filter = source.Filter{}
	}
	s.Filter.FirstRows = s.Limit > 0 && !s.Settings.NoFastPaths
	ctx = objstore.WithMeter(ctx, &s.meter)
	listing, err := t.Files(ctx, s.Filter)
	if err == nil {
		s.format, err = t.newFormat(s.rejected.add, request.Settings.NoFastPaths)
	}
	if err != nil {
		return nil, err
	}
	s.changed.L = &s.mu
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.fetcher = fetcher{ctx: s.ctx, slots: make(chan struct{}, requestsInFlight)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.take(listing)
	return s, nil
}

// take starts on a listing, or goes on to a longer one. The caller holds s.mu.
func (s *scan) take(listing Listing) {
	partitions := countPartitions(listing.Files)
	s.Counters.Partitions.Add(int64(partitions - countPartitions(s.files)))
	s.Counters.Total.Add(totalSize(listing.Files[len(s.files):]))
	if s.files, s.isHead = listing.Files, listing.IsHead; !s.isHead {
		s.Counters.FilesTotal.Add(int64(len(s.files) + listing.OtherFiles))
		s.Counters.PartitionsTotal.Add(int64(listing.allPartitions(partitions)))
	}
	s.readAhead()
}

// listRest is called, with s.mu held, once the first few files are used up.
func (s *scan) listRest() error {
	filter := s.Filter
	filter.FirstRows = false
	listing, err := s.table.Files(s.ctx, filter)
	if err == nil {
		s.take(listing)
	}
	return err
}

func (s *scan) NewReader() source.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &reader{scan: s}
	s.readers = append(s.readers, r)
	return r
}

func (s *scan) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.fetcher.running.Wait()
	for _, r := range s.readers {
		r.close()
	}
	for _, waiting := range s.opened {
		s.queue = append(s.queue, waiting.morsels...)
	}
	for _, m := range s.queue {
		m.finish()
	}
	s.readers, s.opened, s.queue = nil, nil, nil
	s.countTraffic()
}

func (s *scan) countTraffic() {
	s.Counters.Bytes.Add(s.meter.Bytes.Swap(0))
	s.Counters.Requests.Add(s.meter.Requests.Swap(0))
}

// claim returns the next morsel and its number, or nil after the last.
func (s *scan) claim() (*morsel, int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) == 0 {
		switch next := s.opened[s.queued]; {
		case s.isHead && s.queued == len(s.files):
			if err := s.listRest(); err != nil {
				return nil, 0, err
			}
		case next.err != nil || s.queued == len(s.files):
			return nil, 0, next.err
		case s.ctx.Err() != nil:
			return nil, 0, s.ctx.Err()
		case s.mayOpenHere():
			index := s.started
			s.started++
			s.mu.Unlock()
			s.openFile(index)
			s.mu.Lock()
		default:
			s.changed.Wait()
		}
	}
	m := s.queue[0]
	if s.fetched == 0 && m.input != nil {
		m.input.prefetch()
	}
	s.queue[0] = nil
	s.queue, s.fetched, s.reached = s.queue[1:], max(s.fetched-1, 0), m.fileIndex
	s.claimed++
	s.readAhead()
	return m, s.claimed - 1, nil
}

// mayOpenHere reports whether an idle worker should open the next file.
func (s *scan) mayOpenHere() bool {
	return s.started == s.queued || s.started < min(len(s.files), s.queued+s.window()) && !s.files[s.started].Store.Remote()
}

// window is how many files may be open beyond those that are used up. Under a row limit it
// starts at one, and grows as the limit proves no guide.
func (s *scan) window() int {
	switch {
	case s.Limit == 0:
		return filesAhead
	case len(s.queue) == 0 && s.queued > s.reached+1: // The last files were pruned away.
		return min(1+8*s.queued, filesAhead)
	}
	return min(1+8*s.reached, filesAhead)
}

// readAhead starts whatever fetching and opening there is room for. The caller holds s.mu.
func (s *scan) readAhead() {
	if s.ctx.Err() != nil {
		return
	}
	room := min(readAheadBytes, s.table.lake.budget.Limit()/8)
	for ; s.fetched < len(s.queue) && s.fetched < s.window()-1; s.fetched++ {
		if in := s.queue[s.fetched].input; in != nil {
			if s.fetcher.heldBytes() >= room {
				return
			}
			in.prefetch()
		}
	}
	passed := s.queued
	if len(s.queue) > 0 {
		passed = s.queue[0].fileIndex
	} else if s.Limit > 0 && s.claimed > 0 && s.reached == s.queued-1 {
		passed = s.reached
	}
	for ; s.started < min(len(s.files), passed+s.window()) && s.files[s.started].Store.Remote(); s.started++ {
		if s.fetcher.heldBytes()+int64(s.started-s.queued)*min(s.files[s.started].Size, wholeFileBytes)/2 >= room {
			return
		}
		index := s.started
		s.fetcher.running.Go(func() { s.openFile(index) })
	}
}

// openFile plans a file's morsels, and queues them and any that were waiting for them.
func (s *scan) openFile(index int) {
	var result openedFile
	func() {
		defer sqlerr.Recover(&result.err)
		result.morsels, result.err = s.planFile(index)
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened[index] = result
	for next, ok := s.opened[s.queued]; ok && next.err == nil; next, ok = s.opened[s.queued] {
		delete(s.opened, s.queued)
		s.queue = append(s.queue, next.morsels...)
		s.queued++
	}
	if result.err == nil {
		s.readAhead()
	}
	s.changed.Broadcast()
}
