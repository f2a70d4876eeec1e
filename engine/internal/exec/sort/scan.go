package sort

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const batchesPerMorsel = 8

// Scan returns a scan of the rows at some places of a pile.
func Scan(rows *pile.Pile, places []pile.Place, batchSize int) source.Scan {
	return &scan{rows: rows, places: places, batchSize: batchSize}
}

type scan struct {
	rows      *pile.Pile
	places    []pile.Place
	batchSize int
	claimed   atomic.Int64
}

func (s *scan) Close() {}

func (s *scan) NewReader() source.Reader {
	return &scanReader{scan: s, out: vector.NewBatch(len(s.rows.Columns))}
}

type scanReader struct {
	*scan
	left, batch, selected []pile.Place
	out                   *vector.Batch
}

func (r *scanReader) NextMorsel() (int, bool, error) {
	number, size := int(r.claimed.Add(1)-1), batchesPerMorsel*r.batchSize
	r.left = r.places[min(len(r.places), number*size):min(len(r.places), (number+1)*size)]
	return number, len(r.left) > 0, nil
}

func (r *scanReader) Bounds(int) source.Bounds { return source.Bounds{} }

func (r *scanReader) NextBatch() (int, error) {
	n := min(len(r.left), r.batchSize)
	r.batch, r.left = r.left[:n], r.left[n:]
	return n, nil
}

func (r *scanReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	places := r.batch
	if selection != nil {
		r.selected = mem.Resize(r.selected, len(selection))
		vector.Pick(r.selected, places, selection)
		places = r.selected
	}
	r.rows.Columns[column].Gather(r.out.Columns[column], places)
	return r.out.Columns[column], nil
}
