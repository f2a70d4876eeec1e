package exec

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// cutoff is a value of the first key, past which no row can be among the first.
type cutoff struct {
	key    plan.SortKey
	column *plan.Column // In the scan that applies it.
	domain atomic.Pointer[source.Domain]
	final  *source.Domain // If set, it holds all of the first rows, so the table may prune by it.
}

func (c *cutoff) tighten(worst types.Value) {
	domain := &source.Domain{High: worst}
	switch {
	case worst.IsNull() && !c.key.NullsFirst:
		return
	case worst.IsNull():
		domain = &source.Domain{OnlyNull: true}
	case c.key.Descending:
		domain = &source.Domain{Low: worst}
	}
	if old := c.domain.Load(); old == nil || domain.OnlyNull || old.Contains(worst) {
		c.domain.Store(domain)
	}
}

func (c *cutoff) newStep(column int) *step {
	return &step{
		selector: &cutoffTest{cutoff: c}, columns: []int{column}, alsoNulls: c.key.NullsFirst,
		domain: c.domain.Load,
	}
}

type cutoffTest struct {
	*cutoff
	applied *source.Domain
	test    *eval.DomainTest
	flat    vector.Vector
	sel     vector.Selection
	flags   []bool
}

func (t *cutoffTest) Select(in *vector.Batch) (vector.Selection, error) {
	domain := t.domain.Load()
	if domain == nil {
		return vector.All(in.Rows), nil
	}
	if domain != t.applied {
		t.applied, t.test = domain, eval.NewDomainTest(*domain)
	}
	v := in.Columns[0].Flat(&t.flat)
	if t.sel = t.test.Select(t.sel, v); t.key.NullsFirst && compute.AnyNull(v) {
		t.flags = append(t.flags[:0], v.Nulls...)
		for _, row := range t.sel {
			t.flags[row] = true
		}
		t.sel = compute.SelectFlags(t.sel, t.flags, true)
	}
	return t.sel, nil
}
