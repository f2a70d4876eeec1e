package magics

import (
	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/render"
)

func explainMagic() magic {
	return magic{
		name: "explain", takes: statement,
		summary: "Show how a query would run",
		example: "%explain --analyze\nSELECT channel, COUNT(*) FROM bronze GROUP BY channel",
		define: func(options *pflag.FlagSet) action {
			analyze := options.Bool("analyze", false, "run it, and show each step's actual rows, time, files, bytes and requests")
			return func(c *call) (render.Answer, error) {
				plan, err := c.session.Explain(c.ctx, c.body.String(), *analyze)
				if err != nil {
					return render.Answer{}, c.body.place(err)
				}
				c.charge(plan.Stats)
				return render.Answer{Figure: render.Plan(plan), Volatile: *analyze}, nil
			}
		},
	}
}
