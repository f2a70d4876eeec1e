package magics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/notebook/atomicfile"
	"github.com/lakebook/lakebook/render"
	"github.com/lakebook/lakebook/render/chart"
)

const (
	sampleRows     = 2000 // The kind of chart is judged by these.
	maxPlottedRows = 1_000_000
	maxLabelBytes  = 256
)

func plotMagic() magic {
	return magic{
		name: "plot", usage: "[bar|line|area|scatter|histogram|box|heatmap]", max: 1, takes: statement,
		summary: "Draw a query as a chart. What is left out is chosen from the columns' types",
		example: "%plot bar --by channel --stacked --title \"Revenue by month\"\nSELECT month, channel, SUM(amount) FROM sales GROUP BY month, channel",
		define: func(options *pflag.FlagSet) action {
			var p plot
			options.StringVar(&p.X, "x", "", "the `COLUMN` of positions or categories")
			options.StringSliceVar(&p.Y, "y", nil, "the `COLUMNS` of values, separated by commas")
			options.StringVar(&p.By, "by", "", "draw a series for each value of `COLUMN`")
			options.StringVar(&p.Value, "value", "", "the `COLUMN` that colours a heat map")
			options.StringVar(&p.Title, "title", "", "`TEXT` above the chart")
			options.StringVar(&p.XLabel, "x-label", "", "`TEXT` on the axis of positions")
			options.StringVar(&p.YLabel, "y-label", "", "`TEXT` on the axis of values")
			options.BoolVar(&p.Stacked, "stacked", false, "pile up the series")
			options.BoolVar(&p.Horizontal, "horizontal", false, "lay bars or boxes on their side")
			options.BoolVar(&p.LogX, "log-x", false, "put the positions on a log scale")
			options.BoolVar(&p.LogY, "log-y", false, "put the values on a log scale")
			options.IntVar(&p.bins, "bins", 0, "give a histogram exactly `N` bins (default: bins of a round width)")
			options.IntVar(&p.Width, "width", 0, "the width in `PIXELS`")
			options.IntVar(&p.Height, "height", 0, "the height in `PIXELS`")
			options.StringVar(&p.file, "save", "", "also write the chart to a .png or .svg `FILE`")
			return p.run
		},
	}
}

type plot struct {
	chart.Spec
	*call
	bins    int
	file    string
	columns []engine.Column // The query's.
}

func (p *plot) run(c *call) (render.Answer, error) {
	p.call = c
	if err := p.readArguments(); err != nil {
		return render.Answer{}, err
	}
	drawn, err := p.build()
	if err != nil {
		return render.Answer{}, err
	}
	if drawn.Empty() {
		return render.Answer{Message: "There is nothing to plot: the query gave no rows with values.", Notes: drawn.Notes}, nil
	}
	figure := &render.Figure{Text: drawn.Describe()}
	figure.Width, figure.Height = drawn.Size()
	if figure.PNG, err = drawn.PNG(p.ctx); err == nil && p.file != "" {
		err = p.save(drawn, figure.PNG)
	}
	return render.Answer{Figure: figure, Notes: drawn.Notes}, err
}

func (p *plot) readArguments() error {
	if len(p.args) > 0 {
		name := strings.ToLower(p.args[0])
		p.Kind = chart.Kind(cmp.Or(map[string]string{"hist": "histogram", "boxplot": "box"}[name], name))
		if !slices.Contains(chart.Kinds(), p.Kind) {
			return sqlerr.New(badOption, "%%plot cannot draw a %s", name).WithHint("It draws: %s.", strings.Trim(fmt.Sprint(chart.Kinds()), "[]"))
		}
	}
	if p.bins != 0 {
		if p.Kind = cmp.Or(p.Kind, chart.Histogram); p.bins < 0 || p.bins > maxBins || p.Kind != chart.Histogram {
			return sqlerr.New(badOption, "--bins takes a number from 1 to %d, and is for histograms", maxBins)
		}
	}
	if extension := strings.ToLower(filepath.Ext(p.file)); p.file != "" && extension != ".png" && extension != ".svg" {
		return sqlerr.New(badOption, "--save takes the name of a .png or .svg file")
	}
	return nil
}

func (p *plot) build() (_ *chart.Chart, err error) {
	if p.columns, err = p.describe(p.body); err != nil {
		return nil, err
	}
	// Where the types alone decide the columns, no rows are read for it.
	sample, more := emptyColumns(p.columns), true
	if len(p.columns) > 1 && p.Kind != chart.Histogram && p.Kind != chart.Box {
		if sample, more, err = p.readColumns(p.body, sampleRows); err != nil {
			return nil, err
		}
	}
	if p.Spec, err = p.Resolve(sample); err != nil {
		return nil, sqlerr.New(badOption, "%%plot: %w", err).WithHint("%%help plot lists the options.")
	}
	switch {
	case p.Kind == chart.Histogram:
		return p.histogram()
	case p.Kind == chart.Box:
		return p.boxes()
	case len(p.Y) == 0:
		return p.counts()
	case more:
		return p.fromRows(p.body)
	}
	return chart.FromColumns(p.ctx, p.Spec, sample)
}

func (p *plot) fromRows(query source) (*chart.Chart, error) {
	columns, more, err := p.readColumns(query, maxPlottedRows, slices.Concat(p.Y, []string{p.X, p.By, p.Value})...)
	if err != nil {
		return nil, err
	}
	drawn, err := chart.FromColumns(p.ctx, p.Spec, columns)
	if more {
		drawn.Note("Only the first %d rows are drawn. Group the rows, or draw a histogram or a heat map.", maxPlottedRows)
	}
	return drawn, err
}

// counts draws how many rows each category has, the commonest first.
func (p *plot) counts() (*chart.Chart, error) {
	keys := quoted(p.X)
	if p.By != "" {
		keys += ", " + quoted(p.By)
	}
	p.Y = []string{"Rows"}
	return p.fromRows(p.body.within("SELECT "+keys+`, COUNT(*) AS "Rows" FROM (`, "\n) GROUP BY "+keys+` ORDER BY "Rows" DESC, `+keys))
}

func scaleOf(column engine.Column) chart.Scale {
	switch kind := column.Type.Kind; {
	case kind.IsNumeric(), kind == types.Null:
		return chart.Numeric
	case kind.IsDatetime():
		return chart.Temporal
	}
	return chart.Nominal
}

func emptyColumns(described []engine.Column) (columns []chart.Column) {
	for _, column := range described {
		columns = append(columns, chart.Column{Name: column.Name, Scale: scaleOf(column)})
	}
	return columns
}

// readColumns returns a query's first rows: of the wanted columns only, if any are named.
func (c *call) readColumns(query source, limit int, wanted ...string) (columns []chart.Column, more bool, err error) {
	var text []byte
	result, err := c.executeSome(query, limit, func(batch *engine.Batch) error {
		if columns == nil {
			columns = emptyColumns(batch.Columns())
		}
		rows := min(batch.Len(), limit)
		for i := range columns {
			column := &columns[i]
			if len(wanted) > 0 && !slices.Contains(wanted, column.Name) {
				continue
			}
			for row := range rows {
				text = batch.AppendText(text[:0], row, i)
				column.Labels = append(column.Labels, string(text[:min(len(text), maxLabelBytes)]))
				value := math.NaN()
				if len(text) > 0 {
					value = batch.Float(row, i)
				}
				column.Values = append(column.Values, value)
			}
		}
		if limit -= rows; rows < batch.Len() {
			return engine.ErrStop
		}
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	if columns == nil {
		columns = emptyColumns(result.Columns)
	}
	return columns, result.Stopped, nil
}

func (p *plot) save(drawn *chart.Chart, image []byte) (err error) {
	if strings.EqualFold(filepath.Ext(p.file), ".svg") {
		if image, err = drawn.SVG(p.ctx); err != nil {
			return err
		}
	}
	if err := atomicfile.WritePath(expandHome(p.file), image); err != nil {
		return sqlerr.New(fileFailed, "cannot save the chart as %s: %w", p.file, cmp.Or(errors.Unwrap(err), err))
	}
	drawn.Note("Saved as %s.", p.file)
	return nil
}
