package dbms

import (
	"cmp"
	"maps"
	"math"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func loadRoutines() []Routine {
	const partitioned = "table_name, partition_name?, subpartition_name?, schema_name?, rowcount?, partition_key_validation?, stop_on_error?, operation_id?"
	return []Routine{{
		Name:    "DBMS_CLOUD.COPY_DATA",
		Params:  "table_name, credential_name?, file_uri_list, schema_name?, field_list?, format?, operation_id?",
		Summary: "Loads files into a table and commits, or loads nothing. USER_LOAD_OPERATIONS names the table of rejected rows.",
		Commits: true, Run: copyData,
	}, {
		Name:    "DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE",
		Params:  "table_name, schema_name?, rowcount?, stop_on_error?, operation_id?",
		Summary: "Reads every column of an external table. With stop_on_error => FALSE, it collects all the bad rows.",
		Run:     validateTable,
	}, {
		Name: "DBMS_CLOUD.VALIDATE_EXTERNAL_PART_TABLE", Params: partitioned,
		Summary: "Is VALIDATE_EXTERNAL_TABLE for a partitioned table, or one of its partitions.",
		Run:     validateTable,
	}, {
		Name: "DBMS_CLOUD.VALIDATE_HYBRID_PART_TABLE", Params: partitioned,
		Summary: "Is VALIDATE_EXTERNAL_TABLE for a hybrid table's external partitions, or one of them.",
		Run:     validateTable,
	}, {
		Name: "DBMS_CLOUD.DELETE_OPERATION", Params: "id",
		Summary: "Removes an operation from USER_LOAD_OPERATIONS, with its rejected rows.",
		Run:     deleteOperation,
	}, {
		Name: "DBMS_CLOUD.DELETE_ALL_OPERATIONS", Params: "type?",
		Summary: "Removes every operation, or those of a type such as COPY, from USER_LOAD_OPERATIONS.",
		Run:     deleteAllOperations,
	}}
}

func copyData(c *Call) error {
	t, err := c.Table("table_name")
	if err != nil {
		return err
	}
	if t.RowsID == "" {
		return c.blame("table_name", sqlerr.New(sqlerr.NotOnExternalTables, "%s is not a table that rows can be loaded into", t.Name))
	}
	draft, keys, err := c.draft()
	if err != nil {
		return err
	}
	for _, column := range c.Catalog.LoadedColumns(t) {
		draft.Columns = append(draft.Columns, format.Column{Name: column.Name, Type: column.Type, Required: column.NotNull})
	}
	return c.operate("COPY", t.Name, func(op *operation) error {
		definition, err := c.Catalog.Define(c.Ctx, draft, keys)
		if err != nil {
			return c.blame(culprit(err), err)
		}
		for _, warning := range definition.Warnings() {
			c.Note("%s", warning)
		}
		if len(definition.Columns) > len(draft.Columns) {
			return c.blame("format", sqlerr.New(sqlerr.InvalidIdentifier, "%s has no column for the partition key %s",
				t.Name, definition.Columns[len(draft.Columns)].Name))
		}
		files, err := c.Catalog.OpenDefinition(c.Ctx, definition, keys, catalog.Part{})
		if err != nil {
			return err
		}
		files.OnReject, files.Loading = op.reject, true
		op.rows, err = c.Load(t, files)
		if err == nil {
			c.Note("Rows loaded into %s: %d.%s", t.Name, op.rows, op.rejectedNote())
		}
		return err
	})
}

func validateTable(c *Call) error {
	t, err := c.externalTable()
	if err != nil {
		return err
	}
	files, err := c.filesToValidate(t)
	if err != nil {
		return err
	}
	limit, err := c.Number("rowcount", 0)
	if err != nil {
		return err
	}
	return c.operate("VALIDATE", t.Name, func(op *operation) error {
		files.OnReject = op.reject
		if op.rows, err = c.readAll(files, files.Width(), int64(min(max(limit, 0), 1<<62))); err == nil {
			c.Note("Valid rows in %s: %d.%s", t.Name, op.rows, op.rejectedNote())
		}
		return err
	})
}

func (c *Call) filesToValidate(t *catalog.Table) (*lake.Table, error) {
	if err := c.Refuse("subpartition_name"); err != nil {
		return nil, err
	}
	if checkKeys, err := c.Bool("partition_key_validation", false); checkKeys || err != nil {
		return nil, c.Refuse("partition_key_validation")
	}
	stop, err := c.Bool("stop_on_error", true)
	if err != nil {
		return nil, err
	}
	partition, err := c.Name("partition_name")
	if err != nil {
		return nil, err
	}
	table, definition := *t, *t.Files
	if table.Files = &definition; !stop {
		definition.Format = format.Options{}
		maps.Copy(definition.Format, t.Files.Format)
		definition.Format["rejectlimit"] = "unlimited"
	}
	defer c.Catalog.Forget() // So that no query is given this view of the files.
	return c.Catalog.OpenFiles(c.Ctx, &table, catalog.Part{Partition: partition})
}

// readAll decodes a table's first columns, and counts the rows. A limit of 0 is none.
func (c *Call) readAll(table source.Table, columns int, limit int64) (int64, error) {
	request := source.Request{Limit: limit, Settings: c.Settings, Counters: c.Watch()}
	for column := range columns {
		request.Columns = append(request.Columns, column)
	}
	workers := c.Settings.WorkerCount()
	if limit > 0 {
		workers, request.Settings.BatchRows = 1, 1 // Exactly the first rows are judged.
	} else {
		limit = math.MaxInt64
	}
	scan, err := table.Scan(c.Ctx, request)
	if err != nil {
		return 0, err
	}
	defer scan.Close()
	var rows atomic.Int64
	err = parallel.For(c.Ctx, workers, workers, func(_, _ int) error {
		for reader := scan.NewReader(); rows.Load() < limit; {
			if _, ok, err := reader.NextMorsel(); !ok {
				return err
			}
			for n := 1; n > 0 && rows.Load() < limit; rows.Add(int64(n)) {
				var err error
				n, err = reader.NextBatch()
				for column := 0; column < columns && n > 0 && err == nil; column++ {
					_, err = reader.Column(column, nil)
				}
				if err = cmp.Or(err, c.Ctx.Err()); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return rows.Load(), err
}
