package chart

import (
	"context"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// span is a range of data. It is empty until a value is included.
type span struct {
	low, high  float64
	set        bool
	fractional bool
}

func (s *span) include(values ...float64) {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		if !s.set {
			s.low, s.high, s.set = v, v, true
		}
		s.low, s.high = min(s.low, v), max(s.high, v)
		s.fractional = s.fractional || v != math.Trunc(v)
	}
}

// padded leaves room around the marks, but lets an axis that starts or ends at zero do so.
func (s span) padded(log bool, share float64) span {
	if log {
		factor := math.Pow(10, max(share*(math.Log10(s.high)-math.Log10(s.low)), 0.02))
		s.low, s.high = max(s.low/factor, 1e-300), min(s.high*factor, math.MaxFloat64)
		return s
	}
	room := s.high*share - s.low*share
	if s.high-s.low <= math.Abs(s.high)*1e-13 {
		room = max(1, math.Abs(s.high)*1e-9)
	}
	if s.high != 0 || s.low == 0 {
		s.high += room
	}
	if s.low != 0 {
		s.low -= room
	}
	const widest = math.MaxFloat64 / 2 // So that the axis' length is finite too.
	s.low, s.high = min(max(s.low, -widest), widest/2), max(min(s.high, widest), -widest/2)
	return s
}

func (c *Chart) draw(ctx context.Context, canvas draw.Canvas) {
	fillBox(&canvas, color.White, canvas.Min, canvas.Max)
	canvas = draw.Crop(canvas, gap, -2*gap, gap, -1.5*gap)
	if c.Title != "" {
		style := textStyle(titleSize, text.XCenter, text.YTop)
		canvas.FillText(style, vg.Point{X: canvas.Center().X, Y: canvas.Max.Y}, fit(c.Title, style, canvas.Size().X))
		canvas.Max.Y -= titleSize + 1.5*gap
	}
	series := c.layers(ctx)
	if ctx.Err() != nil {
		return
	}
	xs, ys := c.spans(series)
	if c.Kind == Heatmap {
		canvas = c.drawColorBar(canvas, ys)
	} else if len(c.Series) > 1 || c.By != "" {
		canvas = c.drawLegend(canvas)
	}

	p := plot.New()
	p.BackgroundColor = nil
	positions, values := axis{&p.X, canvas.Size(), true}, axis{&p.Y, canvas.Size(), false}
	if c.Horizontal {
		positions, values = values, positions
	}
	positions.style(c.XLabel)
	values.style(c.YLabel)
	if c.Kind == Heatmap {
		var rows []string
		for _, row := range c.Series {
			rows = append(rows, row.Name)
		}
		values.nominal(rows)
		positions.room.X -= values.widestLabel()
	} else {
		values.continuous(ys.padded(c.LogY, 0.05), Numeric, c.LogY)
	}
	if c.XScale == Nominal {
		positions.nominal(c.Categories)
	} else {
		positions.continuous(xs.padded(c.LogX, c.xPadding()), c.XScale, c.LogX)
	}
	p.Add(marks{c, ctx, series, ys})
	p.Draw(canvas)
}

func (c *Chart) xPadding() float64 {
	if c.Kind == Area {
		return 0
	}
	return 0.02
}

// spans returns the ranges of the positions and of the values.
func (c *Chart) spans(layers []layer) (xs, ys span) {
	for _, l := range layers {
		xs.include(l.x...)
		ys.include(l.top...)
	}
	for _, box := range c.Boxes {
		ys.include(box.Min, box.Median, box.Max)
	}
	if c.Kind == Bar || c.Kind == Area || c.Kind == Histogram {
		if c.LogY { // There is no zero to stand on, so the least value gets some height.
			ys.include(ys.low / 2)
		} else {
			ys.include(0)
		}
	}
	return xs, ys
}

// axis sets up one of a plot's axes to suit the room that the chart has.
type axis struct {
	*plot.Axis
	room   vg.Point
	across bool
}

func (a axis) length() vg.Length {
	if a.across {
		return a.room.X - 50
	}
	return a.room.Y - 40
}

func (a axis) style(label string) {
	plain := textStyle(labelSize, 0, 0)
	a.Label.TextStyle.Font, a.Label.TextStyle.Color = plain.Font, plain.Color
	a.Tick.Label.Font, a.Tick.Label.Color = plain.Font, plain.Color
	a.Label.Text, a.Label.Padding = fit(label, plain, a.length()), gap
	a.LineStyle, a.Tick.LineStyle = stroke(rgb(axisShade), 0.6), stroke(rgb(axisShade), 0.6)
	a.Tick.Length, a.Padding = 3, 0
}

func (a axis) continuous(s span, scale Scale, log bool) {
	a.Min, a.Max = s.low, s.high
	spacing := vg.Length(30)
	if a.across {
		spacing = 58
	}
	count := max(2, int(a.length()/spacing))
	switch {
	case log:
		a.Scale, a.Tick.Marker = plot.LogScale{}, plot.ConstantTicks(logTicks(s.low, s.high, count))
	case scale == Temporal:
		a.Tick.Marker = plot.ConstantTicks(timeTicks(s.low, s.high, count))
	default:
		a.Tick.Marker = plot.ConstantTicks(linearTicks(s.low, s.high, count, !s.fractional))
	}
}

// nominal labels the categories, from the left or from the top. Labels that do not fit side
// by side are slanted, long ones are cut, and only some of too many are written.
func (a axis) nominal(names []string) {
	a.Min, a.Max = -0.5, float64(len(names))-0.5
	slot, room := a.length()/vg.Length(len(names)), a.room.X/3
	stride := int(math.Ceil(float64(1.05 * labelSize / slot)))
	tooWide := func(name string) bool { return a.Tick.Label.Width(fit(name, a.Tick.Label, room)) > slot-gap/2 }
	switch {
	case !a.across:
		a.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	case slices.ContainsFunc(names, tooWide):
		a.Tick.Label.Rotation, a.Tick.Label.XAlign, a.Tick.Label.YAlign = math.Pi/4, text.XRight, text.YTop
		if slot < 1.7*labelSize {
			a.Tick.Label.Rotation, a.Tick.Label.YAlign = math.Pi/2, text.YCenter
		}
		room = a.room.Y / 3
	}
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += max(1, stride) {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fit(names[i], a.Tick.Label, room)})
	}
	a.Tick.Marker = ticks
}

func (a axis) widestLabel() (width vg.Length) {
	for _, tick := range a.Tick.Marker.Ticks(a.Min, a.Max) {
		width = max(width, a.Tick.Label.Width(tick.Label))
	}
	return width
}

// drawLegend names the series in a margin, where it hides no data, and returns what is left.
func (c *Chart) drawLegend(canvas draw.Canvas) draw.Canvas {
	const swatch, lineHeight = 9, 14
	style := textStyle(labelSize, text.XLeft, text.YCenter)
	room := canvas.Size().X / 4
	heading := fit(c.By, style, room)
	width := style.Width(heading)
	var names []string
	for i, s := range c.Series {
		names = append(names, fit(s.Name, style, room))
		width = max(width, swatch+gap/2+style.Width(names[i]))
	}
	at := vg.Point{X: canvas.Max.X - width + gap/2, Y: canvas.Max.Y - lineHeight/2}
	if heading != "" {
		canvas.FillText(style, at, heading)
		at.Y -= lineHeight
	}
	for i, name := range names {
		fillBox(&canvas, seriesColor(i), at.Add(vg.Point{Y: -swatch / 2}), at.Add(vg.Point{X: swatch, Y: swatch / 2}))
		canvas.FillText(style, at.Add(vg.Point{X: swatch + gap/2}), name)
		at.Y -= lineHeight
	}
	return draw.Crop(canvas, 0, -width-gap, 0, 0)
}

// drawColorBar explains a heat map's colours in a margin, and returns what is left.
func (c *Chart) drawColorBar(canvas draw.Canvas, values span) draw.Canvas {
	const barWidth, steps = 10, 64
	style := textStyle(labelSize, text.XLeft, text.YCenter)
	ticks := []plot.Tick{{Value: values.low, Label: cellLabel(values.low)}}
	if values.low < values.high && c.LogY {
		ticks = logTicks(values.low, values.high, 6)
	} else if values.low < values.high {
		ticks = linearTicks(values.low, values.high, 6, !values.fractional)
	}
	heading := fit(c.Value, style, canvas.Size().X/6)
	width := style.Width(heading)
	for _, tick := range ticks {
		width = max(width, barWidth+gap/2+style.Width(tick.Label))
	}
	left, height := canvas.Max.X-width+gap/2, min(canvas.Size().Y-50, 180)
	bottom := canvas.Max.Y - 2*labelSize - height
	canvas.FillText(style, vg.Point{X: left, Y: canvas.Max.Y - labelSize/2}, heading)
	for i := range steps { // Each step runs to the top, under the next, which leaves no seams.
		from := vg.Point{X: left, Y: bottom + height*vg.Length(i)/steps}
		fillBox(&canvas, rampColor(float64(i)/(steps-1)), from, vg.Point{X: left + barWidth, Y: bottom + height})
	}
	for _, tick := range ticks {
		y := bottom + height*vg.Length(c.shade(tick.Value, values))
		canvas.FillText(style, vg.Point{X: left + barWidth + gap/2, Y: y}, tick.Label)
	}
	return draw.Crop(canvas, 0, -width-gap, 0, 0)
}

// shade places a heat map's value on its colour scale, from 0 to 1.
func (c *Chart) shade(value float64, all span) float64 {
	switch {
	case all.low == all.high:
		return 0.5
	case c.LogY:
		return plot.LogScale{}.Normalize(all.low, all.high, value)
	}
	return (value/2 - all.low/2) / (all.high/2 - all.low/2)
}
