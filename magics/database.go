package magics

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func databaseMagic() magic {
	return magic{
		name: "database", usage: "[DIR]", max: 1,
		summary: "Keep tables in a durable database in DIR, or say which database is open",
		example: "%database ./warehouse",
		define: func(options *pflag.FlagSet) action {
			temporary := options.Bool("temporary", false, "go back to an empty database that lasts as long as the session")
			return func(c *call) (render.Answer, error) {
				switch {
				case len(c.args) > 0 && (*temporary || c.args[0] == ""):
					return render.Answer{}, sqlerr.New(badOption, "%%database takes a folder or --temporary")
				case len(c.args) > 0:
					return c.useDatabase(c.args[0])
				case *temporary:
					return c.useDatabase("")
				}
				return describeDatabase(c.session.DB().Dir())
			}
		},
	}
}

func (c *call) useDatabase(dir string) (render.Answer, error) {
	old := c.session.DB()
	tables, err := c.session.Tables()
	if err != nil {
		return render.Answer{}, err
	}
	db, err := old.OpenOther(expandHome(dir))
	if err != nil {
		return render.Answer{}, err
	}
	if err := c.session.Use(db); err != nil {
		return render.Answer{}, errors.Join(err, db.Close())
	}
	answer, _ := describeDatabase(dir)
	if old.Dir() == "" && len(tables) > 0 {
		answer.Notes = []string{"The temporary database is gone, with its " + render.Count(len(tables), "table") + "."}
	}
	return answer, old.Close()
}

func describeDatabase(dir string) (render.Answer, error) {
	if dir == "" {
		return message("The database is temporary: it lasts as long as this session. %%database DIR opens a durable one.")
	}
	return message("The database is durable, in %s.", dir)
}
