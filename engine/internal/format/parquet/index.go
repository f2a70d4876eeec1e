package parquet

import (
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
)

const maxIndexBytes = 16 << 20 // A larger index is not used.

var errDamagedIndex = errors.New("its page index is damaged")

// location is where a data page lies, and which rows it holds.
type location struct {
	extent
	firstRow, endRow int64
}

// narrowing is the rows of a row group that a filter may pass, and the wanted leaves' pages.
type narrowing struct {
	rows  []format.Rows
	pages map[int][]location
}

func (n *narrowing) pagesOf(leaf int) []location {
	if n == nil {
		return nil
	}
	return n.pages[leaf]
}

// appendRanges adds the chunk's dictionary, and those of its pages that hold any of the rows.
func (n *narrowing) appendRanges(ranges []format.Range, c chunk, pages []location) []format.Range {
	ranges = append(ranges, format.Range{Offset: c.offset, Length: pages[0].offset - c.offset})
	rows := n.rows
	for _, page := range pages {
		for len(rows) > 0 && rows[0].To <= page.firstRow {
			rows = rows[1:]
		}
		switch last := &ranges[len(ranges)-1]; {
		case len(rows) == 0 || rows[0].From >= page.endRow:
		case last.End() == page.offset:
			last.Length += page.length
		default:
			ranges = append(ranges, format.Range{Offset: page.offset, Length: page.length})
		}
	}
	return ranges
}

func (f *file) Narrow(in format.Input, split int, columns []int, domains []source.Domain) (format.File, []format.Rows, error) {
	all := []format.Rows{{To: f.groups[split].rows}}
	rows := all
	for i := 0; i < len(domains) && len(rows) > 0; i++ {
		candidates, err := f.candidates(in, split, &domains[i], all)
		if err != nil {
			return nil, nil, err
		}
		rows = intersect(rows, candidates)
	}
	if len(rows) == 0 || slices.Equal(rows, all) {
		return f, rows, nil
	}
	var leaves []int
	for _, column := range columns {
		if field := f.schema.fields[column]; field.isFlat() {
			leaves = append(leaves, field.firstLeaf)
		}
	}
	pages, err := f.locate(in, split, leaves)
	view := *f
	view.narrowed = &narrowing{rows, pages}
	return &view, rows, err
}

// candidates returns the rows that a column's bloom filter and page index do not rule out.
func (f *file) candidates(in format.Input, split int, domain *source.Domain, all []format.Rows) ([]format.Rows, error) {
	field := f.schema.fields[domain.Column]
	c, err := f.chunk(split, field.firstLeaf)
	if err != nil || !field.isFlat() {
		return all, err
	}
	if absent, err := f.bloomExcludes(in, c.bloom, &field.valueType, domain.Values); absent || err != nil {
		return nil, err
	}
	const onePage = 24 // An offset index no longer than this lists a single page.
	if !f.hasIndex(c.columnIndex) || !f.hasIndex(c.offsetIndex) || c.offsetIndex.length <= onePage {
		return all, nil
	}
	indexes, err := readTogether(in, c.columnIndex, c.offsetIndex)
	if err != nil {
		return nil, err
	}
	pages, statistics := parseOffsetIndex(indexes[1], c, all[0].To), parseColumnIndex(indexes[0])
	if len(pages) == 0 || len(pages) != len(statistics) {
		return all, nil
	}
	var rows []format.Rows
	for i, page := range pages {
		r := statistics[i]
		if r.nullPage { // Some writers mark so a page whose statistics they lack, and count no NULLs.
			r.min, r.max = nil, nil
		}
		switch {
		case domain.Excludes(f.bounds(field, r.recorded, page.endRow-page.firstRow)):
		case len(rows) > 0 && rows[len(rows)-1].To == page.firstRow:
			rows[len(rows)-1].To = page.endRow
		default:
			rows = append(rows, format.Rows{From: page.firstRow, To: page.endRow})
		}
	}
	return rows, nil
}

func (f *file) hasIndex(e extent) bool {
	return e.length > 0 && e.length <= maxIndexBytes && e.within(f.size)
}

// locate reads the offset indexes of those leaves that have a sound one.
func (f *file) locate(in format.Input, split int, leaves []int) (map[int][]location, error) {
	var chunks []chunk
	var extents []extent
	leaves = slices.DeleteFunc(leaves, func(leaf int) bool {
		c, err := f.chunk(split, leaf)
		if err != nil || !f.hasIndex(c.offsetIndex) {
			return true
		}
		chunks, extents = append(chunks, c), append(extents, c.offsetIndex)
		return false
	})
	indexes, err := readTogether(in, extents...)
	pages := make(map[int][]location, len(leaves))
	for i, index := range indexes {
		pages[leaves[i]] = parseOffsetIndex(index, chunks[i], f.groups[split].rows)
	}
	return pages, err
}

// readTogether reads the extents, in one request if they are near each other.
func readTogether(in format.Input, extents ...extent) ([][]byte, error) {
	const near = 256 << 10
	start, end := in.Size(), int64(0)
	for _, e := range extents {
		start, end = min(start, e.offset), max(end, e.offset+e.length)
	}
	if end-start <= near && end > start {
		data := make([]byte, end-start)
		if err := readAt(in, data, start); err != nil {
			return nil, err
		}
		in = format.InMemory(in.Name(), data)
	} else {
		start = 0
	}
	parts := make([][]byte, len(extents))
	for i, e := range extents {
		parts[i] = make([]byte, e.length)
		if err := readAt(in, parts[i], e.offset-start); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// parseOffsetIndex returns nil unless the pages lie in order within the chunk.
func parseOffsetIndex(data []byte, c chunk, rows int64) (pages []location) {
	t := structAt(data)
	for id := range t.fields() {
		if id != 1 {
			continue
		}
		for range t.elements() {
			pages = append(pages, parseLocation(&t))
		}
	}
	if t.bad || len(pages) == 0 || pages[0].firstRow != 0 || pages[0].offset < c.offset {
		return nil
	}
	nextRow, nextOffset := rows, c.offset+c.length
	for i, page := range slices.Backward(pages) {
		if page.firstRow >= nextRow || !page.within(nextOffset) {
			return nil
		}
		pages[i].endRow, nextRow, nextOffset = nextRow, page.firstRow, page.offset
	}
	return pages
}

func parseLocation(t *thrift) (page location) {
	for id := range t.fields() {
		switch id {
		case 1:
			page.offset = t.int64()
		case 2:
			page.length = t.int64()
		case 3:
			page.firstRow = t.int64()
		}
	}
	return page
}

type pageStatistics struct {
	recorded
	nullPage bool
}

func parseColumnIndex(data []byte) (pages []pageStatistics) {
	t := structAt(data)
	for id := range t.fields() {
		if id != 1 && id != 2 && id != 3 && id != 5 && id != 8 {
			continue
		}
		for i := range t.elements() {
			if i == len(pages) {
				pages = append(pages, pageStatistics{recorded: recorded{nulls: -1, nans: -1}})
			}
			switch page := &pages[i]; id {
			case 1:
				page.nullPage = t.int() == wireTrue
			case 2:
				page.min = t.bytes()
			case 3:
				page.max = t.bytes()
			case 5:
				page.nulls = t.int64()
			case 8:
				page.nans = t.int64()
			}
		}
	}
	if t.bad {
		return nil
	}
	return pages
}

func intersect(a, b []format.Rows) (both []format.Rows) {
	for len(a) > 0 && len(b) > 0 {
		if from, to := max(a[0].From, b[0].From), min(a[0].To, b[0].To); from < to {
			both = append(both, format.Rows{From: from, To: to})
		}
		if a[0].To < b[0].To {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}
