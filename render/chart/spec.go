package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Spec is a request for a chart. X is the column of positions or categories and Y holds the
// columns of values, even when Horizontal turns the chart on its side.
type Spec struct {
	Kind  Kind
	X     string
	Y     []string
	By    string // Splits the rows into a series for each of its values.
	Value string // Colours a heat map, whose axes are X and Y.

	Title, XLabel, YLabel string
	Stacked, Horizontal   bool
	LogX, LogY            bool
	Width, Height         int
}

// Column is one column of a result. A missing value is NaN, or an empty label.
type Column struct {
	Name   string
	Scale  Scale
	Values []float64 // Of no meaning if the scale is Nominal.
	Labels []string
}

const (
	minSize, maxSize = 200, 4000
	maxGrouped       = 6 // More bars than this in a group are better read as a heat map.
)

// Resolve fills in the kind and the columns that s leaves out, judging by a result's first
// rows, and checks that the whole makes sense. A bar chart with no Y counts the rows.
func (s Spec) Resolve(sample []Column) (Spec, error) {
	s.Y = slices.Clone(s.Y)
	names := []*string{&s.X, &s.By, &s.Value}
	for i := range s.Y {
		names = append(names, &s.Y[i])
	}
	free := picker(slices.Clone(sample))
	for _, name := range names {
		if err := free.claim(name, sample); err != nil {
			return s, err
		}
	}
	if s.Kind == "" {
		s.Kind = s.chooseKind(sample, free)
	}
	s.chooseColumns(&free)
	if err := s.checkColumns(sample); err != nil {
		return s, err
	}
	return s, s.checkOptions()
}

func (s Spec) chooseKind(sample []Column, free picker) Kind {
	free = slices.Clone(free)
	if s.Value != "" {
		return Heatmap
	}
	if s.X == "" {
		s.X = free.takeAxis()
	}
	x := find(sample, s.X)
	values := len(s.Y) + free.count(Numeric)
	by := find(sample, cmp.Or(s.By, free.take(Nominal)))
	switch {
	case x.Scale != Nominal && values == 0 || x.Name == "":
		return Histogram
	case x.Scale == Temporal && s.Stacked:
		return Area
	case values == 0 || s.Stacked || s.Horizontal:
		return Bar
	case x.Scale == Nominal && repeats(x, by):
		return Box
	case x.Scale == Nominal && s.By == "" && distinct(by.Labels) > maxGrouped:
		return Heatmap
	case x.Scale == Nominal:
		return Bar
	case repeats(x, by) || x.Scale == Numeric && by.Name == "" && !slices.IsSorted(x.Values):
		return Scatter
	case x.Scale == Numeric && distinct(x.Labels) == len(x.Labels) && by.Name != "":
		return Scatter
	}
	return Line
}

func (s *Spec) chooseColumns(free *picker) {
	fill := func(name *string, scales ...Scale) {
		if *name == "" {
			*name = free.take(scales...)
		}
	}
	fillY := func(scales ...Scale) {
		if len(s.Y) == 0 && free.count(scales...) > 0 {
			s.Y = []string{free.take(scales...)}
		}
	}
	switch s.Kind {
	case Histogram:
		if s.X == "" && len(s.Y) == 1 {
			s.X, s.Y = s.Y[0], nil
		}
		fill(&s.X, Numeric, Temporal)
	case Box:
		fill(&s.X, Nominal, Temporal)
		fillY(Numeric)
		s.X, s.By = cmp.Or(s.By, s.X), ""
	case Heatmap:
		fill(&s.X, Nominal, Temporal, Numeric)
		fillY(Nominal, Temporal, Numeric)
		fill(&s.Value, Numeric)
	default:
		if s.Kind == Scatter {
			fill(&s.X, Numeric, Temporal)
		}
		if s.X == "" {
			s.X = free.takeAxis()
		}
		if len(s.Y) > 1 || len(s.Y) == 0 && free.count(Numeric) == 0 {
			return
		}
		if s.By == "" {
			s.By = free.takeFew()
		}
		given := len(s.Y) > 0
		fillY(Numeric)
		for !given && s.By == "" && free.count(Numeric) > 0 {
			s.Y = append(s.Y, free.take(Numeric))
		}
	}
}

func (s Spec) checkColumns(sample []Column) error {
	values := s.Y
	switch {
	case s.Kind == Histogram:
		if find(sample, s.X).Scale == Nominal || len(s.Y) > 0 {
			return errors.New("a histogram needs one column of numbers or dates; a bar chart counts text")
		}
	case s.Kind == Heatmap:
		if s.X == "" || len(s.Y) != 1 || s.Value == "" || s.By != "" {
			return errors.New("a heat map needs three columns: --x, --y and a number for --value")
		}
		values = []string{s.Value}
	case s.Kind == Box && len(s.Y) != 1:
		return errors.New("a box chart needs one column of numbers")
	case s.Kind != Box && (s.X == "" || len(s.Y) == 0 && s.Kind != Bar):
		return fmt.Errorf("a %s chart needs a column for --x and a column of numbers for --y", s.Kind)
	case s.By != "" && len(s.Y) > 1:
		return errors.New("--by needs a single --y column")
	}
	for _, name := range values {
		if find(sample, name).Scale != Numeric {
			return fmt.Errorf("column %s does not hold numbers", name)
		}
	}
	if s.LogX && (find(sample, s.X).Scale != Numeric || s.Kind == Bar || s.Kind == Box || s.Kind == Heatmap) {
		return errors.New("--log-x needs an axis of numbers; --log-y scales the values")
	}
	return nil
}

func (s Spec) checkOptions() error {
	switch {
	case s.Stacked && s.Kind != Bar && s.Kind != Area && s.Kind != Histogram:
		return errors.New("--stacked is for bar and area charts and histograms")
	case s.Stacked && s.LogY:
		return errors.New("stacked parts cannot be compared on a log scale; drop --stacked or --log-y")
	case s.Horizontal && s.Kind != Bar && s.Kind != Box:
		return errors.New("--horizontal is for bar and box charts")
	case s.Value != "" && s.Kind != Heatmap:
		return errors.New("--value is for heat maps")
	}
	for _, size := range []int{s.Width, s.Height} {
		if size != 0 && (size < minSize || size > maxSize) {
			return fmt.Errorf("--width and --height must be from %d to %d pixels", minSize, maxSize)
		}
	}
	return nil
}

// picker holds the columns that have no role yet.
type picker []Column

// claim replaces a name that the user gave with the column's own, and takes that column.
func (p *picker) claim(name *string, all []Column) error {
	if *name == "" {
		return nil
	}
	var known []string
	for _, column := range all {
		known = append(known, column.Name)
	}
	if !slices.Contains(known, *name) {
		at := slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(other, *name) })
		if at < 0 {
			return fmt.Errorf("the query has no column %s; it has %s", *name, strings.Join(known, ", "))
		}
		*name = known[at]
	}
	p.takeFirst(func(c Column) bool { return c.Name == *name })
	return nil
}

func (p *picker) takeFirst(fits func(Column) bool) string {
	at := slices.IndexFunc(*p, fits)
	if at < 0 {
		return ""
	}
	name := (*p)[at].Name
	*p = slices.Delete(*p, at, at+1)
	return name
}

func (p *picker) take(scales ...Scale) string {
	return p.takeFirst(func(c Column) bool { return slices.Contains(scales, c.Scale) })
}

// takeAxis picks the column for X: dates, or else the first column, so long as that leaves
// a number to plot.
func (p *picker) takeAxis() string {
	switch {
	case p.count(Temporal) > 0:
		return p.take(Temporal)
	case p.count(Numeric) == 1 && p.count(Nominal) > 0:
		return p.take(Nominal)
	}
	return p.take(Nominal, Numeric)
}

// takeFew picks a column of text with few enough values to tell apart by colour.
func (p *picker) takeFew() string {
	return p.takeFirst(func(c Column) bool {
		n := distinct(c.Labels)
		return c.Scale == Nominal && (n <= maxSeries || n <= len(c.Labels)/2)
	})
}

func (p *picker) count(scales ...Scale) (n int) {
	for _, column := range *p {
		if slices.Contains(scales, column.Scale) {
			n++
		}
	}
	return n
}

// find returns the named column, or the zero Column.
func find(columns []Column, name string) Column {
	if at := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); at >= 0 {
		return columns[at]
	}
	return Column{}
}

func distinct(labels []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(labels))))
}

// repeats reports whether the rows are raw observations, with several at one position.
func repeats(x, by Column) bool {
	keys := slices.Clone(x.Labels)
	for i, label := range by.Labels {
		keys[i] += "\x00" + label
	}
	return distinct(keys) < len(keys)
}
