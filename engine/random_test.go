package engine_test

import (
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

// TestRandomQueries checks every rewrite and fast path against the engine without them.
func TestRandomQueries(t *testing.T) {
	const queriesPerDatabase = 250
	plain := engine.Settings{
		CheckPlans: true, Workers: 1, NoRewrites: true, NoPruning: true, NoDictionaries: true, NoCache: true, NoFastPaths: true,
	}
	optimized := []engine.Settings{{CheckPlans: true}, {CheckPlans: true, BatchRows: 3, Workers: 4}}
	var session *engine.Session
	for seed := *firstSeed; seed < *firstSeed+*randomQueries; seed++ {
		if session == nil || seed%queriesPerDatabase == 0 {
			session = randomTables(t, seed/queriesPerDatabase)
		}
		query := sqlgen.Query(seed, sqlgen.Lakebook)
		want, err := sortedRows(t, session, plain, query)
		if err != nil {
			t.Errorf("seed %d, without rewrites: %v\n%s", seed, err, query)
			continue
		}
		if got, err := sortedRows(t, session, optimized[seed%2], query); err != nil || !slices.Equal(got, want) {
			t.Errorf("seed %d: %s\ngot %.400s, %v\nwant %.400s", seed, query, summary(got), err, summary(want))
		}
	}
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

func sortedRows(t *testing.T, session *engine.Session, settings engine.Settings, query string) (rows []string, err error) {
	session.Settings = settings
	_, err = session.Execute(t.Context(), query, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			var text []byte
			for column := range batch.Columns() {
				text = append(batch.AppendText(text, row, column), '|')
			}
			rows = append(rows, string(text))
		}
		return nil
	})
	slices.Sort(rows)
	return rows, err
}

func summary(rows []string) string {
	return strconv.Itoa(len(rows)) + " rows: " + strings.Join(rows, " ")
}
