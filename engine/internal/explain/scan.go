package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

func (d *describer) scan(n *plan.Scan, step Step, depth int) {
	table := n.Table.Describe()
	step.Name, step.Alias = table.Name, n.Alias
	count(&step.Actual, &n.Counters)
	step.Reads = reads(step.Actual, n.Estimate)

	var access, storage, filter []plan.Expr
	for _, conjunct := range n.Filter {
		column, _, bounds := plan.DomainOf(conjunct)
		if bounds && n.Index != nil && slices.Contains(n.Index.Columns(), n.PositionOf(column)) {
			access = append(access, conjunct)
			continue
		}
		if bounds {
			storage = append(storage, conjunct)
		}
		filter = append(filter, conjunct)
	}
	step.Filter = d.withJoinFilters(filter, n)

	extent := "FULL"
	if n.Sample != nil {
		extent = "SAMPLE"
	}
	switch {
	case n.Index != nil:
		d.indexAccess(step, n.Index, n.Index.Unique() && fixesKey(n), d.conjuncts(access), depth)
		return
	case table.Storage == source.External:
		step.Operation, step.Storage = "EXTERNAL TABLE ACCESS STORAGE "+extent, d.withJoinFilters(storage, n)
	case table.Storage == source.Remote:
		step.Operation, step.Remote = "REMOTE", table.Statement
	case table.Storage == source.Internal:
		step.Operation = "TABLE ACCESS " + extent
	default:
		step.Operation = "FIXED TABLE " + extent
	}
	d.add(step, depth)
}

// probe describes the inner side of index nested loops.
func (d *describer) probe(n *plan.Join, access string, depth int) {
	scan := n.Right.(*plan.Scan)
	step := measure(scan)
	step.Name, step.Alias = scan.Table.Describe().Name, scan.Alias
	step.Filter, step.Projection = d.conjuncts(scan.Filter), d.list(plan.AsExprs(scan.Columns))
	d.indexAccess(step, n.Index, n.Index.Unique(), access, depth)
}

func (d *describer) indexAccess(table Step, index source.Index, unique bool, access string, depth int) {
	table.Operation = "TABLE ACCESS BY INDEX ROWID"
	d.add(table, depth)
	search := Step{Operation: "INDEX RANGE SCAN", Name: index.Name(), Access: access}
	if unique {
		search.Operation = "INDEX UNIQUE SCAN"
	}
	d.add(search, depth+1)
}

// fixesKey reports whether a scan's filter gives one value for every column of its index.
func fixesKey(n *plan.Scan) bool {
	open := slices.Clone(n.Index.Columns())
	for _, conjunct := range n.Filter {
		if column, domain, ok := plan.DomainOf(conjunct); ok && len(domain.Values) == 1 {
			open = slices.DeleteFunc(open, func(position int) bool { return position == n.PositionOf(column) })
		}
	}
	return len(open) == 0
}

func (d *describer) withJoinFilters(conjuncts []plan.Expr, n *plan.Scan) string {
	var terms []string
	if len(conjuncts) > 0 {
		terms = append(terms, d.operand(&plan.And{Terms: conjuncts}, andLevel))
	}
	for _, filter := range n.JoinFilters {
		terms = append(terms, fmt.Sprintf("SYS_OP_BLOOM_FILTER(%s,%s)", d.filterName(filter), d.expr(filter.Column)))
	}
	return strings.Join(terms, " AND ")
}

func count(a *Actual, c *source.Counters) {
	a.Files, a.FilesTotal = c.Files.Load(), c.FilesTotal.Load()
	a.Partitions, a.PartitionsTotal = c.Partitions.Load(), c.PartitionsTotal.Load()
	a.Groups, a.GroupsTotal = c.Groups.Load(), c.GroupsTotal.Load()
	a.BytesRead, a.Requests = c.Bytes.Load()+c.Received.Load(), c.Requests.Load()
	a.CacheHits, a.CacheMisses = c.CacheHits.Load(), c.CacheMisses.Load()
	a.PinnedFiles = c.PinnedFiles.Load()
}

// reads says what a scan read or, if it has not run, what is left of its table after pruning.
func reads(a Actual, expected source.Estimate) string {
	if !a.Ran {
		a = Actual{
			Files: int64(expected.Files), FilesTotal: int64(expected.FilesTotal),
			Partitions: int64(expected.Partitions), PartitionsTotal: int64(expected.PartitionsTotal),
		}
	}
	if a.FilesTotal == 0 { // The scan stopped before it had listed them all.
		a.FilesTotal, a.PartitionsTotal = int64(expected.FilesTotal), int64(expected.PartitionsTotal)
	}
	var parts []string
	share := func(what string, part, whole int64) {
		if whole > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d of %d", what, part, whole))
		}
	}
	if share("partitions", a.Partitions, a.PartitionsTotal); a.PartitionsTotal == 0 && a.Partitions > 0 {
		parts = append(parts, fmt.Sprintf("partitions: %d", a.Partitions))
	}
	share("files", a.Files, a.FilesTotal)
	if a.FilesTotal > 0 {
		share("row groups", a.Groups, a.GroupsTotal)
	} else {
		share("segments", a.Groups, a.GroupsTotal)
	}
	if a.Ran && a.FilesTotal > 0 {
		parts = append(parts, fmt.Sprintf("bytes: %d", a.BytesRead), fmt.Sprintf("requests: %d", a.Requests))
	}
	if a.PinnedFiles > 0 {
		share("pinned files", a.PinnedFiles, a.Files)
	}
	share("cache hits", a.CacheHits, a.CacheHits+a.CacheMisses)
	return strings.Join(parts, ", ")
}
