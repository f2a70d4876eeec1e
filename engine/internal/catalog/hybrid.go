package catalog

import (
	"context"
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// hybrid is a table's internal rows, and then its files. After the visible columns, which both
// have, come the hidden ones of each.
type hybrid struct {
	description source.Description
	visible     int
	rows, files side
}

// side is one of a hybrid table's two tables.
type side struct {
	table  source.Table
	hidden []int          // Its own position for each of the hybrid's hidden columns, or -1.
	absent *vector.Vector // Its one value in those that it lacks.
}

func newHybrid(rows, files source.Table) *hybrid {
	h := &hybrid{description: *files.Describe(), visible: len(rows.Describe().Columns) - 1}
	h.description.Columns = slices.Concat(rows.Describe().Columns, files.Describe().Columns[h.visible:])
	h.rows = side{table: rows, hidden: []int{h.visible, -1, -1}, absent: vector.FromValues(types.Varchar, types.Value{})}
	h.files = side{table: files, hidden: []int{-1, h.visible, h.visible + 1}, absent: vector.FromValues(types.Number, types.NewInt(-1))} // No row has that ROWID.
	return h
}

func (h *hybrid) Describe() *source.Description { return &h.description }

// translate returns the side's positions for those of the columns that it has, and the place of
// each column among those, or -1.
func (h *hybrid) translate(s side, columns []int) (own, places []int) {
	for _, position := range columns {
		if position >= h.visible {
			position = s.hidden[position-h.visible]
		}
		if position < 0 {
			places = append(places, -1)
		} else {
			places, own = append(places, len(own)), append(own, position)
		}
	}
	return own, places
}

// shared returns the parts of a filter that mean the same to both sides.
func (h *hybrid) shared(filter source.Filter) source.Filter {
	isHidden := func(position int) bool { return position >= h.visible }
	return source.Filter{
		Domains: slices.DeleteFunc(slices.Clone(filter.Domains), func(d source.Domain) bool { return isHidden(d.Column) }),
		Tests:   slices.DeleteFunc(slices.Clone(filter.Tests), func(t source.Test) bool { return slices.ContainsFunc(t.Columns, isHidden) }),
	}
}

func (h *hybrid) Estimate(ctx context.Context, columns []int, filter source.Filter) (source.Estimate, error) {
	own, _ := h.translate(h.files, columns)
	estimate, err := h.files.table.Estimate(ctx, own, h.shared(filter))
	if err != nil {
		return estimate, err
	}
	internal, err := h.rows.table.Estimate(ctx, nil, h.shared(filter))
	estimate.Rows, estimate.Columns = estimate.Rows+internal.Rows, make([]source.ColumnEstimate, len(columns))
	return estimate, err
}

func (h *hybrid) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	scan := new(hybridScan)
	request.Filter = h.shared(request.Filter)
	columns := request.Columns
	for i, s := range []side{h.rows, h.files} {
		part := &scan.sides[i]
		request.Columns, part.places = h.translate(s, columns)
		part.absent = s.absent
		started, err := s.table.Scan(ctx, request)
		if err != nil {
			scan.Close()
			return nil, err
		}
		part.Scan = started
	}
	return scan, nil
}

type sideScan struct {
	source.Scan
	places []int
	absent *vector.Vector
}

type hybridScan struct {
	sides [2]sideScan

	mu       sync.Mutex
	internal int // The morsels of internal rows that have been claimed.
}

func (s *hybridScan) NewReader() source.Reader {
	return &hybridReader{scan: s, readers: [2]source.Reader{s.sides[0].NewReader(), s.sides[1].NewReader()},
		constants: make([]vector.Vector, len(s.sides[0].places))}
}

func (s *hybridScan) Close() {
	for _, side := range s.sides {
		if side.Scan != nil {
			side.Close()
		}
	}
}

type hybridReader struct {
	scan      *hybridScan
	readers   [2]source.Reader
	side      int
	offset    int // Of the files' morsels.
	rows      int
	constants []vector.Vector
}

func (r *hybridReader) NextMorsel() (int, bool, error) {
	if r.side == 0 {
		if number, ok, err := r.nextInternal(); ok || err != nil {
			return number, ok, err
		}
	}
	number, ok, err := r.readers[1].NextMorsel()
	return r.offset + number, ok, err
}

// nextInternal claims under a lock, so that whoever finds none left knows how many there were.
func (r *hybridReader) nextInternal() (int, bool, error) {
	r.scan.mu.Lock()
	defer r.scan.mu.Unlock()
	number, ok, err := r.readers[0].NextMorsel()
	if ok {
		r.scan.internal++
	} else {
		r.side, r.offset = 1, r.scan.internal
	}
	return number, ok, err
}

func (r *hybridReader) Bounds(column int) source.Bounds {
	if place := r.scan.sides[r.side].places[column]; place >= 0 {
		return r.readers[r.side].Bounds(place)
	}
	return source.Bounds{}
}

func (r *hybridReader) NextBatch() (rows int, err error) {
	r.rows, err = r.readers[r.side].NextBatch()
	return r.rows, err
}

func (r *hybridReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	side := &r.scan.sides[r.side]
	if place := side.places[column]; place >= 0 {
		return r.readers[r.side].Column(place, selection)
	}
	if selection == nil {
		selection = vector.All(r.rows)
	}
	r.constants[column].MakeConstant(len(selection), side.absent)
	return &r.constants[column], nil
}
