//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
)

// lakeUser runs scripts against a MinIO server that has the bucket "port".
type lakeUser struct {
	*user
	minio
}

func newLakeUser(t *testing.T) lakeUser {
	u := newUser(t)
	m := u.startMinIO()
	u.env = append(u.env, "AWS_ENDPOINT_URL_S3="+m.url, "AWS_ACCESS_KEY_ID="+m.accessKey, "AWS_SECRET_ACCESS_KEY="+m.secretKey,
		"LAKEBOOK_CACHE_DIR="+t.TempDir())
	u.run(tool("python"), "-c", `import boto3; boto3.client("s3").create_bucket(Bucket="port")`)
	return lakeUser{u, m}
}

// expect runs a script in a new process, and checks that its answers' rows have each text, in order.
func (u lakeUser) expect(script string, wanted ...string) {
	u.Helper()
	var rows string
	for _, a := range u.sql(fmt.Sprintf("EXEC DBMS_CLOUD.CREATE_CREDENTIAL('PORT', '%s', '%s')\n", u.accessKey, u.secretKey) + script) {
		rows += fmt.Sprintln(a.Rows)
	}
	rest := rows
	for _, text := range wanted {
		var ok bool
		if _, rest, ok = strings.Cut(rest, text); !ok {
			u.Fatalf("%s\nlacks %s in\n%s", script, text, rows)
		}
	}
}

func TestPartitionsAndTuningOnMinIO(t *testing.T) {
	u := newLakeUser(t)
	u.expect(`%export s3://port/calls/ --partition quay,year,month
		SELECT LEVEL AS ship, 10 AS tons, DECODE(MOD(LEVEL, 2), 0, 'east', 'west') AS quay,
		       2024 + MOD(TRUNC(LEVEL / 2), 2) AS year, 1 + MOD(TRUNC(LEVEL / 4), 3) AS month
		FROM dual CONNECT BY LEVEL <= 1200`)

	u.expect(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('found', 'PORT', '`+u.url+`/port/calls/', format => '{"type":"parquet","schema":"first","implicit_partition_type":"hive"}')
		SELECT * FROM found WHERE ship = 1;
		SELECT COUNT(*) FROM found WHERE quay = 'west' AND year = '2026';
		%export s3://port/calls/quay=west/year=2026/month=1/late.parquet
		SELECT 0 AS ship, 7 AS tons FROM dual;
		SELECT COUNT(*) FROM found WHERE quay = 'west' AND year = '2026';`,
		"[[1 10 west 2024 1]]", "[[0]]", "[[1]]")

	strict := `BEGIN DBMS_CLOUD.CREATE_EXTERNAL_TABLE(table_name => 'CALLS', credential_name => 'PORT', file_uri_list => '` + u.url + `/port/calls/*',
			column_list => 'ship NUMBER, tons NUMBER, quay VARCHAR2(8), year NUMBER, month NUMBER',
			format => '{"type":"parquet","implicit_partition_config":{"partition_type":"hive","partition_columns":["quay","year","month"],"strict_column_order":true}}');
		END;
		/
		`
	const plan = "SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR(format => 'ALLSTATS LAST');\n"
	u.expect(strict+`SELECT SUM(tons) FROM calls WHERE quay = 'east' AND year = 2025 AND month = 2;
		`+plan+`EXEC DBMS_STATS.GATHER_TABLE_STATS(USER, 'CALLS', estimate_percent => DBMS_STATS.AUTO_SAMPLE_SIZE, degree => DBMS_STATS.AUTO_DEGREE)
		ALTER TABLE calls PARALLEL 4;
		SELECT num_rows, TRIM(degree) FROM user_tables WHERE table_name = 'CALLS';
		ALTER TABLE calls NOPARALLEL;
		%cache pin calls --where "year = 2025"`,
		"[[1000]]", "files: 1 of", "[[1201 4]]")
	u.expect(strict+"SELECT SUM(tons) FROM calls;\n"+plan, "[[12007]]", "pinned files: 6 of 13")

	u.expect(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('synced', 'PORT', file_uri_list => 's3://port/calls/*.parquet', format => '{"type":"parquet"}')
		%export s3://port/calls/quay=north/year=2026/month=1/new.parquet
		SELECT -1 AS ship, 7 AS tons FROM dual;
		SELECT COUNT(*) FROM synced;
		EXEC DBMS_CLOUD.SYNC_EXTERNAL_PART_TABLE('synced')
		SELECT COUNT(*) FROM synced;`,
		"[[1201]]", "[[1202]]")
}

func TestTablesThatPyIcebergWrites(t *testing.T) {
	u := newLakeUser(t)
	u.python("write_iceberg.py", u.url, u.accessKey, u.secretKey)
	u.expect(`%create_external calls s3://port/calls --credential PORT
		SELECT COUNT(*), SUM(vessel), COUNT(flag) FROM calls;
		SELECT COUNT(*) FROM calls WHERE docked >= DATE '2025-02-01' AND docked < DATE '2025-03-01';
		SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR(format => 'ALLSTATS LAST');`,
		"[[81 4960 1]]", "[[28]]", "files: 1 of 4")
}
