package exec

import (
	"context"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (x *execution) scan(n *plan.Scan, want []*plan.Column, to consumer) error {
	columns := plan.AddColumns(slices.Clip(want), n.Filter...)
	request := source.Request{Index: n.Index, Limit: to.rowsWanted, Settings: x.Settings, Counters: &n.Counters}
	if n.Sample == nil { // A sample must pick the same rows, whatever the filter.
		request.Filter = eval.SourceFilter(n)
	}
	var steps []func() *step
	for _, planned := range n.JoinFilters {
		if filter := x.joinFilters[planned]; filter != nil && n.Sample == nil {
			columns = plan.AddColumns(columns, planned.Column)
			place, domain := slices.Index(columns, planned.Column), filter.domain
			domain.Column = n.PositionOf(planned.Column)
			request.Filter.Domains = append(request.Filter.Domains, domain)
			steps = append(steps, func() *step { return filter.newStep(place) })
		}
	}
	cut, demands := x.cutoffs[n], x.demands[n]
	if cut != nil {
		if columns = plan.AddColumns(columns, cut.column); cut.final != nil {
			domain := *cut.final
			domain.Column = n.PositionOf(cut.column)
			request.Filter.Domains = append(request.Filter.Domains, domain)
		}
	}
	request.Columns = tablePositions(n, columns)
	return x.drive(input{
		slow: n.Table.Describe().Storage == source.External,
		open: func(ctx context.Context) (source.Scan, error) {
			scan, err := n.Table.Scan(ctx, request)
			if err == nil && (n.Sample != nil || x.Settings.NoDictionaries) {
				scan = &adaptedScan{scan, n.Sample, x.Settings.NoDictionaries, len(columns)}
			}
			return scan, err
		},
		newSifter: func() *sifter {
			s := x.newSifter(columns, want, n.Filter)
			for _, d := range demands {
				s.columns[slices.Index(columns, d.column)].demand = d
			}
			if cut != nil {
				s.steps = slices.Insert(s.steps, 0, cut.newStep(slices.Index(columns, cut.column)))
			}
			for _, newStep := range steps {
				s.steps = append(s.steps, newStep())
			}
			return s
		},
	}, to)
}

func tablePositions(n *plan.Scan, columns []*plan.Column) []int {
	places := make([]int, len(columns))
	for i, column := range columns {
		places[i] = n.PositionOf(column)
	}
	return places
}

// read drives a scan of an operator's own result, whose columns are those given.
func (x *execution) read(scan source.Scan, columns, want []*plan.Column, to consumer) error {
	return x.drive(input{
		open:      func(context.Context) (source.Scan, error) { return scan, nil },
		newSifter: func() *sifter { return x.newSifter(columns, want, nil) },
	}, to)
}

// adaptedScan samples another scan's rows, or flattens its vectors.
type adaptedScan struct {
	source.Scan
	sample  *plan.Sample
	flatten bool
	columns int
}

func (s *adaptedScan) NewReader() source.Reader {
	return &adaptedReader{Reader: s.Scan.NewReader(), scan: s, flat: make([]vector.Vector, s.columns)}
}

type adaptedReader struct {
	source.Reader
	scan            *adaptedScan
	position        uint64 // Identifies the next row.
	sampled, chosen vector.Selection
	flat            []vector.Vector
}

func (r *adaptedReader) NextMorsel() (int, bool, error) {
	number, ok, err := r.Reader.NextMorsel()
	r.position = uint64(number) << 36
	return number, ok, err
}

func (r *adaptedReader) NextBatch() (int, error) {
	for {
		rows, err := r.Reader.NextBatch()
		if rows == 0 || err != nil || r.scan.sample == nil {
			return rows, err
		}
		sampled, n := mem.Resize(r.sampled, rows), 0
		below, seed := uint64(r.scan.sample.Share*(math.MaxUint32+1)), scramble(r.scan.sample.Seed)
		for i := range sampled {
			sampled[n] = uint16(i)
			n += mem.Bit(scramble(seed+r.position+uint64(i))>>32 < below)
		}
		if r.sampled, r.position = sampled[:n], r.position+uint64(rows); n > 0 {
			return n, nil
		}
	}
}

// scramble is the SplitMix64 generator's nth number.
func scramble(n uint64) uint64 {
	n = (n + 1) * 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

func (r *adaptedReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	if r.scan.sample != nil {
		if selection == nil {
			selection = vector.All(len(r.sampled))
		}
		r.chosen = eval.Narrow(r.chosen, r.sampled, selection)
		selection = r.chosen
	}
	v, err := r.Reader.Column(column, selection)
	if err != nil || !r.scan.flatten {
		return v, err
	}
	return v.Flat(&r.flat[column]), nil
}
