package trino

import (
	"context"
	"fmt"
	"time"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// sighting is a file as the cluster reads it through a table over some folder.
type sighting struct {
	folder, path string
	size, rows   int64
}

// checkFiles has the cluster count the rows of each file, once. It silently finds none in a
// subfolder unless its catalog is set to look there, and its bucket may be another store's.
func (a *Accelerator) checkFiles(ctx context.Context, t *fileTable, counters *source.Counters) error {
	w := a.workspace
	unseen := func() *source.File {
		for i, file := range t.Files {
			if !w.seen[sighting{t.Folder, t.path(file.Key), file.Size, file.Rows}] {
				return &t.Files[i]
			}
		}
		return nil
	}
	if unseen() == nil {
		return nil
	}
	count := "SELECT path, size, count(*) FROM (" + t.query(`"$path" AS path, "$file_size" AS size`) + ") GROUP BY 1, 2"
	err := a.run(ctx, request{sql: count, schema: w.schema, received: &counters.Received}, func(row []any) error {
		if len(row) != 3 {
			return errMalformed
		}
		size, _ := row[1].(int64)
		rows, _ := row[2].(int64)
		w.seen[sighting{t.Folder, firstText(row), size, rows}] = true
		return nil
	})
	if file := unseen(); err == nil && file != nil {
		return sqlerr.New(remoteFailed, "the accelerator does not see the %d rows of %s", file.Rows, t.path(file.Key)).
			WithHint("Its catalog %s must read the same store, and set hive.recursive-directories=true.", a.options.Catalog)
	}
	return err
}

// checkClocks has both sides add up the times in one file, once for each timestamp column. A
// catalog silently moves some to the zone of its JVM unless it is told not to, and SQL cannot
// ask whether it has been.
func (a *Accelerator) checkClocks(ctx context.Context, t *fileTable, counters *source.Counters) error {
	w := a.workspace
	for i, column := range t.Columns {
		checked := t.Format + " " + t.path(t.Folder) + " " + column.Name
		if column.Constants != nil || column.Type.Kind != types.Timestamp || w.clocks[checked] {
			continue
		}
		key, ours, err := sumMinutes(ctx, t.FileSet, i)
		if err != nil {
			return err
		}
		if key == "" {
			continue
		}
		sum := fmt.Sprintf(`SELECT sum(date_diff('minute', TIMESTAMP '1970-01-01 00:00:00', date_trunc('minute', %s))) FROM %s WHERE "$path" = %s`,
			quoteName(column.Name), t.name, quote(t.path(key)))
		err = a.run(ctx, request{sql: sum, schema: w.schema, received: &counters.Received}, func(row []any) error {
			w.clocks[checked] = len(row) == 1 && row[0] == any(ours)
			return nil
		})
		if err != nil {
			return err
		}
		if !w.clocks[checked] {
			return sqlerr.New(remoteFailed, "the accelerator reads other times than Lakebook in column %s of %s", column.Name, t.path(key)).
				WithHint("Its catalog %s must set hive.%s.time-zone=UTC.", a.options.Catalog, t.Format)
		}
	}
	return nil
}

// sumMinutes adds up a column's minutes since 1970 in the first file that has values, if any has.
func sumMinutes(ctx context.Context, set *source.FileSet, column int) (key string, sum int64, err error) {
	for i := 0; i < len(set.Files) && key == "" && err == nil; i++ {
		err = set.Read(ctx, i, column, func(moment types.Value) {
			key, sum = set.Files[i].Key, sum+types.MomentOf(moment.Exact).Time().Truncate(time.Minute).Unix()/60
		})
	}
	return key, sum, err
}
