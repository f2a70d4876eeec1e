package magics

import (
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func timingMagic() magic {
	return magic{
		name: "timing", usage: "[on|off]", max: 1,
		summary: "Show each statement's time, and the files, bytes and requests that it took",
		example: "%timing on",
		define:  withoutOptions((*call).setTiming),
	}
}

func (c *call) setTiming() (render.Answer, error) {
	state := "on"
	if len(c.args) > 0 {
		state = strings.ToLower(c.args[0])
	}
	if state != "on" && state != "off" {
		return render.Answer{}, sqlerr.New(badOption, "%%timing takes on or off, not %s", c.args[0])
	}
	c.timing = state == "on"
	return message("Timing is %s.", state)
}
