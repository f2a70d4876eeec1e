package magics

import (
	"strings"
	"testing"

	"github.com/lakebook/lakebook/notebooks/samplelake"
)

func TestMagicsOnTheSampleLake(t *testing.T) {
	runner := open(t)
	var err error
	runner.sample, err = samplelake.Start(t.Context(), samplelake.Options{Rows: 200, CacheDir: t.TempDir()})
	must(t, err)
	for _, exchange := range [][2]string{
		{"%sample_lake", "200 raw interactions"},
		{"%ls s3://lb-bronze/customer/ --credential sample_cred", "interactions/part-000000.parquet"},
		{"%set lake=s3://lb-bronze/customer\n%create_external bronze :lake/interactions", `'{"type":"parquet"}'`},
		{"%create_external gold s3://lb-gold/customer/executive_dashboard/", `"protocol_type":"iceberg"`},
		{"%create_external silver s3://lb-silver/customer/interactions/\n%assert SELECT COUNT(*) > 0 FROM silver AS OF SNAPSHOT 1", "Assertion passed"},
		{"%assert SELECT COUNT(*) = (SELECT COUNT(DISTINCT interaction_date) FROM silver) FROM gold", "Assertion passed"},
		{"%create_external plain s3://lb-silver/customer/interactions/data/*.parquet\n%advise plain", "'s3://lb-silver/customer/interactions/' --format iceberg"},
		{"%timing on\nSELECT SUM(id) FROM bronze", "20 of 20 files"},
		{"%explain --analyze SELECT MAX(channel) FROM bronze", "Where the time went"},
		{"EXEC DBMS_CLOUD.CREATE_CREDENTIAL('WRONG', :sample_access_key, 'x')\n%ls s3://lb-bronze/ --credential wrong", "ORA-20401"},
		{"%endpoint lake.example :sample_url --ca :sample_ca\n%ls https://lake.example/lb-gold/ --credential sample_cred", "metadata.json"},
	} {
		if got := runCell(t, runner, exchange[0]); !strings.Contains(got, exchange[1]) {
			t.Errorf("%s printed\n%s\nwhich lacks %s", exchange[0], got, exchange[1])
		}
	}
	answer, failure := runner.Run(t.Context(), Step{Text: "%plot SELECT id FROM bronze"}, Frontend{})
	if failure != nil || answer.LakeDigest == "" {
		t.Errorf("a chart of the lake has digest %q (%v)", answer.LakeDigest, failure)
	}
}
