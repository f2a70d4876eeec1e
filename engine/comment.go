package engine

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (st *statement) comment(s *syntax.Comment) error {
	t, err := st.table(s.Table)
	if err != nil {
		return err
	}
	if names := namesOf(st.Catalog.Columns(t)); s.Column.Name != "" && !slices.Contains(names, s.Column.Name) {
		return noSuchColumn(t.Name, s.Column, names)
	}
	st.result.Message = "Comment created."
	return st.Catalog.EditComments(t.Name, func(comments map[string]string) { comments[s.Column.Name] = s.Text })
}

func noSuchColumn(table string, column syntax.Ident, names []string) error {
	return sqlerr.At(column.Span(), sqlerr.InvalidIdentifier, "table %s has no column %s", table, column.Name).Suggest(column.Name, names)
}
