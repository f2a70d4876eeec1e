package optimize

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// chooseIndexScans reads a table through an index when its filter bounds the index's first
// column, and so few rows are expected that fetching them costs less than a scan. A whole
// unique key needs no estimate.
func chooseIndexScans(o *optimizer) {
	var probed []plan.Node
	o.eachNode(func(n plan.Node) {
		if j, ok := n.(*plan.Join); ok && j.Index != nil {
			probed = append(probed, j.Right)
		}
	})
	for _, scan := range o.scans() {
		if o.err == nil && indexedScan(scan) != nil && !slices.Contains(probed, plan.Node(scan)) {
			scan.Index = o.bestIndex(scan)
		}
	}
}

// indexedScan returns n if it is a scan that could use an index, or else nil.
func indexedScan(n plan.Node) *plan.Scan {
	if scan, ok := n.(*plan.Scan); ok && scan.Sample == nil && len(scan.Table.Describe().Indexes) > 0 {
		return scan
	}
	return nil
}

func (o *optimizer) bestIndex(scan *plan.Scan) (best source.Index) {
	least := math.Inf(1)
	for _, index := range scan.Table.Describe().Indexes {
		bounds, fixed := indexBounds(scan, index)
		if len(bounds) == 0 || !o.allowsIndex(scan, index) {
			continue
		}
		if fixed && index.Unique() {
			return index
		}
		// Not the scan's own estimate: that is of the rows left after pruning by the whole filter.
		searched := &plan.Scan{Table: scan.Table, Columns: scan.Columns, Positions: scan.Positions, Filter: bounds}
		apart := &optimizer{ctx: o.ctx}
		if apart.estimateScans([]*plan.Scan{searched}); apart.err != nil {
			o.err = apart.err
			return nil
		}
		if cost := indexCost(1, searched.EstimatedRows, scan); cost < least && (cost < searched.Cost || o.hinted(scan, "INDEX") != nil) {
			best, least = index, cost
		}
	}
	return best
}

// indexBounds returns the conjuncts by which an index can be searched, and whether they list
// the values of all its columns.
func indexBounds(scan *plan.Scan, index source.Index) (bounds []plan.Expr, fixed bool) {
	for _, key := range indexColumns(scan, index) {
		fixed = false
		for _, conjunct := range scan.Filter {
			column, domain, ok := plan.DomainOf(conjunct)
			if ok && column == key && (domain.Values != nil || !domain.Low.IsNull() || !domain.High.IsNull()) {
				bounds, fixed = append(bounds, conjunct), fixed || domain.Values != nil
			}
		}
		if !fixed {
			break
		}
	}
	return bounds, fixed
}

// probedIndex returns an index of a join's right side that the keys can search, or nil.
func (o *optimizer) probedIndex(kind plan.JoinKind, right plan.Node, keys []plan.JoinKey) (best source.Index) {
	scan := indexedScan(right)
	if scan == nil || kind != plan.Inner && kind != plan.LeftOuter && kind != plan.Semi && kind != plan.Anti || o.hinted(scan, "USE_HASH") != nil {
		return nil
	}
	for _, index := range scan.Table.Describe().Indexes {
		better := best == nil || !best.Unique() && (index.Unique() || len(index.Columns()) > len(best.Columns()))
		if better && o.allowsIndex(scan, index) && indexKeys(scan, index, keys) != nil {
			best = index
		}
	}
	return best
}

// indexKeys returns a key for each of an index's columns, or nil if one has none.
func indexKeys(scan *plan.Scan, index source.Index, keys []plan.JoinKey) (found []plan.JoinKey) {
	for _, column := range indexColumns(scan, index) {
		i := slices.IndexFunc(keys, func(key plan.JoinKey) bool { return key.Right == plan.Expr(column) && !key.NullsMatch })
		if i < 0 {
			return nil
		}
		found = append(found, keys[i])
	}
	return found
}
