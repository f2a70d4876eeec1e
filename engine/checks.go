package engine

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// addChecks adds CHECK constraints to a schema.
func (st *statement) addChecks(schema *store.Schema, written []syntax.Check) error {
	columns := make([]source.Column, len(schema.Columns))
	for i, c := range schema.Columns {
		columns[i] = source.Column{Name: c.Name, Type: c.Type}
	}
	for _, w := range written {
		if err := refuseBinds(w.Text, w.Condition.Span()); err != nil {
			return err
		}
		used, err := bind.CheckColumns(st.ctx, st.bindEnv(), columns, w.Condition)
		if err != nil {
			return err
		}
		taken, err := st.takenNames(schema)
		if err != nil {
			return err
		}
		check := store.Check{Name: constraintName(w.Name, taken), Condition: w.Text, Columns: map[string]int{}}
		if taken[check.Name] {
			return nameTaken(w.Name)
		}
		for _, at := range used {
			check.Columns[columns[at].Name] = schema.Columns[at].ID
		}
		schema.Checks = append(schema.Checks, check)
	}
	return nil
}

// target describes a table, as it is now, for the binder to change.
func (st *statement) target(t *catalog.Table) (target bind.Target, err error) {
	schema := st.Catalog.Rows(t).Schema
	for _, column := range schema.Columns {
		target.Defaults = append(target.Defaults, bind.Default{Text: column.Default, OnNull: column.OnNull, Always: column.Always})
	}
	for _, check := range schema.Checks {
		positions := make(map[string]int, len(check.Columns))
		for name, id := range check.Columns {
			positions[name] = schema.Position(id)
		}
		target.Checks = append(target.Checks, bind.Check{Name: check.Name, Condition: check.Condition, Columns: positions})
	}
	target.Table, err = st.Catalog.Open(st.ctx, t, catalog.Part{})
	return target, err
}

// validateChecks fails if a row that the table has breaks one of its CHECK constraints.
func (st *statement) validateChecks(t *catalog.Table, at sqlerr.Span) error {
	if len(st.Catalog.Rows(t).Schema.Checks) == 0 {
		return nil
	}
	st.Catalog.Forget()
	target, err := st.target(t)
	if err != nil {
		return err
	}
	query, err := bind.Violations(st.ctx, st.bindEnv(), target, at)
	if err != nil {
		return err
	}
	return st.runPlan(query, "SELECT", func(*vector.Batch) error { return nil })
}

// dropCheck reports whether the schema had a CHECK constraint with the name.
func dropCheck(schema *store.Schema, name string) bool {
	before := len(schema.Checks)
	schema.Checks = slices.DeleteFunc(schema.Checks, func(check store.Check) bool { return check.Name == name })
	return len(schema.Checks) < before
}
