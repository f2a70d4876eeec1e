package dbms

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	noSuchCache  sqlerr.Code = 20000
	sizeProperty             = "MAX_CACHE_SIZE"
)

func cacheRoutines() []Routine {
	procedure := func(name, params, summary string, run func(*Call) error) Routine {
		return Routine{Name: "DBMS_EXT_TABLE_CACHE." + name, Params: "owner?, table_name" + params, Summary: summary, Run: run}
	}
	return []Routine{
		procedure("CREATE_CACHE", ", partition_type?", "Makes an empty cache on disk for an external table, unless it has one.", createCache),
		procedure("ADD_TABLE", ", percent_files?, force?, columns?, where_clause?",
			"Pins a table's files on disk: all, the newest percent, or those with rows where a condition holds; whole, or some columns.", adding(everyFile)),
		procedure("ADD_FILE", ", file_url, force?, columns?", "Pins one file.", adding(oneFile)),
		procedure("ADD_BY_LIKE", ", path_filters, esc_char?, force?, columns?", "Pins the files whose URLs match any of a JSON array of LIKE patterns.", adding(filesLike)),
		procedure("ADD_LATEST_FILES", ", since, max_files?, force?, columns?", "Pins the files that were written within an interval before now.", adding(recentFiles)),
		procedure("DROP_FILE", ", file_url", "Unpins one file.", dropping(oneFile)),
		procedure("DROP_BY_LIKE", ", path_filters, esc_char?", "Unpins the files whose URLs match any of a JSON array of LIKE patterns.", dropping(filesLike)),
		procedure("RETIRE_FILES", ", before, soft_delete?", "Unpins the files that were written more than an interval ago.", dropping(oldFiles)),
		procedure("CLEAR", "", "Unpins all of a table's files, and keeps its empty cache.", dropping(everyFile)),
		procedure("DISABLE", "", "Keeps a table's pinned files, but has queries read the lake.", switching(true)),
		procedure("ENABLE", "", "Has queries read a table's pinned files again.", switching(false)),
		procedure("VALIDATE", "", "Unpins the files that have changed or gone, and the copies that are damaged.", onCache(validateCache)),
		procedure("DROP_CACHE", "", "Removes a table's cache from the disk, even if the table is gone.", dropCache),
		{
			Name: "DBMS_EXT_TABLE_CACHE.SET_USER_PROPERTY", Params: "property_name, property_value, owner?",
			Summary: "Sets " + sizeProperty + ", the most bytes that the cache on disk may hold.", Run: setCacheSize,
		}, {
			Name: "DBMS_EXT_TABLE_CACHE.GET_USER_PROPERTY", Params: "property_name, owner?",
			Summary: "Gives " + sizeProperty + " as a row.", Columns: "PROPERTY_VALUE NUMBER",
			Rows: func(c *Call) ([]Row, error) { return []Row{row(c.Catalog.Lake.Disk().Limit())}, c.checkCacheProperty() },
		},
	}
}

func (c *Call) externalTable() (*catalog.Table, error) {
	t, err := c.Table("table_name")
	if err == nil && t.Files == nil {
		err = c.blame("table_name", sqlerr.New(sqlerr.NotOnExternalTables, "%s is not an external table", t.Name))
	}
	return t, err
}

func createCache(c *Call) error {
	t, err := c.externalTable()
	if err != nil {
		return err
	}
	if kind := strings.ToUpper(c.Text("partition_type")); kind != "" && kind != "PATH" && kind != "FILE" {
		return c.blame("partition_type", sqlerr.New(wrongArguments, "partition_type must be PATH or FILE"))
	}
	cache := c.Catalog.Lake.Pins(t.Files)
	if cache.Exists {
		c.Note("%s has a cache on disk already, of %d bytes, which is kept.", t.Name, cache.Bytes())
	}
	return cache.Save(c.Ctx)
}

func onCache(run func(*Call, *pin.Table) error) func(*Call) error {
	return func(c *Call) error {
		t, err := c.externalTable()
		if err != nil {
			return err
		}
		if cache := c.Catalog.Lake.Pins(t.Files); cache.Exists {
			return run(c, cache)
		}
		return c.noCache(t.Name)
	}
}

func (c *Call) noCache(table string) error {
	return c.blame("table_name", sqlerr.New(noSuchCache, "%s has no cache on disk", table).WithHint("USER_EXTERNAL_TAB_CACHES lists those that exist."))
}

func switching(disabled bool) func(*Call) error {
	return onCache(func(c *Call, cache *pin.Table) error {
		cache.Disabled = disabled
		return cache.Save(c.Ctx)
	})
}

func validateCache(c *Call, cache *pin.Table) error {
	_, files, all, err := c.listForCache()
	if err != nil {
		return err
	}
	removed, err := files.UnpinStale(c.Ctx, all, true)
	c.Note("Stale or damaged files removed from the cache of %s: %d.", cache.Name, removed)
	return err
}

// dropCache drops the table's own cache or, if there is none, those that earlier tables of its name left.
func dropCache(c *Call) error {
	name, err := c.Name("table_name")
	if err != nil {
		return err
	}
	caches := slices.DeleteFunc(c.Catalog.Lake.Disk().Tables(), func(cache *pin.Table) bool { return cache.Name != name })
	if own := slices.IndexFunc(caches, c.isInUse); own >= 0 {
		caches = caches[own : own+1]
	}
	if len(caches) == 0 {
		return c.noCache(name)
	}
	for _, cache := range caches {
		err = cmp.Or(err, cache.Drop(c.Ctx))
	}
	return err
}

// isInUse reports whether a cache is that of one of this database's tables.
func (env *Env) isInUse(cache *pin.Table) bool {
	t, _ := env.Catalog.Find(cache.Name) // A table that cannot be read uses no cache.
	return t != nil && t.Files != nil && env.Catalog.Lake.Pins(t.Files).ID() == cache.ID()
}

func (c *Call) checkCacheProperty() error {
	if strings.EqualFold(c.Text("property_name"), sizeProperty) {
		return nil
	}
	return c.blame("property_name", sqlerr.New(sqlerr.Unimplemented, "the only property of the cache is %s", sizeProperty))
}

func setCacheSize(c *Call) error {
	bytes, err := c.Number("property_value", 0)
	if err == nil && !(bytes >= 0 && bytes < 1<<62) {
		err = c.blame("property_value", sqlerr.New(sqlerr.ArgumentOutOfRange, "%s must be a number of bytes", sizeProperty))
	}
	if err = cmp.Or(c.checkCacheProperty(), err); err != nil {
		return err
	}
	return c.Catalog.Lake.Disk().SetLimit(c.Ctx, int64(bytes))
}

func cacheViews() []View {
	each := func(rowsOf func(*Env, *pin.Table) []Row) func(context.Context, *Env) ([]Row, error) {
		return func(_ context.Context, env *Env) (rows []Row, err error) {
			caches := env.Catalog.Lake.Disk().Tables()
			slices.SortStableFunc(caches, func(a, b *pin.Table) int { return strings.Compare(a.Name, b.Name) })
			for _, cache := range caches {
				rows = append(rows, rowsOf(env, cache)...)
			}
			return rows, nil
		}
	}
	return []View{{
		Name: "EXTERNAL_TAB_CACHES",
		columns: "EXTERNAL_TABLE_NAME, CACHE_TABLE_NAME, CACHED, DISABLED, AUTO, CACHE_CUR_SIZE NUMBER, CACHE_MAX_SIZE NUMBER, " +
			"LAST_REFRESH_TIME TIMESTAMP, LOCATION",
		rows: each(func(env *Env, cache *pin.Table) []Row {
			bytes := cache.Bytes()
			return []Row{row(cache.Name, cache.ID(), bytes > 0 && !cache.Disabled && env.isInUse(cache), cache.Disabled, false, bytes,
				env.Catalog.Lake.Disk().Limit(), when(!cache.Refreshed.IsZero(), cache.Refreshed), cache.Location)}
		}),
	}, {
		Name: "EXTERNAL_TAB_CACHE_LOCATIONS", columns: "EXTERNAL_TABLE_NAME, LOCATION, FILE_SIZE NUMBER, CACHED_SIZE NUMBER, CACHED_COLUMNS, LAST_MODIFIED TIMESTAMP",
		rows: each(func(_ *Env, cache *pin.Table) (rows []Row) {
			copies := cache.Copies()
			slices.SortFunc(copies, func(a, b *pin.Copy) int { return strings.Compare(a.URI, b.URI) })
			for _, held := range copies {
				rows = append(rows, row(cache.Name, held.URI, held.Size, held.Bytes(), strings.Join(held.Columns, ", "), held.Modified))
			}
			return rows
		}),
	}}
}
