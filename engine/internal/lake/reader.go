package lake

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// reader is one worker's place in a scan.
type reader struct {
	scan    *scan
	morsel  *morsel
	columns []*column
	ready   bool          // The morsel's columns have been set up.
	left    []format.Rows // The morsel's rows after the batch.
	from    int64         // The batch's first row in the split.
	rows    int

	decoder  format.Decoder
	decoding decoding
	stored   []int // The morsel's columns that are decoded, as positions in the file.

	sieve sieve
}

// decoding is what the decoder was last started on, and how far it has got.
type decoding struct {
	in      input
	split   int
	columns []int
	row     int64
}

// column serves one column from a constant, from the cache or from the decoder.
type column struct {
	decoded int // Its number for the decoder, or -1.
	wasRead bool

	constant   types.Value
	dictionary *vector.Vector // Of the constant.
	out        vector.Vector
	buffer     segment.Buffer
	builder    segment.Builder
	converter  converter
	sieved     *vector.Vector // The whole batch, if the sieve has read it.
	gathered   vector.Vector
}

func (r *reader) NextMorsel() (number int, ok bool, err error) {
	r.finishMorsel()
	if r.morsel, number, err = r.scan.claim(); r.morsel == nil {
		return 0, false, err
	}
	r.ready, r.left, r.rows = false, append(r.left[:0], r.morsel.rows...), 0
	for len(r.columns) < len(r.morsel.columns) {
		r.columns = append(r.columns, new(column))
	}
	return number, true, nil
}

func (r *reader) finishMorsel() {
	if m := r.morsel; m != nil {
		// Only what was read to its end is worth decoding whole for the cache.
		for i, c := range r.columns[:len(m.columns)] {
			if r.ready && c.wasRead && m.chunks[i].cacheable && (len(r.left) == 0 || m.isShort()) {
				m.table.lake.cache.NoteRead(m.entry, m.chunks[i].key, m.table.statement)
			}
		}
		m.finish()
		r.scan.Counters.Done.Add(m.progress)
		r.scan.countTraffic()
		r.morsel = nil
	}
}

func (r *reader) close() {
	if r.finishMorsel(); r.decoder != nil {
		r.decoder.Close()
	}
}

func (r *reader) Bounds(i int) (b source.Bounds) {
	m := r.morsel
	if r.scan.Settings.NoPruning {
		return b
	}
	if cached := m.chunks[i].cached; cached != nil {
		b = cached.Bounds()
	} else {
		b = m.bounds(m.split, m.columns[i])
		position, _ := m.find(m.columns[i])
		b.Attained = b.Attained && (m.isWhole || position < 0) && m.rows[0].To > 0
	}
	b.Attained = b.Attained && m.deleted == nil && m.table.rejectLimit == 0
	return b
}

// setUp decides where each of the morsel's columns comes from. It waits for the first batch, as
// the bounds may settle the morsel without one.
func (r *reader) setUp() {
	m := r.morsel
	r.fillCache()
	r.ready, r.stored = true, r.stored[:0]
	for i, wanted := range m.columns {
		c := r.columns[i]
		c.decoded, c.wasRead = -1, false
		switch position, value := m.find(wanted); {
		case m.chunks[i].cached != nil:
		case position >= 0:
			c.decoded, r.stored = len(r.stored), append(r.stored, position)
			c.converter.aim(&m.boundFile, wanted)
		case c.dictionary == nil || value != c.constant:
			c.constant, c.dictionary = value, vector.FromValues(m.table.description.Columns[wanted].Type.Kind, value)
		}
	}
	if cached := slices.IndexFunc(m.chunks, func(c chunk) bool { return c.cached != nil }); cached >= 0 && r.left[0].To < 0 {
		r.left[0].To = int64(m.chunks[cached].cached.Rows())
	}
	r.sieve.setUp(r)
}

// advance moves the decoder to the next rows of some of the morsel's columns. It goes on from
// the morsel before where it can, so that a worker decodes a split's dictionaries once.
func (r *reader) advance(columns []int, from int64, limit int) (rows int, err error) {
	m, in, d := r.morsel, r.morsel.input, &r.decoding
	if r.decoder == nil {
		r.decoder = r.scan.format.NewDecoder()
	}
	if d.in != in || d.split != m.split || d.row > from || !slices.Equal(d.columns, columns) {
		*d = decoding{split: m.split, columns: append(d.columns[:0], columns...)}
		if err := r.decoder.Start(m.view, in, m.split, d.columns); err != nil {
			return 0, m.table.damaged(m.file, err)
		}
		d.in = in
	}
	if d.row < from {
		r.decoder.(format.Seeker).SkipTo(from)
	}
	if rows, err = r.decoder.Next(limit); err != nil {
		return 0, m.table.damaged(m.file, err)
	}
	r.from, d.row = from, from+int64(rows)
	return rows, nil
}

func (r *reader) NextBatch() (int, error) {
	if !r.ready {
		r.setUp()
	}
	for {
		if err := r.nextRows(); err != nil || r.rows == 0 || !r.sieve.active {
			return r.rows, err
		}
		if kept, err := r.sieve.sift(r); kept > 0 || err != nil {
			return kept, err
		}
	}
}

func (r *reader) nextRows() (err error) {
	if len(r.left) > 0 && r.left[0].From == r.left[0].To {
		r.left = r.left[1:]
	}
	if r.rows = 0; len(r.left) == 0 {
		return nil
	}
	run := &r.left[0]
	if r.from, r.rows = run.From, r.scan.Settings.BatchSize(); run.To >= 0 {
		r.rows = int(min(int64(r.rows), run.To-run.From))
	}
	if len(r.stored) > 0 || run.To < 0 {
		r.rows, err = r.advance(r.stored, run.From, r.rows)
	}
	if run.From += int64(r.rows); r.rows == 0 {
		r.left = nil
	}
	return err
}

func (r *reader) Column(i int, selection vector.Selection) (*vector.Vector, error) {
	if r.sieve.active {
		return r.sieve.column(r, i, selection)
	}
	return r.read(i, selection)
}

// read returns the selected rows of the batch as the file has it.
func (r *reader) read(i int, selection vector.Selection) (*vector.Vector, error) {
	m, c := r.morsel, r.columns[i]
	if cached := m.chunks[i].cached; cached != nil {
		from := int(r.from - m.rows[0].From)
		return cached.Read(&c.buffer, from, from+r.rows, selection), nil
	}
	if c.decoded < 0 {
		c.out.MakeConstant(len(selection)+r.rows*mem.Bit(selection == nil), c.dictionary)
		return &c.out, nil
	}
	c.wasRead = true
	return r.decode(i, c.decoded, selection)
}

func (r *reader) decode(i, decoded int, selection vector.Selection) (*vector.Vector, error) {
	m, c := r.morsel, r.columns[i]
	v, err := r.decoder.Column(decoded, selection)
	if err != nil {
		return nil, m.table.damaged(m.file, err)
	}
	if c.converter.kernel == nil {
		return v, nil
	}
	return c.converter.convert(v, func(row int, reason string) error {
		if selection != nil {
			row = int(selection[row])
		}
		if m.table.storeNull || r.sieve.active && !r.sieve.drop(row) {
			return nil
		}
		return r.scan.rejected.add(format.Rejection{
			File: m.file.URI(), Line: m.firstRow + r.from + int64(row) + 1, Column: m.table.def.Columns[m.columns[i]].Name, Reason: reason,
		})
	})
}
