package magics

import (
	"encoding/json"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/render"
)

func exportMagic() magic {
	return magic{
		name: "export", usage: "URI", min: 1, max: 1, takes: statement,
		summary: "Write a query's rows to a file or a folder, local or in S3",
		example: "%export spend.parquet\nSELECT customer_id, SUM(transaction_amount) AS total FROM bronze GROUP BY customer_id",
		define: func(options *pflag.FlagSet) action {
			credential := credentialOption(options)
			format := options.String("format", "", "the `FORMAT`: parquet, csv, json, arrow, or EXPORT_DATA's options as JSON (default: from the name, or parquet)")
			partition := options.StringSlice("partition", nil, "write a key=value folder for each value of these `COLUMNS`")
			compression := options.String("compression", "", "the `CODEC`, such as zstd, gzip or none")
			switches := map[string]*bool{
				"overwrite":   options.Bool("overwrite", false, "replace the file, or an earlier export to the folder"),
				"append":      options.Bool("append", false, "add files to an earlier export to the folder"),
				"spreadsheet": options.Bool("spreadsheet", false, "write CSV for Excel and its likes, with a byte order mark and CRLF"),
				"verbatim":    options.Bool("verbatim", false, "leave text in CSV as it is, even if a spreadsheet would run it as a formula"),
			}
			return func(c *call) (render.Answer, error) {
				settings, err := parseFormat(*format)
				if err != nil {
					return render.Answer{}, err
				}
				for name, on := range switches {
					if *on {
						settings[name] = true
					}
				}
				if len(*partition) > 0 {
					settings["partition_columns"] = *partition
				}
				if *compression != "" {
					settings["compression"] = *compression
				}
				return c.export(c.args[0], *credential, settings)
			}
		},
	}
}

func (c *call) export(uri, credential string, settings map[string]any) (render.Answer, error) {
	format, err := json.Marshal(settings)
	if err != nil {
		return render.Answer{}, err
	}
	result, err := c.session.Export(c.ctx, c.body.String(), engine.Files{URIs: uri, Credential: credential, Format: string(format)})
	if err != nil {
		return render.Answer{}, c.body.place(err)
	}
	c.charge(result.Stats)
	return render.Answer{Message: result.Message, Notes: result.Notes}, nil
}
