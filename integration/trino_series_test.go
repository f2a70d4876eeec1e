//go:build integration && trino

package integration

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/notebooks/samplelake"
)

const (
	dimension = `SELECT customer_id, COUNT(*) visits, MIN(event_timestamp) earliest, MAX(event_timestamp) latest,
		COUNT(CASE WHEN interaction_type = 'purchase' THEN 1 END) orders,
		ROUND(SUM(CASE WHEN interaction_type = 'purchase' THEN transaction_amount ELSE 0 END), 2) spent,
		MAX(email_raw) email, MAX(city_raw) city, MAX(state_raw) state, MAX(channel) channel, MAX(loyalty_tier) tier
		FROM bronze GROUP BY customer_id`
	segment = "CASE WHEN visits <= 250 THEN 'rare' WHEN visits <= 1000 THEN 'regular' ELSE 'frequent' END"
)

func seriesAggregates() []string {
	return []string{
		"SELECT COUNT(*) FROM bronze",
		"SELECT interaction_type, COUNT(*) n FROM bronze GROUP BY interaction_type ORDER BY n DESC",
		"SELECT COUNT(*), SUM(transaction_amount), AVG(transaction_amount) FROM bronze WHERE interaction_type = 'purchase'",
		"SELECT channel, COUNT(*), SUM(transaction_amount) FROM bronze GROUP BY channel",
		dimension,
		`SELECT customer_id, email, visits, n, spend FROM customers JOIN (SELECT customer_id, COUNT(*) n, SUM(transaction_amount) spend FROM bronze
			WHERE interaction_type = 'purchase' GROUP BY customer_id) USING (customer_id) ORDER BY spend DESC NULLS LAST, 1 FETCH FIRST 10 ROWS ONLY`,
		`SELECT ` + segment + `, COUNT(DISTINCT c.customer_id), COUNT(*), AVG(transaction_amount), SUM(transaction_amount)
			FROM customers c JOIN bronze b ON c.customer_id = b.customer_id WHERE interaction_type = 'purchase' GROUP BY ` + segment,
		"SELECT customer_value_tier, COUNT(*), SUM(transaction_amount) FROM silver GROUP BY customer_value_tier",
	}
}

// copySample makes tables of 25 copies of the sample's Bronze layer, and of its Silver layer, which
// has a file for each of 730 days. It returns the magics that reach their store.
func (a *analyst) copySample() (setUp string) {
	a.env = append(a.env, "SECRET="+a.store.secretKey)
	setUp = fmt.Sprintf("%%endpoint %s --buckets lake\n%%credential lake --access-key %s --secret-env SECRET\n", a.store.url, a.store.accessKey)
	a.sql(setUp + `%sample_lake
%create_external sample ` + samplelake.BronzeURI + ` --credential sample_cred
%create_external cleaned ` + samplelake.SilverURI + ` --credential sample_cred --format '` + icebergFormat + `'
%export s3://lake/bronze/ --format parquet --partition part --overwrite --credential lake
SELECT part, customer_id, email_raw, city_raw, state_raw, loyalty_tier, event_timestamp, interaction_type, channel, transaction_amount
FROM sample, (SELECT LEVEL part FROM dual CONNECT BY LEVEL <= 25);
%export s3://lake/silver/ --format parquet --partition interaction_date --overwrite --credential lake
SELECT * FROM cleaned;`)
	a.external("bronze", "bronze/", partitioned)
	a.external("silver", "silver/", partitioned)
	return setUp
}

// testSeries runs the walkthroughs' queries.
func testSeries(a *analyst) {
	setUp := a.copySample()
	a.rows("CREATE TABLE customers AS " + dimension)

	script := setUp + "%accelerator " + a.url + `
%create_external bronze s3://lake/bronze/ --credential lake
%create_external silver s3://lake/silver/ --credential lake
CREATE TABLE customers AS ` + accelerated(dimension) + ";\n"
	for _, query := range seriesAggregates() {
		a.agree(query, sentInPart)
		a.wantLittleReceived(query)
		if query != dimension {
			script += accelerated(query) + ";\n"
		}
	}
	a.agreeOnSome("SELECT customer_id, email_raw, interaction_type, transaction_amount, channel FROM bronze", 5)
	a.agreeOnSome("SELECT customer_id, c.email, email_clean, state_standardized, customer_value_tier FROM customers c JOIN silver USING (customer_id)", 10)

	output := strings.Fields(a.run(tool("python"), "-c", peakMemory, lakebook, "sql", "-c", script+"%explain "+accelerated(dimension)))
	kilobytes, err := strconv.Atoi(output[len(output)-1])
	a.must(err)
	if a.Logf("held %d KB", kilobytes); kilobytes*1024 > 100e6 || !slices.Contains(output, "REMOTE") {
		a.Errorf("want a REMOTE step, in under 100 MB:\n%s", output)
	}
}

// peakMemory is a small parent for a process, since Linux counts the parent's memory in its child's peak.
const peakMemory = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"

// wantLittleReceived checks, by Trino's own figures, that both nodes read a query's data and under 1% of it came here.
func (a *analyst) wantLittleReceived(query string) {
	a.Helper()
	result, err := a.session.Execute(a.Context(), accelerated(query), nil)
	a.must(err)
	var nodes, scanned int64
	_, err = fmt.Sscan(a.value(`SELECT format('%d %d', count(DISTINCT node_id), sum(physical_input_bytes)) FROM system.runtime.tasks
		WHERE physical_input_bytes > 0 AND query_id = (SELECT max_by(query_id, created) FROM system.runtime.queries
		WHERE source = 'lakebook' AND regexp_like(query, '^WITH.*/(bronze|silver)/'))`), &nodes, &scanned)
	a.must(err)
	if a.Logf("received %d bytes of %d scanned", result.Stats.Bytes, scanned); nodes != 2 || result.Stats.Bytes*100 >= scanned {
		a.Errorf("%s\nwas read by %d nodes; want both, and under 1%% received", query, nodes)
	}
}

// agreeOnSome is agree for a query's first few rows, which may be any of them.
func (a *analyst) agreeOnSome(query string, count int) {
	a.Helper()
	first := accelerated(fmt.Sprintf("%s FETCH FIRST %d ROWS ONLY", query, count))
	remote, all := a.rows(first), a.rows(query)
	if len(remote) != count || slices.ContainsFunc(remote, func(row string) bool { return !slices.Contains(all, row) }) || !strings.Contains(a.plan(first), sentInPart) {
		a.Errorf("%s\ngave %q by\n%s", first, remote, a.plan(first))
	}
}
