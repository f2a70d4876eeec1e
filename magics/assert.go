package magics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/render"
)

func assertMagic() magic {
	return magic{
		name: "assert", takes: statement,
		summary: "Fail the cell unless the query gives rows whose values are all true, or numbers other than zero",
		example: "%assert SELECT COUNT(*) > 0 FROM bronze\n%assert --empty --message \"No negative amounts\"\nSELECT * FROM bronze WHERE transaction_amount < 0",
		define: func(options *pflag.FlagSet) action {
			empty := options.Bool("empty", false, "fail if the query gives any row, and show the first few")
			claim := options.String("message", "", "`TEXT` that says what is being checked")
			return func(c *call) (render.Answer, error) { return c.assert(*empty, *claim) }
		},
	}
}

func (c *call) assert(empty bool, claim string) (render.Answer, error) {
	columns, err := c.describe(c.body)
	if err != nil {
		return render.Answer{}, err
	}
	var evidence string
	if empty {
		evidence, err = c.firstRows()
	} else {
		evidence, err = c.firstUntruth(columns)
	}
	if err != nil {
		return render.Answer{}, err
	}
	if evidence != "" {
		return render.Answer{}, sqlerr.New(checkFailed, "assertion failed: %s", cmp.Or(claim, "the query's answer is not as expected")).
			WithHint("%s", evidence)
	}
	if claim != "" {
		return message("Assertion passed: %s", claim)
	}
	return message("Assertion passed.")
}

func (c *call) firstRows() (string, error) {
	const shown = 5
	rows, err := c.fetch(c.body, shown)
	if err != nil || rows.Len() == 0 {
		return "", err
	}
	rows.More = false
	return "It should give no rows, and its first are:\n" + rows.Text(), nil
}

func (c *call) firstUntruth(columns []engine.Column) (evidence string, err error) {
	if i := slices.IndexFunc(columns, func(column engine.Column) bool {
		kind := column.Type.Kind
		return kind != types.Boolean && kind != types.Null && !kind.IsNumeric()
	}); i >= 0 {
		return "", sqlerr.New(sqlerr.InconsistentTypes, "%%assert needs conditions or numbers, and %s is %s", columns[i].Name, columns[i].Type.Kind).
			WithHint("Select a comparison, or use --empty with a query for the rows that are wrong.")
	}
	seen := 0
	_, err = c.execute(c.body, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			seen++
			for i, column := range columns {
				if value := batch.Float(row, i); !(value > 0 || value < 0) { // Zero, NULL or NaN.
					evidence = fmt.Sprintf("In row %d, %s is %s.", seen, column.Name, cmp.Or(string(batch.AppendText(nil, row, i)), "NULL"))
					return engine.ErrStop
				}
			}
		}
		return nil
	})
	if seen == 0 {
		evidence = "It gave no rows. If that is what should happen, use --empty."
	}
	return evidence, err
}
