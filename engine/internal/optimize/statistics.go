package optimize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// profile is what is believed of a column. A column travels one path up the plan, so one profile
// serves all the way: a node can have no more distinct values than it has rows.
type profile struct {
	source.ColumnEstimate // Distinct is after the filter of the column's own scan.

	// domain is how many values the column draws from, which only a predicate on the column itself
	// lowers. Unless counted, it is merely an upper bound.
	domain  float64
	counted bool
	span    float64    // How many whole values lie within Min and Max; 0 if unknown.
	table   *plan.Scan // Nil for a computed column.
}

// estimateScans asks tables about their scans, those in the lake all at once.
func (o *optimizer) estimateScans(scans []*plan.Scan) {
	ask := func(ctx context.Context, scan *plan.Scan) (err error) {
		defer sqlerr.Recover(&err)
		filter := eval.SourceFilter(scan)
		filter.FirstRows = o.firstRows
		scan.Estimate, err = scan.Table.Estimate(ctx, scan.Positions, filter)
		return err
	}
	const mostAtOnce = 16
	remote, ctx := errgroup.WithContext(o.ctx)
	remote.SetLimit(mostAtOnce)
	var err error
	for _, scan := range scans {
		if scan.Table.Describe().Storage == source.External {
			remote.Go(func() error { return ask(ctx, scan) })
		} else if err == nil {
			err = ask(o.ctx, scan)
		}
	}
	if o.err = cmp.Or(remote.Wait(), err); o.err != nil {
		return
	}
	if o.profiles == nil {
		o.profiles = map[*plan.Column]*profile{}
	}
	for _, scan := range scans {
		o.estimateScan(scan)
	}
}

func (o *optimizer) estimateScan(scan *plan.Scan) {
	stored := max(scan.Estimate.Rows, 1)
	for i, column := range scan.Columns {
		p := &profile{table: scan}
		if i < len(scan.Estimate.Columns) {
			p.ColumnEstimate = scan.Estimate.Columns[i]
		}
		p.complete(column.Typ, stored)
		o.profiles[column] = p
	}
	share := o.share(scan.Filter)
	if scan.Sample != nil {
		share *= scan.Sample.Share
	}
	if enforcedKey(scan, withFixed(nil, scan.Filter, scan.Columns), false) != nil {
		share = 0
	}
	rows := max(stored*share, 1)
	for _, column := range scan.Columns {
		p := o.profiles[column]
		own, _ := partition(scan.Filter, func(e plan.Expr) bool { return plan.Uses(e, column) && plan.UsesOnly(e, []*plan.Column{column}) })
		bounds, _ := partition(own, func(e plan.Expr) bool { _, _, ok := plan.DomainOf(e); return ok })
		if len(bounds) > 0 {
			narrowed := min(1, o.share(bounds)/max(1-p.NullShare, 1e-9))
			p.domain, p.span, p.NullShare = max(p.domain*narrowed, 1), p.span*narrowed, 0
		}
		p.Distinct = drawn(p.domain, rows, stored*o.share(bounds))
	}
	scan.EstimatedRows, scan.EstimatedBytes = rows, rows*o.width(scan.Columns)
	scan.Cost = o.scanCost(scan, rows)
}

// complete guesses at what the table did not say.
func (p *profile) complete(t types.Type, rows float64) {
	if p.Width == 0 {
		p.Width = typicalWidth(t)
	}
	if !p.Min.IsNull() && !p.Max.IsNull() {
		_, lowIsWhole := p.Min.Exact.Int64(0)
		_, highIsWhole := p.Max.Exact.Int64(0)
		if width := position(p.Max) - position(p.Min); t.Kind == types.Number && t.Scale == 0 && lowIsWhole && highIsWhole {
			p.span = width + 1
		} else if t.Kind == types.Date && math.Mod(width, secondsInDay) == 0 {
			p.span = width/secondsInDay + 1
		}
	}
	p.domain, p.counted = rows, true
	switch {
	case p.Distinct > 0:
		p.domain = p.Distinct
	case t.Kind == types.Boolean:
		p.domain = 2
	case p.span > 0 && p.span < rows/2: // So many rows in so few values probably use them all.
		p.domain = p.span
	case math.Abs(p.span-rows) < 0.5: // The rows are numbered.
	default:
		p.counted = false
	}
	if p.span > 0 {
		p.domain = min(p.domain, p.span)
	}
	p.domain = max(min(p.domain, rows), 1)
}

const secondsInDay = 24 * 60 * 60

// drawn returns how many of some values, spread evenly over all the rows, occur in a sample.
func drawn(values, sample, rows float64) float64 {
	if sample >= rows {
		return values
	}
	return max(1, values*(1-math.Pow(1-sample/rows, max(rows/values, 1))))
}

// position places a value on a line, for interpolating.
func position(v types.Value) float64 {
	switch {
	case v.Kind.IsFloat():
		return v.Float
	case v.Kind.IsBytes():
		place, weight := 0.0, 1.0
		for i := range min(len(v.Text), 6) {
			weight /= 256
			place += weight * float64(v.Text[i])
		}
		return place
	}
	return v.Exact.Float64()
}

func typicalWidth(t types.Type) float64 {
	if t.Kind.IsBytes() {
		return float64(min(cmp.Or(t.Length, 24), 24))
	}
	return 8
}

func (o *optimizer) width(columns []*plan.Column) (bytes float64) {
	for _, column := range columns {
		if p := o.profiles[column]; p != nil {
			bytes += p.Width
		} else {
			bytes += typicalWidth(column.Typ)
		}
	}
	return bytes
}

// profileOf returns what is believed of any expression. Of a value that nothing is known about,
// it says that the domain is boundless and not counted.
func (o *optimizer) profileOf(e plan.Expr) *profile {
	p := &profile{domain: 1, counted: true}
	switch e := e.(type) {
	case *plan.Column:
		if known := o.profiles[e]; known != nil {
			return known
		}
		p.domain, p.counted = boundless, false
	case *plan.Const:
	case *plan.Case:
		p.include(o.profileOf(e.Else))
		for _, when := range e.Whens {
			p.include(o.profileOf(when.Result))
		}
	case *plan.Call:
		for _, column := range plan.AddColumns(nil, e) {
			p.domain = min(p.domain*o.profileOf(column).domain, boundless)
		}
		switch p.counted = false; e.Fn.Name {
		case "EXTRACT", "TRUNC", "ROUND", "FLOOR", "CEIL", "MOD", "SUBSTR", "LENGTH", "TO_CHAR":
			p.domain = math.Sqrt(p.domain) // These put values in buckets.
		}
	default:
		p.domain = 2
	}
	p.Distinct, p.Width = p.domain, typicalWidth(e.Type())
	return p
}

const boundless = 1e15

// include adds the values of another profile.
func (p *profile) include(other *profile) {
	p.domain, p.counted = min(p.domain+other.domain, boundless), p.counted && other.counted
	p.Distinct = min(p.Distinct+other.Distinct, boundless)
}

// groups guesses how many combinations the keys have in some rows.
func (o *optimizer) groups(keys []*profile, rows float64) float64 {
	groups := 1.0
	for i, key := range keys {
		if key.table == nil {
			groups *= min(key.Distinct, rows)
		} else if !slices.ContainsFunc(keys[:i], func(earlier *profile) bool { return earlier.table == key.table }) {
			ofTable := 1.0
			for _, other := range keys[i:] {
				if other.table == key.table {
					ofTable = min(ofTable*other.Distinct, key.table.EstimatedRows)
				}
			}
			groups *= ofTable
		}
		groups = min(groups, rows)
	}
	return max(groups, 1)
}
