//go:build integration

package integration

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/lakebook/lakebook/internal/sqlgen"
)

var (
	firstDatabase   = flag.Uint64("seed", 0, "the seed of the first random database")
	randomDatabases = flag.Uint64("databases", 10, "how many random databases to query, with 1,000 queries each")
)

func TestRandomQueriesAgreeWithDuckDB(t *testing.T) {
	const queriesPerDatabase = 1000
	u := newUser(t)
	for seed := *firstDatabase; seed < *firstDatabase+*randomDatabases; seed++ {
		script := map[string][]string{"tables": sqlgen.Tables(seed)}
		for i := range uint64(queriesPerDatabase) {
			script["queries"] = append(script["queries"], sqlgen.Query(seed*queriesPerDatabase+i, sqlgen.Portable))
		}
		text, err := json.Marshal(script)
		u.must(err)
		path := filepath.Join(u.home, "script.json")
		u.must(os.WriteFile(path, text, 0o600))
		t.Logf("seed %d: %s", seed, u.python("random_queries.py", path))
	}
}
