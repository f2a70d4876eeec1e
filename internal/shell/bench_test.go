package shell

import (
	"io"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/render"
)

// BenchmarkMillionRows prints a million rows of a number, a decimal, a text and a timestamp.
func BenchmarkMillionRows(b *testing.B) {
	options := Options{Database: b.TempDir(), Format: render.CSVFormat, Stdout: io.Discard, Stderr: io.Discard}
	run := func(b *testing.B, script string) {
		if err := Run(b.Context(), strings.NewReader(script), options); err != nil {
			b.Fatal(err)
		}
	}
	run(b, `CREATE TABLE t AS SELECT LEVEL AS id, MOD(LEVEL * 7919, 100000) / 100 AS amount,
		'user' || MOD(LEVEL, 5000) || '@example.com' AS email, DATE '2024-01-01' + LEVEL / 1440 AS seen
		FROM dual CONNECT BY LEVEL <= 1000000`)
	for _, options.Format = range []render.Format{render.TableFormat, render.CSVFormat, render.JSONFormat} {
		b.Run(string(options.Format), func(b *testing.B) {
			for b.Loop() {
				run(b, "SELECT * FROM t")
			}
		})
	}
}
