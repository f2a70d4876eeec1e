package chart

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
)

// The most that one chart shows. A note tells of the rest.
const (
	maxSeries     = 12
	maxCategories = 200
)

// nullLabel names the category or series of the rows that have none.
const nullLabel = "(null)"

// New returns a chart with no data, labelled by the columns of a resolved spec.
func New(spec Spec) *Chart {
	spec.XLabel = cmp.Or(spec.XLabel, spec.X)
	if len(spec.Y) == 1 {
		spec.YLabel = cmp.Or(spec.YLabel, spec.Y[0])
	}
	return &Chart{Spec: spec}
}

// FromColumns arranges rows for a resolved spec of any kind but Histogram and Box.
func FromColumns(ctx context.Context, spec Spec, columns []Column) (*Chart, error) {
	c := New(spec)
	x, by, values := find(columns, spec.X), find(columns, spec.By), spec.Y
	seriesLimit := maxSeries
	if c.Kind == Heatmap {
		by, values, seriesLimit = find(columns, spec.Y[0]), []string{spec.Value}, maxCategories
	}
	positions := x.Values
	if c.XScale = x.Scale; c.Kind == Bar || c.Kind == Heatmap || x.Scale == Nominal {
		c.XScale = Nominal
		c.Categories, positions = c.categorize(ctx, x, maxCategories)
	}
	var lost losses
	if by.Name == "" {
		for _, name := range values {
			c.Series = append(c.Series, Series{Name: name})
			for row, y := range until(ctx, find(columns, name).Values) {
				c.add(len(c.Series)-1, positions[row], y, &lost)
			}
		}
	} else {
		names, groups := c.categorize(ctx, by, seriesLimit)
		for _, name := range names {
			c.Series = append(c.Series, Series{Name: name})
		}
		for row, y := range until(ctx, find(columns, values[0]).Values) {
			if group := int(groups[row]); group < len(names) {
				c.add(group, positions[row], y, &lost)
			}
		}
	}
	c.Series = slices.DeleteFunc(c.Series, func(s Series) bool { return !slices.ContainsFunc(s.Y, finite) })
	c.order(ctx, &lost)
	c.NoteMissing(lost.missing, lost.notPositive)
	if lost.merged > 0 {
		c.Note("Rows at the same position are summed (%d merged).", lost.merged)
	}
	if c.Kind == Bar && x.Scale == Nominal && crowded(c.Categories) {
		c.Horizontal = true
	}
	return c, ctx.Err()
}

type losses struct{ missing, notPositive, merged int }

// NoteMissing records how many values had no place on the chart.
func (c *Chart) NoteMissing(missing, notPositive int) {
	if missing > 0 {
		c.Note("Values that are NULL, NaN or infinite are not drawn (%d).", missing)
	}
	if notPositive > 0 {
		c.Note("Values of zero or less have no place on a log scale and are not drawn (%d).", notPositive)
	}
}

// categorize returns a column's first distinct labels, and each row's index among all of
// them. Text keeps the query's order; numbers and dates are sorted, and so are a heat map's days and months.
func (c *Chart) categorize(ctx context.Context, column Column, limit int) (names []string, indexes []float64) {
	keys := make([]float64, len(column.Labels))
	if column.Scale == Temporal || column.Scale == Numeric && c.Kind != Bar {
		keys = column.Values
	} else if places := calendarPlaces(column.Labels); places != nil && c.Kind == Heatmap {
		keys = places
	}
	rows := rising(ctx, keys)
	seen := map[string]int{}
	indexes = make([]float64, len(keys))
	for _, row := range until(ctx, rows) {
		label := column.Labels[row]
		index, ok := seen[label]
		if !ok {
			index, seen[label] = len(names), len(names)
			names = append(names, cmp.Or(label, nullLabel))
		}
		indexes[row] = float64(index)
	}
	if len(names) > limit {
		c.Note("Only the first %d of the %d values of %s are drawn.", limit, len(names), column.Name)
		names = names[:limit]
	}
	if column.Scale == Temporal {
		shortenDates(names)
	}
	return names, indexes
}

// shortenDates drops the time of day, and then the day and month, where no label needs them.
func shortenDates(labels []string) {
	for _, suffix := range []string{" 00:00:00", "-01", "-01"} {
		if slices.ContainsFunc(labels, func(l string) bool { return l != nullLabel && !strings.HasSuffix(l, suffix) }) {
			return
		}
		for i := range labels {
			labels[i] = strings.TrimSuffix(labels[i], suffix)
		}
	}
}

func (c *Chart) add(series int, x, y float64, lost *losses) {
	switch {
	case c.XScale == Nominal && int(x) >= len(c.Categories):
		return
	case !finite(x):
		lost.missing++
		return
	case c.LogX && x <= 0:
		lost.notPositive++
		return
	case !finite(y):
		lost.missing++
		y = math.NaN()
	case c.LogY && y <= 0:
		lost.notPositive++
		y = math.NaN()
	}
	s := &c.Series[series]
	s.X, s.Y = append(s.X, x), append(s.Y, y)
}

// order sorts each series by position. Where marks would hide each other, it sums them.
func (c *Chart) order(ctx context.Context, lost *losses) {
	if c.Kind == Scatter {
		return
	}
	for i, s := range c.Series {
		xs, ys := s.X, s.Y
		s.X, s.Y = nil, nil
		for _, row := range until(ctx, rising(ctx, xs)) {
			x, y, last := xs[row], ys[row], len(s.X)-1
			switch {
			case c.Kind == Line || last < 0 || s.X[last] != x:
				s.X, s.Y = append(s.X, x), append(s.Y, y)
			case !finite(s.Y[last]):
				s.Y[last] = y
			case finite(y):
				s.Y[last] += y
				lost.merged++
			}
		}
		c.Series[i] = s
	}
}

// crowded reports whether labels are too long to read under vertical bars.
func crowded(labels []string) bool {
	const longLabel, lineLength = 12, 100
	longest := 0
	for _, label := range labels {
		longest = max(longest, len([]rune(label)))
	}
	return longest > longLabel && longest*len(labels) > lineLength
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
