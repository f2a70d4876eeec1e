package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// picksRow reports whether an analytic function gives another row's value.
func picksRow(name string) bool { return name == "LAG" || name == "LEAD" || picksFromFrame(name) }

func picksFromFrame(name string) bool {
	return name == "FIRST_VALUE" || name == "LAST_VALUE" || name == "NTH_VALUE"
}

// windowCall is a call that gives a number, over the whole partition.
func windowCall(name string, args ...plan.Expr) plan.WindowCall {
	return plan.WindowCall{AggregateCall: plan.AggregateCall{Column: numberColumn(name), Name: name, Args: args}}
}

// analytic adds a call to one of the block's windows, and returns the column of its result.
func (c *clause) analytic(d *function.Declaration, e *syntax.Call) (plan.Expr, error) {
	if !c.allows(allowWindows) {
		err := sqlerr.At(e.At, windowNotAllowed, "window functions are not allowed in %s", c.name)
		if c.name == "WHERE" || c.name == "HAVING" {
			err = err.WithHint("A condition on an analytic function goes in QUALIFY.")
		}
		return nil, err
	}
	k := c.block
	over, err := k.fullWindow(e.Over, len(k.written.Windows))
	if err != nil {
		return nil, err
	}
	if err := checkWindow(d, e, over); err != nil {
		return nil, err
	}
	inside := k.clause("an analytic function", c.allowed&(allowAggregates|allowAliases), &k.beforeWindows)
	window, call := &plan.Window{}, plan.WindowCall{IgnoreNulls: e.IgnoreNulls, FromLast: e.FromLast}
	if call.AggregateCall, err = inside.aggregateCall(e); err != nil {
		return nil, err
	}
	if window.Partition, err = inside.exprs(over.PartitionBy...); err != nil {
		return nil, err
	}
	if window.Order, err = sortKeys(over.OrderBy, inside.expr); err != nil {
		return nil, err
	}
	window.Partition, window.Order = instants(window.Partition), instantOrder(window.Order)
	if d.Class == function.AggregateClass || picksFromFrame(d.Name) {
		if call.Frame, err = inside.frame(over.Frame, window.Order); err != nil {
			return nil, err
		}
	}
	return k.addToWindow(window, call), c.spend(len(k.windows), e.At)
}

// fullWindow merges w with the window that it builds on, which is among the first so many.
func (k *block) fullWindow(w *syntax.Window, defined int) (syntax.Window, error) {
	if w.Base.Name == "" {
		return *w, nil
	}
	i := slices.IndexFunc(k.written.Windows[:defined], func(named syntax.NamedWindow) bool { return named.Name.Name == w.Base.Name })
	if i < 0 {
		return *w, sqlerr.At(w.Base.At, sqlerr.InvalidIdentifier, "window %s is not defined", w.Base.Name)
	}
	base, err := k.fullWindow(k.written.Windows[i].Window, i)
	if w.PartitionBy != nil || w.OrderBy != nil && base.OrderBy != nil || w.Frame != nil && base.Frame != nil {
		return base, sqlerr.At(w.At, invalidFrame, "a window can add to %s, but cannot change what it has", w.Base.Name)
	}
	if w.OrderBy != nil {
		base.OrderBy = w.OrderBy
	}
	if w.Frame != nil {
		base.Frame = w.Frame
	}
	return base, err
}

func checkWindow(d *function.Declaration, e *syntax.Call, w syntax.Window) error {
	ordered := w.OrderBy != nil
	wholePartition := d.Name == "RATIO_TO_REPORT" || d.Name == "MEDIAN" || isOrdered(d.Name) || e.Keep != nil || e.Distinct
	needsOrder := d.Class == function.AnalyticClass && !wholePartition && !picksFromFrame(d.Name)
	switch {
	case wholePartition && (ordered || w.Frame != nil):
		return sqlerr.At(e.Over.At, orderNotAllowed, "ORDER BY not allowed here: this form of %s is over the whole partition", d.Name)
	case needsOrder && !ordered && d.Name != "ROW_NUMBER":
		return sqlerr.At(e.Over.At, missingWindowOrder, "missing ORDER BY expression in the window specification of %s", d.Name)
	case needsOrder && e.Over.Frame != nil:
		return sqlerr.At(e.Over.Frame.At, invalidFrame, "%s does not take a frame", d.Name)
	}
	return nil
}

func (k *block) addToWindow(window *plan.Window, call plan.WindowCall) *plan.Column {
	if i := slices.IndexFunc(k.windows, func(other *plan.Window) bool {
		return slices.EqualFunc(other.Partition, window.Partition, plan.Identical) && sameOrder(other.Order, window.Order)
	}); i >= 0 {
		window = k.windows[i]
	} else {
		k.windows = append(k.windows, window)
	}
	for _, other := range window.Calls {
		if sameCall(other.AggregateCall, call.AggregateCall) && sameFrame(other.Frame, call.Frame) &&
			other.IgnoreNulls == call.IgnoreNulls && other.FromLast == call.FromLast {
			return other.Column
		}
	}
	window.Calls = append(window.Calls, call)
	return call.Column
}

func sameFrame(a, b plan.Frame) bool {
	same := func(x, y plan.FrameBound) bool { return x.Kind == y.Kind && plan.Identical(x.Offset, y.Offset) }
	return a.Unit == b.Unit && same(a.Start, b.Start) && same(a.End, b.End)
}

func (c *clause) frame(f *syntax.Frame, order []plan.SortKey) (frame plan.Frame, err error) {
	switch {
	case f == nil && len(order) == 0:
		return frame, nil
	case f == nil:
		return plan.Frame{Unit: plan.Range, End: plan.FrameBound{Kind: plan.CurrentRow}}, nil
	case f.Start.Kind > f.End.Kind || f.Start.Kind == syntax.UnboundedFollowing || f.End.Kind == syntax.UnboundedPreceding:
		return frame, sqlerr.At(f.At, invalidFrame, "invalid window frame: it ends before it starts")
	case f.Unit == "RANGE":
		frame.Unit = plan.Range
	case f.Unit == "GROUPS":
		frame.Unit = plan.Groups
	}
	if frame.Start, err = c.frameBound(f.Start, frame.Unit, order); err == nil {
		frame.End, err = c.frameBound(f.End, frame.Unit, order)
	}
	return frame, err
}

func (c *clause) frameBound(written syntax.FrameBound, unit plan.FrameUnit, order []plan.SortKey) (plan.FrameBound, error) {
	kinds := [...]plan.BoundKind{plan.Unbounded, plan.Preceding, plan.CurrentRow, plan.Following, plan.Unbounded}
	bound := plan.FrameBound{Kind: kinds[written.Kind]}
	if written.Offset == nil {
		return bound, nil
	}
	at := written.Offset.Span()
	offset, err := c.expr(written.Offset)
	if err != nil {
		return bound, err
	}
	offset = fold(offset)
	if constant, ok := offset.(*plan.Const); ok && (constant.Value.IsNull() || constant.Value.Exact.Sign() < 0 || constant.Value.Float < 0) {
		return bound, sqlerr.At(at, sqlerr.ArgumentOutOfRange, "a frame's offset cannot be negative or NULL")
	}
	if unit == plan.Range {
		bound.Offset, err = c.rangeEdge(offset, bound.Kind, order, at)
	} else {
		bound.Offset, err = c.convert(offset, types.Of(types.Number), at)
	}
	return bound, err
}

// rangeEdge returns the value that the ordering key has at a bound of a RANGE frame.
func (c *clause) rangeEdge(offset plan.Expr, side plan.BoundKind, order []plan.SortKey, at sqlerr.Span) (plan.Expr, error) {
	if len(order) != 1 || order[0].Expr.Type().Kind.IsBytes() {
		return nil, sqlerr.At(at, invalidFrame, "RANGE with an offset needs one ORDER BY key, a number or a time").
			WithHint("To count rows, write ROWS.")
	}
	l, key, op := c.lowering(at), order[0].Expr, "+"
	if (side == plan.Preceding) != order[0].Descending {
		op = "-"
	}
	if kind := key.Type().Kind; kind.IsDatetime() && kind != types.Date && offset.Type().Kind.IsNumeric() {
		offset = l.call("NUMTODSINTERVAL", offset, text("DAY")) // Days would drop the key's fraction.
	}
	return l.convert(l.call(op, key, offset), key.Type()), l.err
}
