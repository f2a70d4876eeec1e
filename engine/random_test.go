package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/internal/sqlgen"
)

var (
	firstSeed     = flag.Uint64("seed", 0, "the seed of the first random query")
	randomQueries = flag.Uint64("queries", 500, "how many random queries to run")
)

// TestRandomQueries checks every rewrite and fast path against the engine without them, and that
// the order of rows does not depend on workers or batches.
func TestRandomQueries(t *testing.T) {
	const queriesPerDatabase = 250
	var session *engine.Session
	for seed := *firstSeed; seed < *firstSeed+scaled(*randomQueries, 60); seed++ {
		if session == nil || seed%queriesPerDatabase == 0 {
			session = randomTables(t, seed/queriesPerDatabase)
		}
		query := sqlgen.Query(seed, sqlgen.Lakebook)
		if err := compareSettings(t.Context(), session, query); err != nil {
			t.Errorf("seed %d: %s\n%v", seed, query, err)
		}
	}
}

func compareSettings(ctx context.Context, session *engine.Session, query string) error {
	plain, plainErr := rowsWith(ctx, session, query, engine.Settings{
		Workers: 1, NoRewrites: true, NoPruning: true, NoDictionaries: true, NoCache: true, NoFastPaths: true,
	})
	optimized, optimizedErr := rowsWith(ctx, session, query, engine.Settings{Workers: 1})
	parallel, parallelErr := rowsWith(ctx, session, query, engine.Settings{Workers: 4, BatchRows: 7})
	switch err := errors.Join(plainErr, optimizedErr, parallelErr); {
	case err != nil:
		return err
	case !slices.Equal(parallel, optimized):
		return fmt.Errorf("four workers gave %.400s\nbut one gave %.400s", summary(parallel), summary(optimized))
	}
	slices.Sort(plain)
	if slices.Sort(optimized); !slices.Equal(optimized, plain) {
		return fmt.Errorf("got %.400s\nbut with everything off %.400s", summary(optimized), summary(plain))
	}
	return nil
}

func randomTables(t *testing.T, seed uint64) *engine.Session {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	session := db.NewSession()
	statements := sqlgen.Tables(seed)
	if seed%2 == 1 { // Every other database has its large table in the lake.
		folder := filepath.ToSlash(t.TempDir())
		statements = append(statements,
			fmt.Sprintf(`EXEC DBMS_CLOUD.EXPORT_DATA(file_uri_list => '%s/part', query => 'SELECT * FROM %s', format => '{"type":"parquet"}')`, folder, sqlgen.Large),
			"DROP TABLE "+sqlgen.Large,
			fmt.Sprintf(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s', file_uri_list => '%s/*', format => '{"type":"parquet"}')`, sqlgen.Large, folder))
	}
	for _, statement := range statements {
		if _, err := session.Execute(t.Context(), statement, nil); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return session
}

func rowsWith(ctx context.Context, session *engine.Session, query string, settings engine.Settings) (rows []string, err error) {
	settings.CheckPlans = true
	session.Settings = settings
	_, err = session.Execute(ctx, query, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			var text []byte
			for column := range batch.Columns() {
				text = append(batch.AppendText(text, row, column), '|')
			}
			rows = append(rows, string(text))
		}
		return nil
	})
	return rows, err
}

func summary(rows []string) string {
	return strconv.Itoa(len(rows)) + " rows: " + strings.Join(rows, " ")
}
