package magics

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func cacheMagic() magic {
	return magic{
		name: "cache", usage: "[on|off|clear|pin TABLE|unpin TABLE|limit SIZE]", max: 2,
		summary: "Show, empty or switch the Lake Cache, or pin a table to its part on disk",
		example: "%cache pin silver --columns customer_id,transaction_amount --where \"interaction_date >= DATE '2025-12-01'\"",
		define: func(options *pflag.FlagSet) action {
			columns := options.String("columns", "", "pin only these `COLUMNS`")
			where := options.String("where", "", "pin only the files that have rows where a `CONDITION` holds")
			return func(c *call) (render.Answer, error) {
				if len(c.args) == 2 && strings.EqualFold(c.args[0], "pin") {
					return c.pin(identifier(c.args[1]), *columns, *where)
				}
				if options.NFlag() > 0 {
					return render.Answer{}, sqlerr.New(badOption, "--columns and --where go with %%cache pin TABLE")
				}
				return c.cache()
			}
		},
	}
}

func (c *call) cache() (render.Answer, error) {
	if len(c.args) == 0 {
		return c.showCache()
	}
	switch verb, hasObject := strings.ToLower(c.args[0]), len(c.args) == 2; {
	case !hasObject && (verb == "on" || verb == "off"):
		c.session.Settings.NoCache = verb == "off"
		return message("The Lake Cache is %s.", verb)
	case !hasObject && verb == "clear":
		c.session.DB().ClearCache()
		return message("The Lake Cache in memory is empty.")
	case hasObject && verb == "unpin":
		name := identifier(c.args[1])
		_, err := c.execute(cacheCall("DROP_CACHE(table_name => %s)", literal(name)), nil)
		return render.Answer{Message: name + " is no longer pinned."}, err
	case hasObject && verb == "limit":
		bytes, ok := parseSize(c.args[1])
		if !ok {
			return render.Answer{}, sqlerr.New(badOption, "%s is not a size of at least 1MB", c.args[1]).WithHint("Write it as 512MB or 20GB.")
		}
		_, err := c.execute(cacheCall("SET_USER_PROPERTY('MAX_CACHE_SIZE', %d)", bytes), nil)
		return render.Answer{Message: "The cache on disk may hold " + render.Bytes(bytes) + "."}, err
	}
	return render.Answer{}, sqlerr.New(badOption, "%%cache takes on, off, clear, pin TABLE, unpin TABLE or limit SIZE, not %s", strings.Join(c.args, " "))
}

func cacheCall(call string, args ...any) source {
	return generated("BEGIN DBMS_EXT_TABLE_CACHE." + fmt.Sprintf(call, args...) + "; END;")
}

func (c *call) pin(table, columns, where string) (render.Answer, error) {
	result, err := c.execute(cacheCall("ADD_TABLE(table_name => %s, columns => %s, where_clause => %s)", literal(table), literal(columns), literal(where)), nil)
	if err != nil {
		return render.Answer{}, err
	}
	return render.Answer{Volatile: true, Message: table + " is pinned.", Notes: result.Notes}, nil
}

func (c *call) showCache() (render.Answer, error) {
	state, stats := "on", c.session.DB().CacheStats()
	if c.session.Settings.NoCache {
		state = "off"
	}
	answer := render.Answer{Volatile: true, Message: fmt.Sprintf("The Lake Cache is %s and holds %s in memory. Column chunks: %d found in it, %d not.",
		state, render.Bytes(stats.Bytes), stats.Hits, stats.Misses)}
	pinned, err := c.fetch(generated("SELECT external_table_name, cached, location, cache_cur_size, cache_max_size FROM user_external_tab_caches"), allRows)
	if err != nil || pinned.Len() == 0 {
		return answer, err
	}
	answer.Table = render.NewListing("PINNED", "ON DISK", "IN USE", "LOCATION").Numeric(1)
	var used, limit int64
	for _, row := range pinned.Rows {
		bytes, _ := strconv.ParseInt(row[3], 10, 64) // The view's sizes are whole numbers.
		limit, _ = strconv.ParseInt(row[4], 10, 64)
		used += bytes
		answer.Table.Add(row[0], render.Bytes(bytes), row[1], row[2])
	}
	answer.Message += fmt.Sprintf(" On disk it holds %s of %s.", render.Bytes(used), render.Bytes(limit))
	return answer, nil
}
