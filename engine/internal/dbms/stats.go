package dbms

import (
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	cannotAnalyze   sqlerr.Code = 20000
	badStatsOption  sqlerr.Code = 20001
	autoSampleSize              = 0
	defaultDegree               = 32767
	autoDegree                  = 32768
	mostBuckets                 = 2048
	gatheringParams             = "estimate_percent?, block_sample?, method_opt?, degree?, granularity?, cascade?, stattab?, statid?"
)

func statsRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_STATS.GATHER_TABLE_STATS",
		Params:  "ownname?, tabname, partname?, " + gatheringParams + ", statown?, no_invalidate?, stattype?, force?, context?, options?",
		Summary: "Counts a table's rows and distinct values, and builds histograms, for the optimizer.",
		Commits: true, Run: onTable(gatherStatistics),
	}, {
		Name:    "DBMS_STATS.GATHER_SCHEMA_STATS",
		Params:  "ownname?, " + gatheringParams + ", options?",
		Summary: "Gathers the statistics of every table or, with the options GATHER STALE or GATHER AUTO, of those that need it.",
		Commits: true, Run: gatherSchemaStatistics,
	}, {
		Name:    "DBMS_STATS.DELETE_TABLE_STATS",
		Params:  "ownname?, tabname",
		Summary: "Forgets a table's statistics.",
		Commits: true, Run: onTable(func(c *Call, t *catalog.Table) error { c.Catalog.DeleteStatistics(t); return nil }),
	}}
}

// Constant returns the value of a package's constant.
func Constant(name string) (value types.Value, ok bool) {
	switch strings.TrimPrefix(name, "SYS.") {
	case "DBMS_STATS.AUTO_SAMPLE_SIZE":
		return types.NewInt(autoSampleSize), true
	case "DBMS_STATS.DEFAULT_DEGREE":
		return types.NewInt(defaultDegree), true
	case "DBMS_STATS.AUTO_DEGREE":
		return types.NewInt(autoDegree), true
	case "DBMS_STATS.AUTO_CASCADE", "DBMS_STATS.AUTO_INVALIDATE":
		return types.Value{}, true
	}
	return types.Value{}, false
}

func onTable(run func(*Call, *catalog.Table) error) func(*Call) error {
	return func(c *Call) error {
		t, err := c.Table("tabname")
		if err != nil {
			return err
		}
		if t.View != nil {
			return c.blame("tabname", sqlerr.New(cannotAnalyze, "%s is a view, and has no statistics", t.Name))
		}
		return run(c, t)
	}
}

func gatherSchemaStatistics(c *Call) error {
	option := strings.ToUpper(c.Text("options"))
	if option != "" && option != "GATHER" && option != "GATHER STALE" && option != "GATHER AUTO" {
		return c.blame("options", sqlerr.New(badStatsOption, "options must be GATHER, GATHER STALE or GATHER AUTO"))
	}
	tables, err := c.Catalog.Tables()
	if err != nil {
		return err
	}
	for _, t := range tables {
		gathered, err := c.Catalog.Statistics(t)
		wanted := t.View == nil && (gathered != nil || option != "GATHER STALE")
		if err == nil && gathered != nil && strings.HasPrefix(option, "GATHER ") {
			wanted, err = c.Catalog.IsStale(c.Ctx, t, gathered)
		}
		if err == nil && wanted {
			err = gatherStatistics(c, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func gatherStatistics(c *Call, t *catalog.Table) error {
	options, err := c.gatherOptions(t)
	if err != nil {
		return err
	}
	table, err := c.Catalog.Open(c.Ctx, t, catalog.Part{})
	if err != nil {
		return err
	}
	gathered, err := stats.Gather(c.Ctx, table, options)
	if err != nil {
		return err
	}
	if gathered.Version, err = c.Catalog.Version(c.Ctx, t); err != nil {
		return err
	}
	return c.Catalog.PutStatistics(t, gathered)
}

func (c *Call) gatherOptions(t *catalog.Table) (options stats.Options, err error) {
	options = stats.Options{Share: 1, Settings: c.Settings, Counters: c.Watch(), Now: c.Now}
	if err := c.Refuse("stattab", "statid", "statown"); err != nil {
		return options, err
	}
	if c.Has("partname") {
		c.Note("Statistics are kept for whole tables, so all of %s was read.", t.Name)
	}
	percent, err := c.Number("estimate_percent", autoSampleSize)
	if err != nil || !(percent >= 0 && percent <= 100) {
		return options, c.blame("estimate_percent", sqlerr.New(badStatsOption, "estimate_percent must be from 0.000001 to 100"))
	}
	if percent != autoSampleSize {
		options.Share = percent / 100
	}
	degree, err := c.Number("degree", autoDegree)
	if err != nil || !(degree >= 1) {
		return options, c.blame("degree", sqlerr.New(badStatsOption, "degree must be 1 or more"))
	}
	options.Settings.Workers = int(min(degree, float64(c.Settings.WorkerCount())))
	var columns []string
	for _, column := range c.Catalog.Columns(t) {
		columns = append(columns, column.Name)
	}
	sizes, err := histogramSizes(c.Text("method_opt"), columns)
	options.Buckets = func(column string) int { return sizes[column] }
	return options, c.blame("method_opt", err)
}

// histogramSizes reads method_opt: any number of FOR ALL [INDEXED] COLUMNS [SIZE n] and
// FOR COLUMNS [SIZE n] column [SIZE n] ....
func histogramSizes(method string, columns []string) (map[string]int, error) {
	sizes := map[string]int{}
	set := func(size int, columns ...string) {
		for _, column := range columns {
			sizes[column] = size
		}
	}
	set(stats.DefaultBuckets, columns...)
	subject, usual, afterSize := []string(nil), stats.DefaultBuckets, false
	for token := range syntax.Tokens(method) {
		word := token.Text
		_, isColumn := sizes[word]
		switch size, err := strconv.Atoi(word); {
		case afterSize && (word == "AUTO" || word == "SKEWONLY" || word == "REPEAT" || err == nil && size >= 1 && size <= mostBuckets):
			size = either(err == nil, size, stats.DefaultBuckets)
			set(size, subject...)
			usual, afterSize = either(subject == nil, size, usual), false
		case afterSize:
			return nil, sqlerr.New(badStatsOption, "a histogram's SIZE must be from 1 to %d, AUTO, SKEWONLY or REPEAT", mostBuckets)
		case word == "FOR":
			subject, usual = nil, stats.DefaultBuckets
		case word == "ALL":
			subject = columns
		case word == "SIZE":
			afterSize = true
		case isColumn:
			subject = []string{word}
			set(usual, word)
		case word != "COLUMNS" && word != "INDEXED" && word != "TABLE" && word != ",":
			return nil, sqlerr.New(badStatsOption, "method_opt names %s, which is no column", word).
				WithHint("Write it like FOR ALL COLUMNS SIZE AUTO, or FOR COLUMNS name SIZE 20.").Suggest(word, columns)
		}
	}
	return sizes, nil
}
