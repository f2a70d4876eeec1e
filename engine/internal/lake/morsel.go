package lake

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/cache"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
)

const (
	// Long splits are cut into slices, unless there are files enough to keep every worker busy.
	// Each worker that shares a split decodes its dictionaries, and its bytes stay until all are done.
	sliceRows         = 128 << 10
	enoughFiles       = 64
	largestSharedRead = 64 << 20

	smallestIndexedRead = 1 << 20 // Less than this is fetched sooner than its indexes are.
	largestCachedChunk  = 64 << 20
)

// scannedFile is a file that a scan has opened.
type scannedFile struct {
	boundFile
	fileIndex int
	entry     *cache.Entry
	useCache  bool
	columns   []int // The scan's, and then any more that its deletes need.
	deleted   MarkDeleted
}

// morsel is some rows of a split.
type morsel struct {
	*scannedFile
	split    int
	view     format.File   // The file, narrowed to the rows if an index did that.
	rows     []format.Rows // In order. If the split's rows are not counted, one that ends at -1.
	firstRow int64         // The split's, in the file.
	isWhole  bool
	chunks   []chunk // One for each column.
	input    input   // Nil if nothing has to be read.
	progress int64
}

func (m *morsel) isShort() bool {
	return m.rows[0].To >= 0 && m.rows[0].To-m.rows[0].From <= 4*config.MaxBatchRows
}

func (m *morsel) finish() {
	if m.input != nil {
		m.input.finish()
	}
}

// chunk is what the cache has of one of a morsel's columns.
type chunk struct {
	key       cache.Chunk
	cacheable bool
	admit     bool
	cached    *segment.Column
}

// planFile opens a file, prunes its splits and divides what is left into morsels.
func (s *scan) planFile(index int) ([]*morsel, error) {
	t := s.table
	file, pinned := s.onDisk(&s.files[index])
	f := &scannedFile{fileIndex: index, columns: s.Columns, useCache: !s.Settings.NoCache && t.rejectLimit == 0 && t.OnReject == nil}
	var in format.Input = directInput{s.ctx, file}
	whole := s.wholeInput(file)
	if whole != nil {
		in = whole
		whole.use()
		defer whole.finish()
	}
	var err error
	if f.entry, err = t.describe(s.ctx, s.format, file, in, !s.Settings.NoCache); err != nil {
		return nil, err
	}
	if small, ok := whole.(*plannedInput); ok && small.pieces[0].done == nil { // Its footer was cached, so less will do.
		whole, in = nil, directInput{s.ctx, file}
	}
	f.boundFile = boundFile{t, file, f.entry.File, t.bind(f.entry.File.Schema())}
	splits, err := s.pruneSplits(f, in, whole != nil)
	if err == nil && len(splits) > 0 && file.Deletes != nil {
		if err = f.loadDeletes(s.ctx); err == nil {
			err = s.numberRows(splits, in)
		}
	}
	if err == nil && len(splits) > 0 && pinned != nil { // Now, so that no worker waits for it.
		s.Counters.PinnedFiles.Add(1)
		err = pinned.Confirm(s.ctx)
	}
	if err != nil {
		return nil, t.damaged(file, err)
	}
	morsels := make([]*morsel, 0, len(splits))
	for _, split := range splits {
		parts := s.slice(split, len(morsels) == 0 && index == 0)
		s.planReads(parts, whole)
		morsels = append(morsels, parts...)
	}
	s.countFile(f, len(splits), morsels)
	return morsels, nil
}

// wholeInput returns one input for opening a file and for all its morsels, if that is best: for a
// file that can be held open, or that is small enough to fetch in one request.
func (s *scan) wholeInput(file *File) input {
	if _, ok := file.Store.(objstore.Holder); ok {
		return &heldInput{directInput: directInput{s.ctx, file}}
	}
	if file.Size > wholeFileBytes || len(s.Columns) == 0 && !s.table.kind.Text {
		return nil
	}
	in := s.fetcher.plan(file, []format.Range{{Length: file.Size}}, false)
	in.shared = true
	return in
}

func (f *scannedFile) loadDeletes(ctx context.Context) (err error) {
	for _, column := range f.file.Deletes.Columns() {
		if !slices.Contains(f.columns, column) {
			f.columns = append(slices.Clip(f.columns), column)
		}
	}
	f.deleted, err = f.file.Deletes.Load(ctx)
	return err
}

// numberRows counts the rows before each split, where the file only guesses at them: deletes name
// rows by their numbers.
func (s *scan) numberRows(splits []*morsel, in format.Input) error {
	file := splits[0].File
	if file.Splits()[0].Counted {
		return nil
	}
	decoder := s.format.NewDecoder()
	defer decoder.Close()
	split, before := 0, int64(0)
	for _, m := range splits {
		for ; split < m.split; split++ {
			err := decoder.Start(file, in, split, nil)
			for rows := 1; rows > 0 && err == nil; before += int64(rows) {
				rows, err = decoder.Next(config.MaxBatchRows)
			}
			if err != nil {
				return err
			}
		}
		m.firstRow = before
	}
	return nil
}

func (s *scan) countFile(f *scannedFile, splits int, morsels []*morsel) {
	left := f.file.Size
	for _, m := range morsels {
		m.progress = f.file.Size / int64(len(morsels))
		left -= m.progress
	}
	s.Counters.Done.Add(left)
	s.Counters.Files.Add(int64(min(splits, 1)))
	s.Counters.Groups.Add(int64(splits))
	s.Counters.GroupsTotal.Add(int64(len(f.Splits())))
}

// pruneSplits returns a morsel for each split that its bounds and indexes do not rule out.
func (s *scan) pruneSplits(f *scannedFile, in format.Input, isAtHand bool) (kept []*morsel, err error) {
	var firstRow int64
	for i, split := range f.Splits() {
		if (split.Rows > 0 || !split.Counted) && !s.Filter.Excludes(func(column int) source.Bounds { return f.bounds(i, column) }) {
			m := &morsel{scannedFile: f, split: i, view: f.File, rows: []format.Rows{{To: split.Rows}}, firstRow: firstRow, isWhole: true}
			if !split.Counted {
				m.rows[0].To = -1
			}
			kept = append(kept, m)
		}
		firstRow += split.Rows
	}
	if _, isIndexed := f.File.(format.Indexed); !isIndexed || len(s.Filter.Domains) == 0 {
		return kept, nil
	}
	if !isAtHand {
		err = inParallel(s.ctx, len(kept), func(_ context.Context, i int) error { return s.narrow(kept[i], in, smallestIndexedRead) })
	} else {
		for i := 0; i < len(kept) && err == nil; i++ {
			err = s.narrow(kept[i], in, 0)
		}
	}
	return slices.DeleteFunc(kept, func(m *morsel) bool { return len(m.rows) == 0 }), err
}

// narrow consults a split's indexes, if more than some bytes would be read without them.
func (s *scan) narrow(m *morsel, in format.Input, worthwhile int64) (err error) {
	stored := m.storedAmong(m.columns)
	if m.useCache && s.table.lake.cache.Holds(m.entry, m.split, stored) || worthwhile > 0 && rangeBytes(m.Ranges(m.split, stored)) < worthwhile {
		return nil
	}
	var domains []source.Domain
	for _, domain := range s.Filter.Domains {
		if position, _ := m.find(domain.Column); position >= 0 && m.isUnconverted(domain.Column) && !domain.Covers(m.bounds(m.split, domain.Column)) {
			domain.Column = position
			domains = append(domains, domain)
		}
	}
	all := m.rows
	m.view, m.rows, err = m.File.(format.Indexed).Narrow(in, m.split, stored, domains)
	m.isWhole = slices.Equal(m.rows, all)
	return err
}

func rangeBytes(ranges []format.Range) (bytes int64) {
	for _, r := range ranges {
		bytes += r.Length
	}
	return bytes
}

// slice divides a split among workers. Under a row limit the table's first rows are a morsel of
// their own, which is short enough to be cached.
func (s *scan) slice(split *morsel, isFirst bool) []*morsel {
	rows := split.rows[0].To
	hasHead := isFirst && s.Limit > 0 && s.Limit <= config.MaxBatchRows && rows > config.MaxBatchRows
	isLong := rows >= 2*sliceRows && len(s.files) < enoughFiles
	if !s.table.kind.Seeks || !split.isWhole || !hasHead && !isLong {
		return []*morsel{split}
	}
	if split.file.Store.Remote() && rangeBytes(split.Ranges(split.split, split.storedAmong(split.columns))) > largestSharedRead {
		return []*morsel{split}
	}
	var parts []*morsel
	for from := int64(0); from < rows; {
		part, to := *split, rows
		if hasHead && from == 0 {
			to = config.MaxBatchRows
		} else if next := (from/sliceRows + 1) * sliceRows; isLong && rows-next >= sliceRows/2 {
			to = next
		}
		part.rows, part.isWhole = []format.Rows{{From: from, To: to}}, false
		parts, from = append(parts, &part), to
	}
	return parts
}

// planReads finds the columns of a split's morsels in the cache, and plans to fetch the others.
func (s *scan) planReads(parts []*morsel, whole input) {
	var missing []int
	var readers []*morsel
	for _, m := range parts {
		m.chunks = make([]chunk, len(m.columns))
		reads := m.rows[0].To < 0 && len(m.storedAmong(m.columns)) == 0 // Only to count its rows.
		for i, column := range m.columns {
			if position, _ := m.find(column); position >= 0 && !s.findChunk(m, i, position) {
				if reads = true; !slices.Contains(missing, position) {
					missing = append(missing, position)
				}
			}
		}
		if reads {
			readers = append(readers, m)
		}
	}
	if len(readers) == 0 {
		return
	}
	in := whole
	if in == nil {
		planned := s.fetcher.plan(parts[0].file, parts[0].view.Ranges(parts[0].split, missing), s.Limit > 0 && parts[0].fileIndex == 0)
		planned.shared, in = len(readers) > 1, planned
	}
	for _, m := range readers {
		m.input = in
		in.use()
	}
}

// findChunk reports whether the cache holds the morsel's i-th column.
func (s *scan) findChunk(m *morsel, i, position int) bool {
	if !m.useCache || m.view != m.File {
		return false
	}
	c, t := &m.chunks[i], s.table
	_, as := m.kinds(m.columns[i])
	c.key = cache.Chunk{Split: m.split, Column: position, Rows: m.rows[0], Type: as, StoreNull: t.storeNull}
	if c.cached, c.admit = t.lake.cache.Column(m.entry, c.key, t.statement); c.cached != nil {
		s.Counters.CacheHits.Add(1)
		return true
	}
	s.Counters.CacheMisses.Add(1)
	// A statement that may stop in the table's first rows should not decode them all.
	c.cacheable, c.admit = true, c.admit && (s.Limit == 0 || m.fileIndex+m.split > 0 || m.rows[0].From > 0 || m.isShort())
	return false
}
