package trino

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lakebook/lakebook/engine/internal/source"
)

// A schema's name says when it was made. Its owner uses it only while it is young, so anyone may
// drop one that is old, and a crash needs no record.
const (
	schemaName = "lakebook_%d_%08x"
	usedFor    = time.Hour
	keptFor    = 6 * time.Hour // Allows for long statements, and for clocks that differ.
)

// workspace is a schema on the cluster, and what is known to be in it.
type workspace struct {
	schema  string
	made    time.Time
	created map[string]bool
	seen    map[sighting]bool
	clocks  map[string]bool // The timestamp columns that it reads as we do.
}

// prepare makes sure that the tables exist and are read rightly, and returns their schema.
func (a *Accelerator) prepare(ctx context.Context, tables []*fileTable, counters *source.Counters) (schema string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// By the wall clock, which goes on while the machine sleeps.
	if now := time.Now().Round(0); a.workspace == nil || now.Sub(a.workspace.made) > usedFor {
		schema = fmt.Sprintf(schemaName, now.Unix(), rand.Uint32())
		a.schemas = append(a.schemas, schema)
		if err := a.run(ctx, request{sql: "CREATE SCHEMA " + a.qualified(schema)}, nil); err != nil {
			return "", err
		}
		a.workspace = &workspace{schema, now, map[string]bool{}, map[sighting]bool{}, map[string]bool{}}
	}
	w := a.workspace
	for _, table := range tables {
		if !w.created[table.name] {
			if err := a.run(ctx, request{sql: "CREATE TABLE IF NOT EXISTS " + table.name + " " + table.definition, schema: w.schema}, nil); err != nil {
				return "", err
			}
			w.created[table.name] = true
		}
		if err := a.checkFiles(ctx, table, counters); err != nil {
			return "", err
		}
		if err := a.checkClocks(ctx, table, counters); err != nil {
			return "", err
		}
	}
	return w.schema, nil
}

// sweep drops the schemas that are too old to be in use.
func (a *Accelerator) sweep(ctx context.Context) error {
	var old []string
	err := a.run(ctx, request{sql: "SHOW SCHEMAS FROM " + quoteName(a.options.Catalog) + " LIKE 'lakebook%'"}, func(row []any) error {
		var made int64
		var tag uint32
		name := firstText(row)
		if _, err := fmt.Sscanf(name, schemaName, &made, &tag); err == nil && name == fmt.Sprintf(schemaName, made, tag) && time.Since(time.Unix(made, 0)) > keptFor {
			old = append(old, name)
		}
		return nil
	})
	a.drop(ctx, old)
	return err
}

// drop passes over failures: a schema may be another user's, and what is left is swept later.
func (a *Accelerator) drop(ctx context.Context, schemas []string) {
	for _, schema := range schemas {
		_ = a.run(ctx, request{sql: "DROP SCHEMA IF EXISTS " + a.qualified(schema) + " CASCADE"}, nil)
	}
}

func (a *Accelerator) qualified(schema string) string {
	return quoteName(a.options.Catalog) + "." + schema
}
