package magics

import (
	"strconv"

	"github.com/lakebook/lakebook/render"
)

func tablesMagic() magic {
	return magic{
		name:    "tables",
		summary: "List the tables and views",
		example: "%tables",
		define:  withoutOptions((*call).listTables),
	}
}

func (c *call) listTables() (render.Answer, error) {
	tables, err := c.session.Tables()
	list := render.NewListing("NAME", "KIND", "COLUMNS", "ROWS", "LOCATION").Numeric(2, 3)
	for _, table := range tables {
		rows := ""
		if table.Rows >= 0 {
			rows = strconv.FormatInt(table.Rows, 10)
		}
		list.Add(table.Name, string(table.Kind), strconv.Itoa(len(table.Columns)), rows, table.Location)
	}
	return render.Answer{Table: list}, err
}
