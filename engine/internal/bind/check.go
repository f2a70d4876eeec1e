package bind

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	checkViolated sqlerr.Code = 2290
	checkVaries   sqlerr.Code = 2436
)

// Check is a CHECK constraint.
type Check struct {
	Name, Condition string
	Columns         map[string]int // Positions in the row, by the names that Condition has for them.
}

// CheckColumns binds the condition of a new CHECK constraint, and returns the positions of the
// columns that it uses.
func CheckColumns(ctx context.Context, env Env, columns []source.Column, condition syntax.Expr) (used []int, err error) {
	fields := make([]field, len(columns))
	for i, column := range columns {
		fields[i] = field{name: column.Name, column: newColumn(column.Name, column.Type)}
	}
	bound, err := (&binder{ctx: ctx, env: env}).checkCondition(condition, fields)
	if err != nil {
		return nil, err
	}
	if plan.Any(bound, variesOverTime) {
		return nil, sqlerr.At(condition.Span(), checkVaries, "a CHECK constraint cannot depend on the time, the user or chance")
	}
	for i, f := range fields {
		if plan.Uses(bound, f.column) {
			used = append(used, i)
		}
	}
	return used, nil
}

func variesOverTime(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && (call.Fn.Volatile || slices.Contains(
		[]string{"SYSDATE", "CURRENT_DATE", "SYSTIMESTAMP", "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "USER", "SYS_CONTEXT"}, call.Fn.Name))
}

// checkCondition binds with the standard formats, so that a constraint means the same in every session.
func (b *binder) checkCondition(condition syntax.Expr, fields []field) (plan.Expr, error) {
	formats := &b.env.Functions.Formats
	defer func(session function.Formats) { *formats = session }(*formats)
	*formats = function.Formats{}
	return (&clause{binder: b, name: "a CHECK constraint", scope: &scope{fields: fields}}).predicate(condition)
}

// Violations binds a query that fails if a row of the target breaks one of its checks.
func Violations(ctx context.Context, env Env, target Target, at sqlerr.Span) (*plan.Query, error) {
	c, r := &change{binder: &binder{ctx: ctx, env: env}, target: target}, scan(target.Table)
	err := c.enforceChecks(r, r.fields, nil, at)
	r.fields = nil
	return c.result(r), err
}

// enforceChecks makes r fail at a row for which a check is false, unless that row is to be deleted.
func (c *change) enforceChecks(r *relation, row []field, deletes plan.Expr, at sqlerr.Span) error {
	var conjuncts []plan.Expr
	for _, check := range c.target.Checks {
		var fields []field
		for _, name := range slices.Sorted(maps.Keys(check.Columns)) {
			fields = append(fields, field{name: name, column: row[check.Columns[name]].column})
		}
		err := c.inStoredText(at, check.Condition, func() error {
			written, err := syntax.ParseExpr(check.Condition)
			if err != nil {
				return err
			}
			holds, err := c.checkCondition(written, fields)
			if err != nil {
				return err
			}
			if deletes != nil {
				holds = anyOf([]plan.Expr{deletes, holds})
			}
			conjuncts = append(conjuncts, c.insist(check, holds, fields, at))
			return nil
		})
		if err != nil {
			return err
		}
	}
	r.node = filter(r.node, conjuncts...)
	return nil
}

// insist returns the condition that fails where a check does not hold, and shows the row's fields.
func (b *binder) insist(check Check, holds plan.Expr, fields []field, at sqlerr.Span) plan.Expr {
	const longest = 100
	args, names, kinds := []plan.Expr{holds}, make([]string, len(fields)), make([]types.Type, len(fields))
	for i, f := range fields {
		args, names[i], kinds[i] = append(args, f.column), f.name, f.column.Typ
	}
	return b.invoke(at, function.Insist(kinds, func(row []types.Value) error {
		values := make([]string, len(row))
		for i, value := range row {
			if values[i] = "NULL"; !value.IsNull() {
				values[i] = value.String()
			}
		}
		return sqlerr.New(checkViolated, "check constraint %s violated: %s is false for (%s) = (%.*s)",
			check.Name, check.Condition, strings.Join(names, ", "), longest, strings.Join(values, ", "))
	}), args...)
}
