package parquet

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// flatColumn reads a column that has one value or NULL in each row.
type flatColumn struct {
	chunkReader
	rows, row int64      // In the chunk, and the next to be read.
	locations []location // From the page index, if that was read.

	present             [config.MaxBatchRows / 64]uint64
	dense, spread       []uint32
	part                vector.Selection
	out, joined, merged vector.Vector
	dictionaryWithNull  vector.Vector // Only for its buffers.
}

func (c *flatColumn) start(f *file, split int, column *field) error {
	metadata, err := f.chunk(split, column.firstLeaf)
	if err != nil {
		return err
	}
	c.rows, c.row, c.locations = f.groups[split].rows, 0, f.narrowed.pagesOf(column.firstLeaf)
	return c.open(column, metadata, f.size)
}

// read returns the selected of the n rows from the given one on.
func (c *flatColumn) read(from int64, n int, selection vector.Selection) (*vector.Vector, error) {
	c.joined.Reset(vector.Ints)
	for done := 0; ; {
		// Start at a selected row, so that no page is loaded in vain.
		if selection != nil && from+int64(selection[0]) >= c.row+int64(c.left) {
			done = int(selection[0])
		}
		if err := c.seek(from + int64(done)); err != nil {
			return nil, err
		}
		count := min(n-done, c.left)
		part, isLast := selection, done+count == n
		if selection != nil && (done > 0 || !isLast) {
			part, selection = c.cut(selection, done, count)
			isLast = len(selection) == 0
		}
		v, err := c.readPage(count, part)
		if err != nil || isLast && c.joined.Len() == 0 {
			return v, err
		}
		if c.join(v); isLast {
			return &c.joined, nil
		}
		done += count
	}
}

// cut splits a selection into the part in [from, from+n), counted from there, and the rest.
func (c *flatColumn) cut(selection vector.Selection, from, n int) (part, rest vector.Selection) {
	end, _ := slices.BinarySearch(selection, uint16(from+n))
	c.part = mem.Resize(c.part, end)
	for i, row := range selection[:end] {
		c.part[i] = row - uint16(from)
	}
	return c.part, selection[end:]
}

// join adds the rows from one page to those from the pages before.
func (c *flatColumn) join(v *vector.Vector) {
	switch {
	case v.Form == vector.Coded && (c.joined.Form == vector.Coded || c.joined.Len() == 0):
		c.joined.Form, c.joined.Dict, c.joined.Codes = vector.Coded, v.Dict, append(c.joined.Codes, v.Codes...)
		return
	case c.joined.Form == vector.Coded: // The writer's dictionary filled up here.
		c.merged.Reset(vector.Ints)
		c.merged.Append(&c.joined)
		c.joined, c.merged = c.merged, c.joined
	}
	c.joined.Append(v)
}

// seek makes row the next to be read from the current page.
func (c *flatColumn) seek(row int64) error {
	for row >= c.row+int64(c.left) {
		c.row, c.left = c.row+int64(c.left), 0
		if err := c.jump(row); err != nil {
			return err
		}
		h, err := c.nextHeader()
		if err != nil {
			return err
		}
		if row >= c.row+int64(h.values) {
			c.skip(&h)
			c.row += int64(h.values)
		} else if err := c.load(&h); err != nil {
			return err
		}
	}
	return c.skipRows(int(row - c.row))
}

// jump goes straight to the page that holds row, if the page index says where that is.
func (c *flatColumn) jump(row int64) error {
	if c.locations == nil {
		return nil
	}
	for first := c.locations[0].offset; c.offset < first; {
		c.readUpTo = first
		h, err := c.header()
		if err == nil {
			err = c.otherPage(&h)
		}
		if err != nil {
			return err
		}
	}
	page := c.locations[sort.Search(len(c.locations), func(i int) bool { return c.locations[i].firstRow > row })-1]
	if page.offset < c.offset {
		return errDamagedIndex
	}
	c.pass(page.offset - c.offset)
	c.row, c.readUpTo = page.firstRow, page.offset+page.length
	return nil
}

func (c *flatColumn) skipRows(n int) error {
	if n == 0 {
		return nil
	}
	c.row, c.left = c.row+int64(n), c.left-n
	values := 0
	for ; n > 0; n -= config.MaxBatchRows {
		present, err := c.readLevels(min(n, config.MaxBatchRows))
		if err != nil {
			return err
		}
		values += present
	}
	if c.coded {
		return c.codes.skip(values)
	}
	return c.values.skip(values)
}

// readLevels returns how many of the next n rows are not NULL. If some are, c.present says which.
func (c *flatColumn) readLevels(n int) (present int, err error) {
	if c.leaf.definitionLevel == 0 || c.definitions.skipOnes(n) {
		return n, nil
	}
	clear(c.present[:])
	if err := c.definitions.readBits(c.present[:], 0, n); err != nil {
		return 0, err
	}
	for _, word := range c.present[:(n+63)/64] {
		present += bits.OnesCount64(word)
	}
	return present, nil
}

// readPage returns the selected of the current page's next n rows.
func (c *flatColumn) readPage(n int, selection vector.Selection) (*vector.Vector, error) {
	c.row, c.left = c.row+int64(n), c.left-n
	present, err := c.readLevels(n)
	if err != nil {
		return nil, err
	}
	if c.coded {
		return c.readCoded(n, present, selection)
	}
	values, err := c.values.read(present)
	switch {
	case err != nil:
		return nil, err
	case present < n:
		c.placeAmongNulls(values, n, selection)
	case selection != nil:
		vector.Gather(&c.out, values, selection)
	default:
		return values, nil
	}
	return &c.out, nil
}

func (c *flatColumn) readCoded(n, present int, selection vector.Selection) (*vector.Vector, error) {
	c.dense = mem.Resize(c.dense, present)
	if err := c.readCodes(c.dense); err != nil {
		return nil, err
	}
	codes := c.dense
	if present < n || selection != nil {
		codes = c.place(n, c.entries, selection)
	}
	if present < n && c.dictionary.Len() == int(c.entries) {
		c.addNullEntry()
	}
	// Work done once for each entry is lost on a dictionary that is nearly as long as its rows.
	const alwaysCoded, rowsPerEntry = 256, 4
	if c.entries > alwaysCoded && int64(c.entries)*rowsPerEntry > c.rows {
		vector.Gather(&c.out, c.dictionary, codes)
		return &c.out, nil
	}
	c.values.view.ViewCodes(codes, c.dictionary)
	return &c.values.view, nil
}

// place deals c.dense, which has a number for each row that is present, to the selected of n rows.
func (c *flatColumn) place(n int, absent uint32, selection vector.Selection) []uint32 {
	numbers := c.dense
	if len(numbers) < n {
		c.spread = mem.Resize(c.spread, n)
		simd.Spread(c.spread, numbers, c.present[:], absent)
		numbers = c.spread
	}
	if selection == nil {
		return numbers
	}
	vector.Pick(numbers, numbers, selection) // In place, as no row moves up.
	return numbers[:len(selection)]
}

func (c *flatColumn) addNullEntry() {
	c.dictionaryWithNull.Reset(c.dictionary.Form)
	c.dictionaryWithNull.Append(c.dictionary)
	c.dictionaryWithNull.AppendNull()
	c.dictionary = new(vector.Vector)
	*c.dictionary = c.dictionaryWithNull
}

// placeAmongNulls sets c.out to the selected of n rows, of which those present have the values.
func (c *flatColumn) placeAmongNulls(values *vector.Vector, n int, selection vector.Selection) {
	if values.Len() == 0 {
		values = vector.New(c.leaf.kind())
		values.AppendNull()
		c.dense = c.dense[:0]
	} else {
		c.dense = mem.Resize(c.dense, values.Len())
	}
	for i := range c.dense {
		c.dense[i] = uint32(i)
	}
	vector.Gather(&c.out, values, c.place(n, 0, selection))
	nulls := c.out.NullFlags()
	if selection == nil {
		for w, word := range c.present[:(n+63)/64] {
			for absent := ^word & (1<<min(n-64*w, 64) - 1); absent != 0; absent &= absent - 1 {
				nulls[64*w+bits.TrailingZeros64(absent)] = true
			}
		}
	}
	for i, row := range selection {
		nulls[i] = mem.Bit(nulls[i])|int(^c.present[row>>6]>>(row&63)&1) != 0
	}
}
