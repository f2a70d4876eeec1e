// Package chart draws columns of values as PNG and SVG charts. It knows no SQL.
//
// A [Spec] says what the user asked for, [Spec.Resolve] chooses whatever was left out, and
// [FromColumns] arranges the rows. Histograms and boxes take summaries, not rows, so that
// the engine can compute them. Whatever could not be drawn is listed in [Chart.Notes]: a
// chart never leaves out data silently.
package chart

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Kind is a type of chart.
type Kind string

// The kinds of chart.
const (
	Bar       Kind = "bar"
	Line      Kind = "line"
	Area      Kind = "area"
	Scatter   Kind = "scatter"
	Histogram Kind = "histogram"
	Box       Kind = "box"
	Heatmap   Kind = "heatmap"
)

// Kinds lists every kind of chart.
func Kinds() []Kind { return []Kind{Bar, Line, Area, Scatter, Histogram, Box, Heatmap} }

// Scale says what the values of a column or an axis are.
type Scale uint8

// The scales.
const (
	Nominal Scale = iota // Labels. On an axis, a position is an index into the categories.
	Numeric
	Temporal // Seconds since 1970, in UTC.
)

// Series is one colour's worth of a chart, or one row of a heat map. A NaN in Y is a gap.
// In a histogram X holds the bins' edges, and so is one longer than Y.
type Series struct {
	Name string
	X, Y []float64
}

// Summary is what a box shows of one category: percentiles 0, 5, 25, 50, 75, 95 and 100.
type Summary struct{ Min, P5, Q1, Median, Q3, P95, Max float64 }

// Chart is ready to be drawn.
type Chart struct {
	Spec
	XScale     Scale
	Categories []string
	Series     []Series
	Boxes      []Summary // One for each category.
	Notes      []string
}

// Note records something that the reader should know about the chart.
func (c *Chart) Note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// Empty reports whether there is nothing to draw.
func (c *Chart) Empty() bool { return len(c.Series) == 0 && len(c.Boxes) == 0 }

// Describe says in a line what the chart shows, for readers who cannot see it.
func (c *Chart) Describe() string {
	values, by := c.Y, []string{c.X, c.By}
	switch c.Kind {
	case Histogram:
		values, by = []string{c.X}, []string{c.By}
	case Heatmap:
		values, by = []string{c.Value}, []string{c.X, c.Y[0]}
	}
	text := fmt.Sprintf("Chart (%s) of %s", c.Kind, strings.Join(values, ", "))
	if by = slices.DeleteFunc(by, func(name string) bool { return name == "" }); len(by) > 0 {
		text += " by " + strings.Join(by, " and ")
	}
	if c.Title != "" {
		text += ": " + c.Title
	}
	return text
}

const (
	pixel   = vg.Inch / 96
	density = 2 // Image pixels to a screen pixel, for high-density displays.
)

// Size returns the size at which to show the chart, in screen pixels.
func (c *Chart) Size() (width, height int) {
	width, height = 760, 400
	rows := 0
	if c.Kind == Heatmap {
		rows = len(c.Series)
	} else if c.Horizontal {
		rows = len(c.Categories)
	}
	height = min(max(height, 110+18*rows), 1200)
	if c.Width > 0 {
		width = c.Width
	}
	if c.Height > 0 {
		height = c.Height
	}
	return width, height
}

func (c *Chart) extent() (width, height vg.Length) {
	w, h := c.Size()
	return vg.Length(w) * pixel, vg.Length(h) * pixel
}

// PNG draws the chart on an opaque background, at twice its Size.
func (c *Chart) PNG(ctx context.Context) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(c.extent()), vgimg.UseDPI(96*density))
	if c.draw(ctx, draw.New(canvas)); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var out bytes.Buffer
	err := png.Encode(writerUntil{ctx, &out}, canvas.Image())
	return out.Bytes(), err
}

// SVG draws the chart as a standalone document.
func (c *Chart) SVG(ctx context.Context) ([]byte, error) {
	canvas := vgsvg.New(c.extent())
	if c.draw(ctx, draw.New(canvas)); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}
