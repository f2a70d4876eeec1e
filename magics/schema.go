package magics

import (
	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/render"
)

func schemaMagic() magic {
	return magic{
		name: "schema", usage: "URI", min: 1, max: 1,
		summary: "Show the columns that an external table over these files would have",
		example: "%schema s3://lb-bronze/customer/interactions/*.parquet",
		define: func(options *pflag.FlagSet) action {
			location := defineLocation(options)
			return func(c *call) (render.Answer, error) {
				files, err := location.resolve(c, c.args[0])
				if err != nil {
					return render.Answer{}, err
				}
				columns, err := c.session.InferSchema(c.ctx, files)
				return render.Answer{Table: columnTable(columns)}, err
			}
		},
	}
}
