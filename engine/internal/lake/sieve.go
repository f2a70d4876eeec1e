package lake

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// sieve takes out of each batch the rows that are deleted, or rejected because they do not
// convert. The columns that decide are read whole; the others only for the rows that stay.
type sieve struct {
	active   bool
	keys     []int // The reader's columns that the deletes need,
	checked  []int // and those that may reject a row.
	vectors  []*vector.Vector
	dropped  []bool
	kept     vector.Selection
	combined vector.Selection
}

func (s *sieve) setUp(r *reader) {
	m := r.morsel
	s.keys, s.checked = s.keys[:0], s.checked[:0]
	if m.deleted != nil {
		for _, key := range m.file.Deletes.Columns() {
			s.keys = append(s.keys, slices.Index(m.columns, key))
		}
	}
	for i, c := range r.columns[:len(m.columns)] {
		if m.table.rejectLimit > 0 && !m.table.storeNull && c.decoded >= 0 && c.converter.kernel != nil {
			s.checked = append(s.checked, i)
		}
	}
	s.active = m.deleted != nil || len(s.checked) > 0
}

// drop takes out a row, and reports whether it was still in.
func (s *sieve) drop(row int) bool {
	wasIn := !s.dropped[row]
	s.dropped[row] = true
	return wasIn
}

// sift returns how many of the batch's rows stay.
func (s *sieve) sift(r *reader) (kept int, err error) {
	m := r.morsel
	s.dropped, s.vectors = mem.ZeroExtend(s.dropped[:0], r.rows), s.vectors[:0]
	for _, c := range r.columns {
		c.sieved = nil
	}
	for _, i := range s.keys {
		if r.columns[i].sieved, err = r.read(i, nil); err != nil {
			return 0, err
		}
		s.vectors = append(s.vectors, r.columns[i].sieved)
	}
	if m.deleted != nil {
		err = m.deleted(m.firstRow+r.from, s.vectors, s.dropped)
	}
	for _, i := range s.checked {
		if c := r.columns[i]; err == nil && c.sieved == nil {
			c.sieved, err = r.read(i, nil)
		}
	}
	s.kept = mem.Resize(s.kept, r.rows)
	for row, dropped := range s.dropped {
		s.kept[kept] = uint16(row)
		kept += mem.Bit(!dropped)
	}
	s.kept = s.kept[:kept]
	return kept, err
}

func (s *sieve) column(r *reader, i int, selection vector.Selection) (*vector.Vector, error) {
	switch {
	case len(s.kept) == r.rows:
	case selection == nil:
		selection = s.kept
	default:
		s.combined = mem.Resize(s.combined, len(selection))
		vector.Pick(s.combined, s.kept, selection)
		selection = s.combined
	}
	switch c := r.columns[i]; {
	case c.sieved == nil:
		return r.read(i, selection)
	case selection == nil:
		return c.sieved, nil
	default:
		vector.Gather(&c.gathered, c.sieved, selection)
		return &c.gathered, nil
	}
}
