package engine

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/export"
)

// Export writes a query's rows to files: to one, if to.URIs has the extension of a format, and
// otherwise to a folder. The options are those of DBMS_CLOUD.EXPORT_DATA, but a CSV file has a
// header unless they say otherwise. An error's Span is in query.
func (s *Session) Export(ctx context.Context, query string, to Files) (*Result, error) {
	return s.run(ctx, func(st *statement) error {
		st.text = query
		return st.atomically(func() error {
			options, keys, err := st.resolve(to)
			if err != nil {
				return err
			}
			target, err := s.db.objects.Locate(to.URIs, keys)
			if err != nil {
				return err
			}
			kind, isFile := export.KindOf(options, target.Key)
			if kind == "csv" && !options.Has("header") {
				options["header"] = true
			}
			if !isFile && !target.HasWildcard() {
				target.Key = target.Root()
			}
			summary, err := st.Export(st.ctx, query, target, options)
			st.result.Rows, st.result.Message = summary.Rows, summary.String()
			return err
		})
	})
}

// IsFormula reports whether a spreadsheet that found text in a CSV file might evaluate it.
func IsFormula(text []byte) bool { return export.IsFormula(text) }
