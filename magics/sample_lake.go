package magics

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/notebooks/samplelake"
	"github.com/lakebook/lakebook/render"
)

const sampleCredential = "SAMPLE_CRED"

func sampleLakeMagic() magic {
	return magic{
		name:    "sample_lake",
		summary: "Start a private S3 server inside this process, with Bronze, Silver and Gold sample data",
		example: "%sample_lake\n%create_external bronze s3://lb-bronze/customer/interactions/*.parquet",
		define: func(options *pflag.FlagSet) action {
			full := options.Bool("full", false, "the full 2.5 million rows")
			return func(c *call) (render.Answer, error) { return c.sampleLake(*full) }
		},
	}
}

func (c *call) sampleLake(full bool) (render.Answer, error) {
	if c.sample == nil || c.sampleIsFull != full {
		lake, err := samplelake.Start(c.ctx, samplelake.Options{Full: full, Progress: func(done float64) {
			c.progress.Store(&engine.Progress{Fraction: done})
		}})
		if err != nil {
			return render.Answer{}, cmp.Or(c.ctx.Err(), error(sqlerr.New(fileFailed, "%w", err)))
		}
		if c.sample != nil {
			c.sample.Close()
		}
		c.sample, c.sampleIsFull = lake, full
	}
	lake := c.sample
	keys := engine.Credential{AccessKey: lake.AccessKey, SecretKey: lake.SecretKey}
	if err := c.session.DB().SetEndpoint(engine.Endpoint{URL: lake.URL, CA: lake.CA, Buckets: lake.Buckets, Credential: keys}); err != nil {
		return render.Answer{}, err
	}
	if err := c.session.SetCredential(sampleCredential, keys); err != nil {
		return render.Answer{}, err
	}
	for name, value := range map[string]string{
		"sample_url": lake.URL, "sample_ca": string(lake.CA), "sample_access_key": lake.AccessKey, "sample_secret_key": lake.SecretKey,
	} {
		c.session.Bind(name, types.NewText(value))
	}
	table := render.NewListing("LAYER", "URI", "HOLDS")
	table.Add("Bronze", samplelake.BronzeURI, strconv.Itoa(lake.Rows)+" raw interactions, in Parquet files")
	table.Add("Silver", samplelake.SilverURI, "The cleaned rows: Iceberg, a partition a day")
	table.Add("Gold", samplelake.GoldURI, "Daily totals: Iceberg")
	table.Add("Scratch", samplelake.ScratchURI, "Nothing yet: room for exports")
	return render.Answer{
		Message: fmt.Sprintf("The sample lake is ready. Its credential is %s.", sampleCredential),
		Table:   table,
		Notes:   []string{"Requests for these buckets go to a server inside this process, and never leave the machine."},
	}, nil
}
