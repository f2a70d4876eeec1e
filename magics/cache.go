package magics

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func cacheMagic() magic {
	return magic{
		name: "cache", usage: "[on|off|clear]", max: 1,
		summary: "Show, empty or switch the Lake Cache",
		example: "%cache clear",
		define:  withoutOptions((*call).cache),
	}
}

func (c *call) cache() (render.Answer, error) {
	db, settings := c.session.DB(), &c.session.Settings
	switch verb := strings.ToLower(strings.Join(c.args, "")); verb {
	case "on", "off":
		settings.NoCache = verb == "off"
		return message("The Lake Cache is %s.", verb)
	case "clear":
		db.ClearCache()
		return message("The Lake Cache is empty.")
	case "":
		state, stats := "on", db.CacheStats()
		if settings.NoCache {
			state = "off"
		}
		return render.Answer{Volatile: true, Message: fmt.Sprintf("The Lake Cache is %s and holds %s. Column chunks: %d found in it, %d not.",
			state, render.Bytes(stats.Bytes), stats.Hits, stats.Misses)}, nil
	}
	return render.Answer{}, sqlerr.New(badOption, "%%cache takes on, off or clear, not %s", c.args[0])
}
