package optimize

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// The shares of rows that predicates are taken to pass when there is nothing better to go by.
const (
	equalGuess   = 0.02
	rangeGuess   = 0.1  // Of a comparison with a constant.
	compareGuess = 0.4  // Of a comparison of two values of the row.
	patternGuess = 0.05 // Of LIKE and its kin.
	nullGuess    = 0.01
	otherGuess   = 0.5
)

// share guesses what part of the rows pass all the conjuncts. They are taken as independent,
// but for the two ends of a range.
func (o *optimizer) share(conjuncts []plan.Expr) float64 {
	type interval struct {
		column *plan.Column
		source.Domain
	}
	var intervals []interval
	share := 1.0
	for _, conjunct := range conjuncts {
		column, domain, ok := plan.DomainOf(conjunct)
		if !ok || domain.Low.IsNull() && domain.High.IsNull() {
			share *= o.termShare(conjunct)
			continue
		}
		i := slices.IndexFunc(intervals, func(other interval) bool { return other.column == column })
		switch {
		case i < 0:
			intervals = append(intervals, interval{column, domain})
		case domain.High.IsNull():
			intervals[i].Low, intervals[i].LowOpen = domain.Low, domain.LowOpen
		default:
			intervals[i].High, intervals[i].HighOpen = domain.High, domain.HighOpen
		}
	}
	for _, i := range intervals {
		share *= o.profileOf(i.column).rangeShare(i.Domain)
	}
	return share
}

func (o *optimizer) termShare(e plan.Expr) float64 {
	switch e := e.(type) {
	case *plan.Const:
		return e.Value.Exact.Float64()
	case *plan.And:
		return o.share(e.Terms)
	case *plan.Or:
		missed := 1.0
		for _, term := range e.Terms {
			missed *= 1 - o.share([]plan.Expr{term})
		}
		return 1 - missed
	case *plan.Not:
		return max(1-o.termShare(e.Arg), nullGuess)
	case *plan.IsNull:
		if p := o.profileOf(e.Arg); p.table != nil {
			return p.NullShare
		}
		return nullGuess
	case *plan.In:
		p, share := o.profileOf(e.Arg), 0.0
		for _, value := range e.Values {
			share += p.equalShare(value)
		}
		return min(share, 1-p.NullShare)
	case *plan.Compare:
		return o.comparisonShare(e)
	case *plan.Call:
		if strings.HasSuffix(e.Fn.Name, "LIKE") {
			return patternGuess
		}
	}
	return otherGuess
}

func (o *optimizer) comparisonShare(c *plan.Compare) float64 {
	constant, isConstant := c.Right.(*plan.Const)
	switch {
	case c.Op == plan.NotEqual:
		return max(1-o.comparisonShare(&plan.Compare{Op: plan.Equal, Left: c.Left, Right: c.Right}), equalGuess)
	case c.Op != plan.Equal && c.Op != plan.Same:
		if isConstant {
			return rangeGuess
		}
		return compareGuess
	case isConstant:
		return o.profileOf(c.Left).equalShare(constant.Value)
	}
	return max(1/keyDomain(o.profileOf(c.Left), o.profileOf(c.Right)), equalGuess/10)
}

func (p *profile) equalShare(value types.Value) float64 {
	present, others, popular := 1-p.NullShare, 1.0, 0.0
	for _, bucket := range p.Histogram {
		if types.Compare(bucket.High, value) == 0 && bucket.HighShare > 0 {
			return present * bucket.HighShare
		}
		others, popular = others-bucket.HighShare, popular+1
	}
	share := max(others, 0) / max(p.domain-popular, 1)
	if !p.counted && p.span == 0 {
		share = max(share, equalGuess)
	}
	return present * share
}

func (p *profile) rangeShare(d source.Domain) float64 {
	// Text fills so little of its range that interpolating would be far off.
	isText := d.Low.Kind.IsBytes() || d.High.Kind.IsBytes()
	if len(p.Histogram) == 0 && (p.Min.IsNull() || p.Max.IsNull() || isText) {
		if d.Low.IsNull() || d.High.IsNull() {
			return rangeGuess
		}
		return max(patternGuess, 1/p.domain)
	}
	from, to := 0.0, 1.0
	if !d.Low.IsNull() {
		from = p.shareBelow(d.Low, d.LowOpen)
	}
	if !d.High.IsNull() {
		to = p.shareBelow(d.High, !d.HighOpen)
	}
	if to <= from && p.table != nil && p.table.Estimate.Files > 1 {
		return rangeGuess // The bounds may be those of a sample of the files.
	}
	return (1 - p.NullShare) * max(to-from, min(1/p.domain, equalGuess))
}

// shareBelow returns the part of the values that are less than a bound or, if inclusive, equal to it.
func (p *profile) shareBelow(bound types.Value, inclusive bool) float64 {
	buckets := p.Histogram
	if len(buckets) == 0 {
		buckets = []source.Bucket{{High: p.Max, Share: 1, HighShare: 1 / p.domain}}
	}
	below, low := 0.0, p.Min
	for _, bucket := range buckets {
		order := types.Compare(bound, bucket.High)
		if order > 0 || order == 0 && inclusive {
			below, low = below+bucket.Share, bucket.High
			continue
		}
		if order == 0 {
			return below + bucket.Share - bucket.HighShare
		}
		if part := (position(bound) - position(low)) / (position(bucket.High) - position(low)); part > 0 { // Not NaN.
			below += min(part, 1) * (bucket.Share - bucket.HighShare)
		}
		break
	}
	return min(below, 1)
}

// keyPair is the two sides of a join key.
type keyPair struct{ left, right *profile }

// keyDomain guesses how many values two equated columns draw from between them.
func keyDomain(a, b *profile) float64 {
	if a.domain < b.domain {
		a, b = b, a
	}
	switch {
	case a.counted:
		return a.domain
	case a.span > 0 && b.span > 0: // The larger is only a bound: take it to be as dense as the smaller.
		return min(a.domain, b.domain*max(a.span/b.span, 1))
	}
	return b.domain
}

// pairShare guesses what part of all pairs of rows agree on the keys. Keys between the same two
// tables are not independent: they have no more combinations than the smaller table has rows.
func pairShare(keys []keyPair) float64 {
	share := 1.0
	for i, key := range keys {
		together := func(other keyPair) bool {
			return key.left.table != nil && key.right.table != nil && other.left.table == key.left.table && other.right.table == key.right.table
		}
		if slices.ContainsFunc(keys[:i], together) {
			continue
		}
		largest := keyDomain(key.left, key.right)
		combinations := largest
		for _, other := range keys[i+1:] {
			if together(other) {
				domain := keyDomain(other.left, other.right)
				largest = max(largest, domain)
				combinations = max(largest, min(combinations*domain, key.left.table.Estimate.Rows, key.right.table.Estimate.Rows))
			}
		}
		share *= (1 - key.left.NullShare) * (1 - key.right.NullShare) / combinations
	}
	return share
}

// matchedShare guesses what part of the left rows have a key that occurs in some right rows.
func (k keyPair) matchedShare(rightRows float64) float64 {
	return min(1, min(k.right.Distinct, rightRows)/keyDomain(k.left, k.right))
}

// joinRows guesses the rows of a join whose other conditions pass a share of the pairs.
func joinRows(kind plan.JoinKind, left, right float64, keys []keyPair, share float64) float64 {
	if kind == plan.RightOuter || kind == plan.RightSemi || kind == plan.RightAnti {
		mirrored := mapped(keys, func(k keyPair) keyPair { return keyPair{k.right, k.left} })
		return joinRows(swapped(kind), right, left, mirrored, share)
	}
	pairs := left * right * pairShare(keys) * share
	matched := left
	for _, key := range keys {
		matched = min(matched, left*key.matchedShare(right))
	}
	matched = min(matched, pairs)
	rows := left
	switch kind {
	case plan.Inner:
		rows = pairs
	case plan.LeftOuter:
		rows = max(pairs, left)
	case plan.FullOuter:
		rows = max(pairs, left, right)
	case plan.Semi:
		rows = matched
	case plan.Anti:
		rows = max(left-matched, left*rangeGuess) // Nobody asks for the rows with no match if there are none.
	}
	return min(max(rows, 1), boundless)
}
