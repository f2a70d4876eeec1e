package dbms

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// View declares a dictionary view.
type View struct {
	Name    string // Without USER_.
	columns string // As columnsOf reads them.
	// One of these gives the rows: all at once, or those about each table and view in turn.
	rows func(context.Context, *Env) ([]Row, error)
	each func(subject) ([]Row, error)
}

// Views returns every dictionary view.
func Views() []View {
	return slices.Concat(tableViews(), keyViews(), statisticsViews(), lakeViews(), icebergViews(), cacheViews(), operationViews())
}

// Columns returns the view's columns.
func (v *View) Columns() []source.Column { return columnsOf(v.columns) }

// OpenView returns the dictionary view with a name, or nil. Each USER_ view is also an ALL_ and a
// DBA_ view, which have the owner first.
func OpenView(env *Env, name string) source.Table {
	scope, rest, _ := strings.Cut(name, "_")
	if scope != "USER" && scope != "ALL" && scope != "DBA" {
		return env.Operations.table(name)
	}
	views := Views()
	at := slices.IndexFunc(views, func(v View) bool { return v.Name == rest })
	if at < 0 {
		return nil
	}
	v, owned := views[at], scope != "USER"
	return source.Generate(name, columnsOf(either(owned, "OWNER, ", "")+v.columns), func(ctx context.Context) ([]Row, error) {
		rows, err := v.allRows(ctx, env)
		for i := 0; owned && i < len(rows); i++ {
			rows[i] = append(row(catalog.Owner), rows[i]...)
		}
		return rows, err
	})
}

func (v *View) allRows(ctx context.Context, env *Env) (rows []Row, err error) {
	if v.rows != nil {
		return v.rows(ctx, env)
	}
	tables, err := env.Catalog.Tables()
	for _, t := range tables {
		about, err := newSubject(ctx, env.Catalog, t)
		if err != nil {
			return nil, err
		}
		more, err := v.each(about)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, err
}

// only returns one row if the condition holds, and otherwise none.
func only(condition bool, cells ...any) ([]Row, error) {
	return either(condition, []Row{row(cells...)}, nil), nil
}
