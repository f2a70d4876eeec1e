package optimize

import (
	"math"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// Costs are rough nanoseconds on one core. Only their ratios matter.
const (
	decodeCost   = 0.25 // For a byte of a scanned column.
	copyCost     = 0.15 // For a byte of a row that is kept or passed on.
	insertCost   = 10   // For a row of a join's hash table.
	pairCost     = 2    // For a pair of rows that nested loops try.
	seekCost     = 100  // For a search of an index.
	fetchCost    = 20   // For a value of a row that an index found.
	updateCost   = 1.5  // For one aggregate of one row.
	compareCost  = 4    // For a step of a sort.
	filteredPart = 0.7  // Of a table's or view's cost, the part that a join filter can save.
)

// lookupCost is the cost of finding a key in a hash table, which grows as it outgrows the caches.
func lookupCost(entries float64) float64 {
	return 2 + 2*math.Log2(max(entries/16384, 1))
}

func exprCost(e plan.Expr) (cost float64) {
	for _, operand := range plan.Operands(e) {
		cost += exprCost(operand)
	}
	switch e := e.(type) {
	case *plan.Column, *plan.Const:
		return 0
	case *plan.Call:
		switch {
		case strings.HasPrefix(e.Fn.Name, "REGEXP_") || strings.HasPrefix(e.Fn.Name, "JSON_"):
			return cost + 100
		case e.Fn.Result.Kind.IsBytes() || slices.ContainsFunc(e.Fn.Args, func(t types.Type) bool { return t.Kind.IsBytes() }):
			return cost + 10
		}
	}
	return cost + 0.5
}

// rowCost is the cost of a node's own expressions, for one row.
func rowCost(n plan.Node) (cost float64) {
	for _, e := range plan.Exprs(n) {
		cost += exprCost(*e)
	}
	return cost
}

func (o *optimizer) scanCost(scan *plan.Scan, rows float64) float64 {
	if scan.Index != nil {
		return indexCost(1, rows, scan)
	}
	tested, whole := o.width(plan.AddColumns(nil, scan.Filter...)), o.width(scan.Columns)
	// Columns that are read for the surviving rows alone must still be fetched and decompressed.
	return scan.Estimate.Rows*(0.1+rowCost(scan)+decodeCost*(tested+whole)/2) + rows*decodeCost*(whole-tested)/2
}

func indexCost(searches, found float64, scan *plan.Scan) float64 {
	return searches*seekCost + found*(fetchCost*float64(len(scan.Columns))+rowCost(scan))
}

// buildCost is the cost of keeping the rows of a join's right side, and of sorting them for its bounds.
func buildCost(m method, rows, width float64) float64 {
	each := insertCost + lookupCost(rows) + 2*copyCost*width
	if m == byBounds {
		each += compareCost * math.Log2(rows+1)
	}
	return rows * each
}

// method is how a join finds the right rows for a left one.
type method uint8

const (
	everyPair method = iota
	byBounds
	byHash
)

func methodFor(hashed bool, conditions []plan.Expr) method {
	switch {
	case hashed:
		return byHash
	case slices.ContainsFunc(conditions, isInequality):
		return byBounds
	}
	return everyPair
}

// probeCost is the cost of streaming left rows past the right ones, and passing on the result.
func probeCost(m method, left, right, result, width float64) float64 {
	each := right * pairCost
	switch m {
	case byHash:
		each = lookupCost(right)
	case byBounds:
		each = pairCost * math.Log2(right+1)
	}
	return left*each + result*(1+copyCost*width)
}

func groupCost(rows, groups, keyWidth float64, calls int) float64 {
	return rows*(lookupCost(groups)+copyCost*keyWidth+updateCost*float64(calls)) + groups*insertCost
}
