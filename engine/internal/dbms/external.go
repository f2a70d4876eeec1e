package dbms

import (
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func externalRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_CLOUD.CREATE_EXTERNAL_TABLE",
		Params:  "table_name, credential_name?, file_uri_list?, column_list?, field_list?, format?",
		Summary: "Makes a table of files, which every query lists afresh. With no column_list, the columns are inferred.",
		Commits: true, Run: createExternalTable,
	}, {
		Name:    "DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE",
		Params:  "table_name, credential_name?, partitioning_clause?, file_uri_list?, column_list?, field_list?, format?",
		Summary: "Makes a table with the partitions of a clause or, from a file_uri_list, with one for each folder that is there now.",
		Commits: true, Run: createPartitionedTable,
	}, {
		Name:    "DBMS_CLOUD.SYNC_EXTERNAL_PART_TABLE",
		Params:  "table_name, schema_name?, update_columns?",
		Summary: "Adds and drops partitions to match the folders that are there now, and with update_columns, columns too.",
		Commits: true, Run: syncPartitionedTable,
	}, {
		Name:    "DBMS_CLOUD.CREATE_HYBRID_PART_TABLE",
		Params:  "table_name, credential_name?, partitioning_clause, column_list?, field_list?, format?",
		Summary: "Makes a table whose partitions with an EXTERNAL LOCATION are files, and whose others take DML.",
		Commits: true, Run: createHybridTable,
	}}
}

func createExternalTable(c *Call) error {
	draft, keys, err := c.draft()
	if err != nil {
		return err
	}
	if draft.URIs == "" && !draft.IsIceberg() {
		return sqlerr.New(wrongArguments, "wrong arguments in the call of %s: file_uri_list is needed", c.routine.Name).
			WithHint("Only a table in an Iceberg catalog has none.")
	}
	return c.create(draft, keys, false)
}

// draft reads the arguments that describe files: table_name, credential_name, file_uri_list,
// column_list, field_list and format.
func (c *Call) draft() (draft lake.Definition, keys objstore.Credential, err error) {
	draft.URIs = c.Text("file_uri_list")
	if draft.Name, err = c.Name("table_name"); err != nil {
		return draft, keys, err
	}
	if draft.Credential, keys, err = c.Keys(); err != nil {
		return draft, keys, err
	}
	if draft.Format, err = format.ParseOptions(c.Text("format")); err != nil {
		return draft, keys, c.blame("format", err)
	}
	if !lake.DescribesItself(draft.Format) { // Otherwise columns are matched by name, and a field_list says nothing.
		if err := c.Refuse("field_list"); err != nil {
			return draft, keys, sqlerr.From(err).WithHint("Give the fields in column_list, and their layout in format.")
		}
	}
	draft.Columns, err = parseColumns(c.Text("column_list"))
	return draft, keys, c.blame("column_list", err)
}

func parseColumns(list string) (columns []format.Column, err error) {
	if list == "" {
		return nil, nil
	}
	definitions, err := syntax.ParseColumns(list)
	if err != nil {
		return nil, within("column_list", list, err)
	}
	for _, d := range definitions {
		if d.Default != nil || d.NotNull {
			return nil, sqlerr.New(sqlerr.NotOnExternalTables, "column %s of an external table cannot have a default or be NOT NULL", d.Name.Name)
		}
		columns = append(columns, format.Column{Name: d.Name.Name, Type: d.Type})
	}
	return columns, nil
}

// within says where in an argument's text an error is, since its span is not the statement's.
func within(param, text string, err error) error {
	const shown = 30
	e := *sqlerr.From(err)
	if rest := []rune(text[min(e.Span.Start, len(text)):]); len(rest) == 0 {
		e.Message += ", at the end of " + param
	} else {
		e.Message += ", in " + param + " at: " + objstore.Redact(string(rest[:min(len(rest), shown)]))
	}
	return &e
}

// create looks at a draft's files, and adds the table to the catalog. A hybrid one has rows as well.
func (c *Call) create(draft lake.Definition, keys objstore.Credential, isHybrid bool) error {
	if err := c.Catalog.CheckFree(draft.Name); err != nil {
		return c.blame("table_name", err)
	}
	files, err := c.Catalog.Define(c.Ctx, draft, keys)
	if err != nil {
		return c.blame(culprit(err), err)
	}
	for _, warning := range files.Warnings() {
		c.Note("%s", warning)
	}
	t := &catalog.Table{Name: draft.Name, Created: c.Now, Files: files}
	if err := t.CheckPartitions(); err != nil {
		return c.blame("partitioning_clause", err)
	}
	if isHybrid {
		schema := &store.Schema{Name: t.Name}
		for _, column := range files.Columns {
			schema.AddColumn(store.Column{Name: column.Name, Type: column.Type})
		}
		t.RowsID = c.Catalog.Tx.CreateTable(schema)
	}
	return c.Catalog.Put(t)
}

// culprit returns the parameter that an error about files is most likely due to.
func culprit(err error) string {
	switch sqlerr.From(err).Code {
	case sqlerr.BadFormatOption:
		return "format"
	case sqlerr.InvalidIdentifier:
		return "column_list"
	case sqlerr.NotAuthorized:
		return "credential_name"
	}
	return "file_uri_list"
}
