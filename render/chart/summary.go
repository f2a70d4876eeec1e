package chart

import (
	"context"
	"math"
	"slices"
)

// Spread describes the values of a histogram, before they are counted.
type Spread struct {
	Count    int
	Min, Max float64
	Whole    bool // They are all integers.
}

// Bins are a histogram's equal intervals. On a log scale they are intervals of log10.
type Bins struct {
	Start, Width float64
	Count        int
}

// ChooseBins returns exactly count bins over the values or, if count is 0, bins of a round
// width, and more of them for more values.
func (c *Chart) ChooseBins(s Spread, count int) Bins {
	if c.LogX {
		s.Min, s.Max, s.Whole = math.Log10(s.Min), math.Log10(s.Max), false
	}
	if s.Max-s.Min <= max(math.Abs(s.Max)*1e-12, 1e-300) {
		width := max(1, math.Abs(s.Min)*1e-6)
		return Bins{s.Min - width/2, width, 1}
	}
	if count > 0 {
		return Bins{s.Min, s.Max/float64(count) - s.Min/float64(count), count}
	}
	most := min(max(3*math.Cbrt(float64(s.Count)), 10), 80)
	rough := s.Max/most - s.Min/most
	width := roundStep(rough)
	grain := width // The first bin starts at a multiple of it.
	if c.XScale == Temporal {
		width = roundDuration(rough)
		grain = min(width, day)
	} else if s.Whole && width <= 1 { // Each integer gets a bin of its own, centred on it.
		return Bins{s.Min - 0.5, 1, int(s.Max-s.Min) + 1}
	}
	start := math.Floor(s.Min/grain) * grain
	return Bins{start, width, int(s.Max/width-start/width+1e-9) + 1}
}

// FillBins gives a histogram its counts, which are rows of a series' label, a bin's index
// and how many values fell in that bin. The last bin includes its upper edge.
func (c *Chart) FillBins(ctx context.Context, bins Bins, by Column, indexes, counts []float64) error {
	edges := make([]float64, bins.Count+1)
	for i := range edges {
		if edges[i] = bins.Start + float64(i)*bins.Width; c.LogX {
			edges[i] = math.Pow(10, edges[i])
		}
	}
	by.Name = c.By
	names, groups := c.categorize(ctx, by, maxSeries)
	for _, name := range names {
		c.Series = append(c.Series, Series{name, edges, slices.Repeat([]float64{math.NaN()}, bins.Count)})
	}
	for row, count := range counts {
		if group := int(groups[row]); group < len(names) {
			bin := &c.Series[group].Y[min(max(int(indexes[row]), 0), bins.Count-1)]
			if finite(*bin) {
				count += *bin
			}
			*bin = count
		}
	}
	return ctx.Err()
}

// FillBoxes gives a box chart one summary for each row of x, in order. A category with no
// values has a summary of NaNs, and keeps its place.
func (c *Chart) FillBoxes(ctx context.Context, x Column, boxes []Summary) error {
	if !slices.ContainsFunc(boxes, func(box Summary) bool { return finite(box.Median) }) {
		return nil
	}
	x.Name = c.X
	names, positions := c.categorize(ctx, x, maxCategories)
	if err := ctx.Err(); err != nil {
		return err
	}
	c.Categories, c.Boxes = names, make([]Summary, len(names))
	for row, at := range positions {
		if int(at) < len(names) {
			c.Boxes[int(at)] = boxes[row]
		}
	}
	if c.X == "" {
		c.Categories[0] = "All rows"
	}
	c.Horizontal = c.Horizontal || crowded(names)
	c.trimWhiskers()
	return nil
}

// trimWhiskers keeps a few extreme values from flattening the boxes.
func (c *Chart) trimWhiskers() {
	var all, most span
	for _, box := range c.Boxes {
		all.include(box.Min, box.Max)
		most.include(box.P5, box.P95)
	}
	if c.LogY || most.low == most.high || all.high-all.low <= 4*(most.high-most.low) {
		return
	}
	for i, box := range c.Boxes {
		c.Boxes[i].Min, c.Boxes[i].Max = box.P5, box.P95
	}
	c.Note("The whiskers stop at the 5th and 95th percentiles; the values run from %g to %g.", all.low, all.high)
}
