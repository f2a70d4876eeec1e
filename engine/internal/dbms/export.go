package dbms

import (
	"context"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/export"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func exportRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_CLOUD.EXPORT_DATA",
		Params:  "credential_name?, file_uri_list, query, format?, operation_id?",
		Summary: "Writes a query's rows as Parquet, CSV, JSON or Arrow: to one file, to a folder, or to files whose names start with the URI.",
		Run:     exportData,
	}}
}

func exportData(c *Call) error {
	target, err := c.location("file_uri_list")
	if err != nil {
		return err
	}
	if len(objstore.SplitURIs(c.Text("file_uri_list"))) > 1 {
		return c.blame("file_uri_list", sqlerr.New(sqlerr.BadURI, "an export goes to one URI, not to a list"))
	}
	options, err := format.ParseOptions(c.Text("format"))
	if err != nil {
		return c.blame("format", err)
	}
	if !options.Has("overwrite") && !options.Has("append") && strings.HasSuffix(target.Key, "/") {
		options["append"] = true // As in Oracle, each call adds its own files.
	}
	return c.operate("EXPORT", "", func(op *operation) error {
		summary, err := c.Export(c.Ctx, c.Text("query"), target, options)
		switch op.rows = summary.Rows; {
		case err == nil:
			c.Note("%s", summary)
			return nil
		case sqlerr.From(err).Span != sqlerr.Span{}:
			return c.blame("query", within("query", c.Text("query"), err))
		}
		return c.blame(culprit(err), err)
	})
}

// Export writes the rows of a query's text to files.
func (e *Env) Export(ctx context.Context, query string, target objstore.Location, options format.Options) (export.Summary, error) {
	columns, run, err := e.Query(query)
	if err != nil {
		return export.Summary{}, err
	}
	summary, err := export.Write(ctx, export.Job{Target: target, Options: options, Columns: columns, Run: run,
		Workers: e.Settings.WorkerCount(), Budget: e.Budget})
	for _, note := range summary.Notes {
		e.Note("%s", note)
	}
	return summary, err
}
