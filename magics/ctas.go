package magics

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/render"
)

func ctasMagic() magic {
	return magic{
		name: "ctas", usage: "NAME", min: 1, max: 1, takes: statement,
		summary: "Create a table from a query, with its primary key and statistics, in one step",
		example: "%ctas spend --primary-key customer_id\nSELECT customer_id, SUM(transaction_amount) AS total FROM bronze GROUP BY customer_id",
		define: func(options *pflag.FlagSet) action {
			key := options.StringSlice("primary-key", nil, "the key's `COLUMNS`, separated by commas")
			replace := options.Bool("replace", false, "replace a table of this name")
			return func(c *call) (render.Answer, error) { return c.ctas(identifier(c.args[0]), *key, *replace) }
		},
	}
}

func (c *call) ctas(name string, key []string, replace bool) (render.Answer, error) {
	create := "CREATE TABLE " + name
	if replace {
		create = "CREATE OR REPLACE TABLE " + name
	}
	for i, column := range key {
		key[i] = identifier(strings.TrimSpace(column))
	}
	keyText := ""
	if len(key) > 0 { // In the same statement, so that a duplicate key leaves nothing behind.
		create += " (PRIMARY KEY (" + strings.Join(key, ", ") + "))"
		keyText = ", primary key (" + strings.Join(key, ", ") + ")"
	}
	result, err := c.execute(c.body.within(create+" AS ", ""), nil)
	if err != nil {
		return render.Answer{}, hintAtReplace(err)
	}
	if _, err := c.execute(generated("BEGIN DBMS_STATS.GATHER_TABLE_STATS(USER, "+literal(name)+"); END;"), nil); err != nil {
		return render.Answer{}, err
	}
	table, err := c.table(name)
	return render.Answer{
		Message: fmt.Sprintf("Table %s created: %s%s, statistics gathered.", name, render.Count(table.Rows, "row"), keyText),
		Notes:   result.Notes,
	}, err
}
