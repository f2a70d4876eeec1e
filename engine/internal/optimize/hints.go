package optimize

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// hint is a hint, and what became of it. Tables are named by alias, in any block of the query.
type hint struct {
	plan.Hint
	used   bool
	reason string // Why it was not, where only the step that tried can tell.
}

func readHints(hints []plan.Hint) []*hint {
	return mapped(hints, func(h plan.Hint) *hint { return &hint{Hint: h} })
}

// tables returns the arguments that name tables.
func (h *hint) tables() []string {
	switch h.Name {
	case "LEADING", "USE_HASH", "USE_NL":
		return h.Args
	case "INDEX", "NO_INDEX", "FULL":
		return h.Args[:min(len(h.Args), 1)]
	}
	return nil
}

// isNamed reports whether n is the table or view with an alias, or has that table inside.
func isNamed(n plan.Node, alias string) bool {
	return anyNode(n, func(n plan.Node) bool {
		if scan, ok := n.(*plan.Scan); ok {
			return cmp.Or(scan.Alias, scan.Table.Describe().Name) == alias
		}
		return slices.ContainsFunc(n.Output(), func(c *plan.Column) bool { return c.Qualifier == alias })
	})
}

// hinted returns the hint of that name about a table, or nil.
func (o *optimizer) hinted(n plan.Node, name string) *hint {
	for _, h := range o.hints {
		if h.Name == name && slices.ContainsFunc(h.tables(), func(alias string) bool { return isNamed(n, alias) }) {
			return h
		}
	}
	return nil
}

// covers reports whether an INDEX or NO_INDEX hint is about an index: it is if it names none.
func (h *hint) covers(index source.Index) bool {
	return len(h.Args) == 1 || slices.Contains(h.Args[1:], index.Name())
}

func (o *optimizer) allowsIndex(scan *plan.Scan, index source.Index) bool {
	wanted, banned := o.hinted(scan, "INDEX"), o.hinted(scan, "NO_INDEX")
	if wanted != nil && !slices.ContainsFunc(scan.Table.Describe().Indexes, wanted.covers) {
		wanted = nil
	}
	return o.hinted(scan, "FULL") == nil && (wanted == nil || wanted.covers(index)) && (banned == nil || !banned.covers(index))
}

// demandsIndexJoin reports whether the hints can only be met by probing an index of n.
func (o *optimizer) demandsIndexJoin(n plan.Node) bool {
	scan := indexedScan(n)
	if scan == nil {
		return false
	}
	wanted := o.hinted(scan, "INDEX")
	return o.hinted(scan, "USE_NL") != nil || wanted != nil && !slices.ContainsFunc(scan.Table.Describe().Indexes, func(index source.Index) bool {
		bounds, _ := indexBounds(scan, index)
		return wanted.covers(index) && len(bounds) > 0
	})
}

// leading returns the joins that a LEADING or ORDERED hint puts first, or nil.
func (s *search) leading() *candidate {
	for _, h := range s.g.hints {
		var order []*candidate
		switch h.Name {
		case "ORDERED":
			order = s.singles
		case "LEADING":
			for _, alias := range h.Args {
				i := slices.IndexFunc(s.singles, func(c *candidate) bool { return isNamed(c.driver.node, alias) })
				if i < 0 || slices.Contains(order, s.singles[i]) {
					order = nil
					break
				}
				order = append(order, s.singles[i])
			}
		}
		if len(order) == 0 {
			continue
		}
		if start := s.chain(order); start != nil {
			h.used = true
			return start
		}
		h.reason = "an outer join, a subquery or an ORDER BY needs another order"
	}
	return nil
}

// chain joins relations in the given order, or returns nil if that is not legal. As in Oracle,
// the first is the one that a hash table is built from, or that drives nested loops.
func (s *search) chain(order []*candidate) *candidate {
	start := order[0]
	if start.pending() {
		return nil
	}
	if len(order) == 1 {
		second := s.smallest(s.singles, start.set, false)
		if second == nil {
			return start
		}
		order = append(order, s.singles[bits.TrailingZeros64(uint64(second.set&^start.set))])
	}
	for i, next := range order[1:] {
		streamed, canStream := s.join(start, next, true)
		built, canBuild := s.join(next, start, true)
		switch {
		case canBuild && built.index == nil && (i == 0 && streamed.index == nil || built.cost < streamed.cost || !canStream):
			start = &built
		case canStream:
			start = &streamed
		case canBuild:
			start = &built
		default:
			return nil
		}
	}
	return start
}

// reportHints notes each hint that the finished plan does not follow, and why.
func reportHints(o *optimizer) {
	for _, h := range o.hints {
		if reason := o.whyUnused(h); reason != "" {
			text := h.Name
			if len(h.Args) > 0 {
				text += "(" + strings.Join(h.Args, " ") + ")"
			}
			o.note("hint %s was not used: %s", text, reason)
		}
	}
}

func (o *optimizer) whyUnused(h *hint) string {
	switch h.Name {
	case "GATHER_PLAN_STATISTICS", "ACCELERATE", "NO_ACCELERATE":
		return ""
	case "PARALLEL", "NO_PARALLEL", "NOPARALLEL":
		return h.reason
	case "ORDERED":
	case "LEADING", "USE_HASH", "USE_NL", "INDEX", "NO_INDEX", "FULL":
		if len(h.Args) == 0 {
			return "it names no table"
		}
	default:
		return "Lakebook has no such hint"
	}
	if o.settings.NoRewrites {
		return "rewrites are switched off"
	}
	for _, alias := range h.tables() {
		if !slices.ContainsFunc(o.plans, func(branch *plan.Branch) bool { return isNamed(branch.Plan, alias) }) {
			return "no table in the plan has the alias " + alias
		}
		if reason := o.whyNotRead(h, alias); reason != "" {
			return reason
		}
	}
	if (h.Name == "LEADING" || h.Name == "ORDERED") && !h.used {
		return cmp.Or(h.reason, "its tables are not joined to each other in one query block")
	}
	return ""
}

// whyNotRead says why a table is not read or joined as a hint asks, if it is not.
func (o *optimizer) whyNotRead(h *hint, alias string) string {
	var scan *plan.Scan
	var join *plan.Join // The first that it takes part in.
	o.eachNode(func(n plan.Node) {
		if s, ok := n.(*plan.Scan); ok && scan == nil && isNamed(s, alias) {
			scan = s
		} else if j, ok := n.(*plan.Join); ok && join == nil && isNamed(j, alias) {
			join = j
		}
	})
	var index source.Index
	if join != nil && join.Index != nil && isNamed(join.Right, alias) {
		index = join.Index
	}
	switch h.Name {
	case "USE_HASH", "USE_NL":
		switch {
		case join == nil:
			return alias + " is not joined to anything"
		case h.Name == "USE_HASH" && len(join.Keys) == 0:
			return "its join has no equality to hash"
		case h.Name == "USE_NL" && len(join.Keys) > 0 && join.Index == nil:
			return "no usable index of " + alias + " has just the columns that it is joined on"
		}
	case "INDEX":
		switch {
		case scan == nil || !slices.ContainsFunc(scan.Table.Describe().Indexes, h.covers):
			return alias + " has no such index"
		case o.hinted(scan, "FULL") != nil:
			return "it conflicts with the hint FULL"
		case index == nil && scan.Index == nil:
			return "no predicate bounds the first column of the index"
		}
	}
	return ""
}
