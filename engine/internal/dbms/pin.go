package dbms

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/function/pattern"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// A choice says which files a call is about, by their URIs and the times that they were written.
type choice func(uri string, modified time.Time) bool

// adding returns a procedure that pins the files that a choice picks.
func adding(choose func(*Call) (choice, error)) func(*Call) error {
	return func(c *Call) error {
		picks, err := choose(c)
		if err != nil {
			return err
		}
		t, files, all, err := c.listForCache()
		if err != nil {
			return err
		}
		p := lake.Pinning{Counters: c.Watch(), Files: slices.DeleteFunc(slices.Clone(all), func(f lake.File) bool { return !picks(f.URI(), f.Modified) })}
		if p.Force, err = c.Bool("force", false); err != nil {
			return err
		}
		if p.Columns, err = c.columnsToPin(files); err != nil {
			return c.blame("columns", err)
		}
		if p.Files, err = c.narrow(t, p.Files); err != nil {
			return err
		}
		if c.Has("file_url") && len(p.Files) == 0 {
			return c.blame("file_url", sqlerr.New(sqlerr.ObjectNotFound, "%s has no file with that URL", t.Name).
				WithHint("SELECT DISTINCT file$path || file$name lists those that it has."))
		}
		if _, err := files.UnpinStale(c.Ctx, all, false); err != nil {
			return err
		}
		copied, bytes, err := files.Pin(c.Ctx, p)
		if err == nil {
			c.Note("Files of %s chosen: %d of %d. Copied to disk: %d, with %d bytes.", t.Name, len(p.Files), len(all), copied, bytes)
		}
		return err
	}
}

func (c *Call) listForCache() (*catalog.Table, *lake.Table, []lake.File, error) {
	t, err := c.externalTable()
	if err != nil {
		return nil, nil, nil, err
	}
	files, err := c.Catalog.OpenFiles(c.Ctx, t, catalog.Part{})
	if err != nil {
		return nil, nil, nil, err
	}
	listing, err := files.Files(c.Ctx, source.Filter{})
	return t, files, listing.Files, err
}

func (c *Call) columnsToPin(files *lake.Table) (positions []int, err error) {
	if !c.Has("columns") {
		return nil, nil
	}
	var names []string
	for _, column := range files.Describe().Columns[:files.Width()] {
		names = append(names, column.Name)
	}
	for written := range strings.SplitSeq(c.Text("columns"), ",") {
		name, err := ParseName(strings.TrimSpace(written))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(names, name) {
			return nil, sqlerr.New(sqlerr.InvalidIdentifier, "the table has no column %s", name).Suggest(name, names)
		}
		positions = append(positions, slices.Index(names, name))
	}
	return positions, nil
}

// narrow keeps the files that have rows where a condition holds, and then the newest of those.
func (c *Call) narrow(t *catalog.Table, files []lake.File) ([]lake.File, error) {
	if c.Has("where_clause") {
		keys, err := c.filesWhere(t, c.Text("where_clause"))
		if err != nil {
			return nil, c.blame("where_clause", err)
		}
		files = slices.DeleteFunc(files, func(f lake.File) bool { return !keys[f.Key] })
	}
	percent, err := c.Number("percent_files", 100)
	if err == nil && !(percent > 0 && percent <= 100) {
		err = c.blame("percent_files", sqlerr.New(sqlerr.ArgumentOutOfRange, "percent_files must be above 0, and at most 100"))
	}
	if err != nil {
		return nil, err
	}
	most, err := c.Number("max_files", math.Ceil(float64(len(files))*percent/100))
	if err == nil && !(most >= 0) {
		err = c.blame("max_files", sqlerr.New(sqlerr.ArgumentOutOfRange, "max_files cannot be negative"))
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b lake.File) int { return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(b.Key, a.Key)) })
	return files[:int(min(most, float64(len(files))))], nil
}

func (c *Call) filesWhere(t *catalog.Table, condition string) (map[string]bool, error) {
	if _, err := syntax.ParseExpr(condition); err != nil {
		return nil, within("where_clause", condition, err)
	}
	_, run, err := c.Query(fmt.Sprintf("SELECT DISTINCT file$name FROM %s WHERE %s", syntax.QuoteName(t.Name), condition))
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	return keys, run(func(batch *vector.Batch) error {
		for row := range batch.Rows {
			keys[batch.Columns[0].Value(row, types.Varchar).Text] = true
		}
		return nil
	})
}

// dropping returns a procedure that unpins the files that a choice picks.
func dropping(choose func(*Call) (choice, error)) func(*Call) error {
	return onCache(func(c *Call, cache *pin.Table) error {
		picks, err := choose(c)
		if err != nil {
			return err
		}
		removed, err := cache.Remove(c.Ctx, func(held *pin.Copy) bool { return picks(held.URI, held.Modified) })
		c.Note("Files removed from the cache of %s: %d.", cache.Name, removed)
		return err
	})
}

func everyFile(*Call) (choice, error) { return func(string, time.Time) bool { return true }, nil }

func oneFile(c *Call) (choice, error) {
	return func(uri string, _ time.Time) bool { return uri == c.Text("file_url") }, nil
}

func filesLike(c *Call) (choice, error) {
	var filters []string
	if err := json.Unmarshal([]byte(c.Text("path_filters")), &filters); err != nil {
		return nil, c.blame("path_filters", sqlerr.New(wrongArguments, "path_filters is not a JSON array of patterns").WithHint(`Write it like '["%%/year=2026/%%"]'.`))
	}
	patterns := make([]*pattern.Like, len(filters))
	for i, filter := range filters {
		var err error
		if patterns[i], err = pattern.CompileLike(filter, c.Text("esc_char")); err != nil {
			return nil, c.blame("path_filters", err)
		}
	}
	return func(uri string, _ time.Time) bool {
		return slices.ContainsFunc(patterns, func(p *pattern.Like) bool { return p.Match([]byte(uri)) })
	}, nil
}

func recentFiles(c *Call) (choice, error) {
	since, err := c.ago("since")
	return func(_ string, modified time.Time) bool { return !modified.Before(since) }, err
}

func oldFiles(c *Call) (choice, error) {
	if soft, err := c.Bool("soft_delete", false); soft || err != nil {
		return nil, c.Refuse("soft_delete")
	}
	before, err := c.ago("before")
	return func(_ string, modified time.Time) bool { return modified.Before(before) }, err
}

// ago returns the time that is an argument's interval before now.
func (c *Call) ago(param string) (time.Time, error) {
	const centuryOfSeconds = 100 * 366 * 86400
	value, err := c.arg(param).Value, error(nil)
	if !value.Kind.IsInterval() {
		value, err = function.Env{}.ParseValue(types.IntervalDS, c.Text(param))
	}
	amount := int(max(min(value.Exact.Float64(), centuryOfSeconds), -centuryOfSeconds))
	if value.Kind == types.IntervalYM {
		return c.Now.AddDate(0, -amount, 0), nil
	}
	return c.Now.Add(-time.Duration(amount) * time.Second), c.blame(param, err)
}
