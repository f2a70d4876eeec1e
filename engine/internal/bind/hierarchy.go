package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// hierarchy is a block's CONNECT BY, as it is being bound. connect.go builds its plan.
//
// All expressions are bound over fields and level, which are columns of the finished hierarchy.
// Those that apply to a candidate row or to its parent are moved there by substitution.
type hierarchy struct {
	block  *block
	source []field // Of FROM.
	fields []field

	level, isLeaf, isCycle *plan.Column // The last two are nil unless they are named.
	inherited              []inherited
	priors                 []plan.Assignment // Each PRIOR of the condition, and a column that stands for it.

	startWith, connectBy []condition
	siblings             []plan.SortKey
}

// inherited is a value that a row gets from its parent.
type inherited struct {
	column *plan.Column
	root   plan.Expr // Its value in a root.
	// child gives its value in any other row, from the means of reading the parent and the row.
	child func(parent, row plan.Substitution) plan.Expr
}

func newHierarchy(k *block, source []field) *hierarchy {
	return &hierarchy{block: k, source: source, fields: renewed(source), level: numberColumn("LEVEL")}
}

func (h *hierarchy) bindClauses(q *syntax.Query) (err error) {
	k, written := h.block, h.block.written.ConnectBy
	if h.startWith, err = k.clause("START WITH", inConnectBy, nil).conditions(written.StartWith); err != nil {
		return err
	}
	if len(h.priors) > 0 {
		return sqlerr.At(written.StartWith.Span(), pseudoColumnNotAllowed, "PRIOR is not allowed in START WITH")
	}
	if h.connectBy, err = k.clause("CONNECT BY", inConnectBy, nil).conditions(written.Condition); err != nil || !q.OrderSiblings {
		return err
	}
	c := k.clause("ORDER SIBLINGS BY", allowAliases|inConnectBy, nil)
	priors := len(h.priors)
	h.siblings, err = sortKeys(q.OrderBy, func(e syntax.Expr) (plan.Expr, error) {
		switch i, ok, err := sortPosition(e, len(k.items)); {
		case err != nil || ok && k.items[i].written == nil:
			return k.items[i].bound, err
		case ok:
			e = k.items[i].written
		}
		return c.expr(e)
	})
	if len(h.priors) > priors {
		return sqlerr.At(q.OrderBy[0].Expr.Span(), pseudoColumnNotAllowed, "PRIOR is not allowed in ORDER SIBLINGS BY")
	}
	return err
}

// pseudoColumns returns the hierarchy's own columns that the block may have named.
func (h *hierarchy) pseudoColumns() []*plan.Column {
	columns := []*plan.Column{h.level, h.isLeaf, h.isCycle}
	for _, value := range h.inherited {
		columns = append(columns, value.column)
	}
	return columns
}

// pseudoColumn returns the one with the given name, or nil.
func (h *hierarchy) pseudoColumn(c *clause, name syntax.Ident) (plan.Expr, error) {
	column := &h.isLeaf
	switch name.Name {
	case "LEVEL":
		return h.level, nil
	case "CONNECT_BY_ISLEAF":
	case "CONNECT_BY_ISCYCLE":
		if column = &h.isCycle; !h.block.written.ConnectBy.NoCycle {
			return nil, sqlerr.At(name.At, needsNoCycle, "NOCYCLE keyword is required with CONNECT_BY_ISCYCLE")
		}
	default:
		return nil, nil
	}
	if c.allows(inConnectBy) {
		return nil, sqlerr.At(name.At, pseudoColumnNotAllowed, "%s is not allowed in %s", name.Name, c.name)
	}
	if *column == nil {
		*column = numberColumn(name.Name)
	}
	return *column, nil
}

// rowNumber is ROWNUM in the condition. Over DUAL, which is its only common use, it is LEVEL.
func (h *hierarchy) rowNumber(at sqlerr.Span) (plan.Expr, error) {
	if !h.isOverOneRow() {
		return nil, unimplemented(at, "ROWNUM in CONNECT BY over a table").WithHint("Use LEVEL.")
	}
	return h.level, nil
}

func (h *hierarchy) isOverOneRow() bool {
	from := h.block.from
	return len(from) == 0 || len(from) == 1 && hasOneRow(from[0].node)
}

func needsHierarchy(at sqlerr.Span, what string) error {
	return sqlerr.At(at, needsConnectBy, "CONNECT BY clause required in this query block for %s", what)
}

// hierarchyOperand binds the operand of PRIOR, CONNECT_BY_ROOT or SYS_CONNECT_BY_PATH.
func (c *clause) hierarchyOperand(what string, e syntax.Expr, at sqlerr.Span) (*hierarchy, plan.Expr, error) {
	if c.block == nil || c.block.hierarchy == nil {
		return nil, nil, needsHierarchy(at, what)
	}
	if c.allows(inConnectBy) && what != "PRIOR" {
		return nil, nil, sqlerr.At(at, notAllowedInConnectBy, "%s is not allowed in %s", what, c.name)
	}
	h := c.block.hierarchy
	priors := len(h.priors)
	operand, err := c.block.clause(what, inConnectBy, nil).expr(e)
	if len(h.priors) > priors {
		return nil, nil, unimplemented(at, "PRIOR inside "+what)
	}
	return h, operand, err
}

func (c *clause) hierarchyOperator(e *syntax.Unary) (plan.Expr, error) {
	h, operand, err := c.hierarchyOperand(e.Op, e.Operand, e.At)
	if err != nil {
		return nil, err
	}
	value := inherited{column: newColumn(e.Op, operand.Type()), root: operand}
	switch {
	case c.allows(inConnectBy):
		h.priors = append(h.priors, plan.Assignment{Column: value.column, Expr: operand})
		return value.column, nil
	case e.Op == "PRIOR":
		value.root, value.child = null(operand.Type()), func(parent, _ plan.Substitution) plan.Expr { return parent.In(operand) }
	default:
		value.child = func(parent, _ plan.Substitution) plan.Expr { return parent[value.column] }
	}
	return h.inherit(value), nil
}

func (c *clause) pathFunction(e *syntax.Call) (plan.Expr, error) {
	l := c.lowering(e.At)
	joined := &syntax.Binary{Place: e.Place, Op: "||", Left: e.Args[1].Value, Right: e.Args[0].Value}
	h, step, err := c.hierarchyOperand("SYS_CONNECT_BY_PATH", joined, e.At)
	if err != nil {
		return nil, err
	}
	return h.inherit(appending(l, "SYS_CONNECT_BY_PATH", step)), l.err
}

// appending is text to which each row, from the root down, adds a step.
func appending(l *lowering, name string, step plan.Expr) inherited {
	column := newColumn(name, types.Of(types.Varchar))
	longer := l.call("||", column, step)
	return inherited{column, step, func(parent, row plan.Substitution) plan.Expr {
		return plan.WithOperands(longer, []plan.Expr{parent[column], row.In(step)})
	}}
}

// inherit returns the column of value, or of one like it, so that GROUP BY can tell they are one.
func (h *hierarchy) inherit(value inherited) *plan.Column {
	rule := func(v inherited) plan.Expr { return v.child(plan.Substitution{v.column: null(v.column.Typ)}, nil) }
	i := slices.IndexFunc(h.inherited, func(other inherited) bool {
		return plan.Identical(other.root, value.root) && plan.Identical(rule(other), rule(value))
	})
	if i < 0 {
		i, h.inherited = len(h.inherited), append(h.inherited, value)
	}
	return h.inherited[i].column
}
