package magics

import (
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

const allRows = render.MaxRows

func rowsMagic() magic {
	return magic{
		name: "rows", usage: "N|all", min: 1, max: 1,
		summary: "Set how many rows of a result are shown",
		example: "%rows 20",
		define:  withoutOptions((*call).setRows),
	}
}

func (c *call) setRows() (render.Answer, error) {
	limit, err := strconv.Atoi(c.args[0])
	if strings.EqualFold(c.args[0], "all") {
		limit, err = allRows, nil
	}
	if err != nil || limit < 1 || limit > allRows {
		return render.Answer{}, sqlerr.New(badOption, "%%rows takes all or a number from 1 to %d, not %s", allRows, c.args[0]).
			WithHint("%%export writes a result of any size to a file.")
	}
	if c.rowLimit = limit; limit == allRows && c.frontend.Rows != nil {
		return message("Results show all their rows.")
	}
	return message("Results show up to %s.", render.Count(limit, "row"))
}
