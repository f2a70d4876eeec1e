package magics

import (
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func expectErrorMagic() magic {
	return magic{
		name: "expect_error", usage: "ORA-NNNNN", min: 1, max: 1, takes: anyStep,
		summary: "Run a statement or magic that should fail with this error, and show the error. Anything else fails the cell",
		example: "%expect_error ORA-00942 SELECT * FROM no_such_table",
		define:  withoutOptions((*call).expectError),
	}
}

func (c *call) expectError() (render.Answer, error) {
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.ToUpper(c.args[0]), "ORA-"), 10, 17)
	if err != nil {
		return render.Answer{}, sqlerr.New(badOption, "%%expect_error needs an error's number first, such as ORA-00942")
	}
	if c.drain {
		return render.Answer{}, sqlerr.New(badOption, "%%expect_error cannot be nested")
	}
	expected := sqlerr.Code(number)
	c.drain = true
	switch _, err := c.run(c.body); {
	case err == nil:
		return render.Answer{}, sqlerr.New(checkFailed, "the statement should have failed with %s, and it succeeded", expected)
	case !sqlerr.Is(err, expected):
		return render.Answer{}, err
	default:
		// The message of a network error can hold a port or a request's ID.
		return render.Answer{Message: "Failed as expected:\n" + sqlerr.From(err).Error(), Volatile: true}, nil
	}
}
