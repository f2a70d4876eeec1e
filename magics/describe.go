package magics

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/render"
)

func describeMagic() magic {
	return magic{
		name: "describe", usage: "TABLE|QUERY", max: 1, takes: tableOrQuery,
		summary: "Show the columns of a table, a view or a query",
		example: "%describe bronze",
		define:  withoutOptions((*call).describeSubject),
	}
}

func (c *call) describeSubject() (render.Answer, error) {
	if len(c.args) == 0 {
		columns, err := c.describe(c.body)
		return render.Answer{Table: columnTable(columns)}, err
	}
	table, err := c.table(c.args[0])
	return Describe(table), err
}

// Describe presents a table's columns, comments, key and location.
func Describe(table engine.Table) render.Answer {
	answer := render.Answer{Message: string(table.Kind) + " " + engine.QuoteName(table.Name), Table: columnTable(table.Columns)}
	for _, fact := range [][2]string{
		{"Comment", table.Comment}, {"Primary key", strings.Join(table.PrimaryKey, ", ")},
		{"Location", table.Location}, {"Format", table.Format}, {"Credential", table.Credential},
	} {
		if fact[1] != "" {
			answer.Notes = append(answer.Notes, fact[0]+": "+fact[1])
		}
	}
	return answer
}

func columnTable(columns []engine.Column) *render.Table {
	table := render.NewListing("COLUMN_NAME", "DATA_TYPE", "NULLABLE")
	if slices.ContainsFunc(columns, func(c engine.Column) bool { return c.Comment != "" }) {
		table = render.NewListing("COLUMN_NAME", "DATA_TYPE", "NULLABLE", "COMMENTS")
	}
	table.Of = "column"
	for _, column := range columns {
		nullable := "Y"
		if column.NotNull {
			nullable = "N"
		}
		table.Add([]string{column.Name, column.Type.String(), nullable, column.Comment}[:len(table.Columns)]...)
	}
	return table
}
