package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lakebook/lakebook/engine"
)

const ordersQuery = `SELECT LEVEL AS id, MOD(LEVEL * 7919, 100000) / 100 AS amount, DATE '2024-01-01' + MOD(LEVEL, 700) AS day,
	'channel ' || MOD(LEVEL, 5) AS channel, 'Order, number ' || LEVEL * 31 AS note FROM dual CONNECT BY LEVEL <= 1000000`

// BenchmarkFiles exports a million rows in each format, and scans those that are text with the cache off.
func BenchmarkFiles(b *testing.B) {
	db, err := engine.Open(engine.Options{Settings: engine.Settings{NoCache: true}})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	session, dir := db.NewSession(), b.TempDir()
	check := func(_ *engine.Result, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	check(session.Execute(b.Context(), "CREATE TABLE orders AS "+ordersQuery, nil))
	for _, kind := range []string{"parquet", "arrow", "csv", "json"} {
		file := filepath.Join(dir, "orders."+kind)
		export := func() {
			check(session.Export(b.Context(), "SELECT * FROM orders", engine.Files{URIs: file, Format: `{"overwrite":true}`}))
		}
		b.Run("export "+kind, func(b *testing.B) {
			for b.Loop() {
				export()
			}
		})
		if kind != "csv" && kind != "json" {
			continue
		}
		b.Run("scan "+kind, func(b *testing.B) {
			export()
			info, err := os.Stat(file)
			check(nil, err)
			b.SetBytes(info.Size())
			check(session.Execute(b.Context(), fmt.Sprintf("EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s_file', NULL, '%s')", kind, file), nil))
			for b.Loop() {
				check(session.Execute(b.Context(), "SELECT MAX(id), SUM(amount), MAX(day), MAX(channel), MAX(note) FROM "+kind+"_file", nil))
			}
		})
	}
}
