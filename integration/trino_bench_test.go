//go:build integration && trino

package integration

import "testing"

// BenchmarkAccelerator times queries here with no cache, and on a warm cluster in a new session
// and in one that has run them before.
func BenchmarkAccelerator(b *testing.B) { benchmarkOn(b, newUser(b).startCluster()) }

func benchmarkOn(b *testing.B, c cluster) {
	a := newAnalyst(b, c)
	a.session.Settings.NoCache = true
	a.copySample()
	a.external("tiny", "awkward/*.parquet", parquet)
	for _, test := range []struct{ name, query string }{
		{"12 rows", "SELECT id FROM tiny WHERE x > 0.2d"},
		{"25 files", "SELECT channel, COUNT(*), SUM(transaction_amount) FROM bronze GROUP BY channel"},
		{"730 files", "SELECT customer_value_tier, COUNT(*), SUM(transaction_amount) FROM silver GROUP BY customer_value_tier"},
	} {
		measure := func(way, query string, prepare func()) {
			b.Run(test.name+"/"+way, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					prepare()
					b.StartTimer()
					a.rows(query)
				}
			})
		}
		a.rows(accelerated(test.query))
		measure("here", test.query, func() {})
		measure("first", accelerated(test.query), a.connect)
		measure("again", accelerated(test.query), func() {})
	}
}
