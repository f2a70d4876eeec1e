package chart

import (
	"context"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// layer is a series as it is drawn: standing on zero, or on the layers before it.
type layer struct{ x, base, top []float64 }

func (c *Chart) layers(ctx context.Context) []layer {
	var everyX []float64
	if c.Kind == Area && c.Stacked { // Each layer needs an edge wherever any other has one.
		var xs []float64
		for _, s := range c.Series {
			xs = append(xs, s.X...)
		}
		for _, i := range until(ctx, rising(ctx, xs)) {
			everyX = append(everyX, xs[i])
		}
		everyX = slices.Compact(everyX)
	}
	type pile struct {
		x        float64
		negative bool
	}
	heights := map[pile]float64{}
	layers := make([]layer, len(c.Series))
	for i, s := range c.Series {
		if ctx.Err() != nil {
			break
		}
		if everyX != nil {
			s = s.filled(ctx, everyX)
		}
		l := layer{x: s.X, base: make([]float64, len(s.Y)), top: slices.Clone(s.Y)}
		for j, y := range until(ctx, s.Y) {
			if at := (pile{s.X[j], y < 0}); c.Stacked && finite(y) {
				l.base[j] = heights[at]
				heights[at] += y
				l.top[j] = heights[at]
			}
		}
		layers[i] = l
	}
	return layers
}

// filled returns s with a zero at each of the sorted positions where it has no value.
func (s Series) filled(ctx context.Context, positions []float64) Series {
	values := make([]float64, len(positions))
	for i, x := range until(ctx, s.X) {
		if at, _ := slices.BinarySearch(positions, x); finite(s.Y[i]) {
			values[at] = s.Y[i]
		}
	}
	return Series{s.Name, positions, values}
}

// marks draws a chart's data inside the axes.
type marks struct {
	*Chart
	ctx    context.Context // Once it ends, the picture is left unfinished.
	layers []layer
	values span
}

// pen draws in the data's own terms: a position and a value.
type pen struct {
	draw.Canvas
	ctx context.Context
	at  func(position, value float64) vg.Point
}

// Plot implements [plot.Plotter].
func (m marks) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	positions, values := &p.X, &p.Y
	if m.Horizontal {
		positions, values = values, positions
	}
	pen := pen{canvas, m.ctx, func(position, value float64) vg.Point {
		position, value = min(max(position, positions.Min), positions.Max), min(max(value, values.Min), values.Max)
		if m.Horizontal {
			position, value = value, position
		}
		return vg.Point{X: toX(position), Y: toY(value)}
	}}
	if m.Kind == Heatmap {
		m.cells(pen)
		return
	}
	for _, tick := range values.Tick.Marker.Ticks(values.Min, values.Max) {
		if tick.Value > values.Min {
			pen.line(stroke(rgb(gridShade), 0.6), pen.at(positions.Min, tick.Value), pen.at(positions.Max, tick.Value))
		}
	}
	for i, l := range m.layers {
		switch m.Kind {
		case Bar:
			m.bars(pen, i, l)
		case Histogram:
			m.bins(pen, i, l)
		case Scatter:
			pen.dots(seriesColor(i), l)
		default:
			m.curve(pen, seriesColor(i), l)
		}
	}
	for i, box := range m.Boxes {
		if finite(box.Median) {
			pen.box(float64(i), min(0.3, 0.1*float64(len(m.Boxes))), box)
		}
	}
}

func (p pen) line(style draw.LineStyle, points ...vg.Point) { p.StrokeLines(style, points) }

func (m marks) bars(p pen, series int, l layer) {
	group := min(0.8, 0.3*float64(len(m.Categories)*len(m.layers)))
	width, offset := group, -group/2
	if !m.Stacked {
		width /= float64(len(m.layers))
		offset += width * float64(series)
	}
	for i, x := range until(p.ctx, l.x) {
		if finite(l.top[i]) {
			fillBox(&p.Canvas, seriesColor(series), p.at(x+offset, l.base[i]), p.at(x+offset+width, l.top[i]))
		}
	}
}

func (m marks) bins(p pen, series int, l layer) {
	fill := seriesColor(series)
	if len(m.layers) > 1 && !m.Stacked {
		fill = faded(fill, 0.55)
	}
	for i, count := range l.top {
		if finite(count) {
			from, to := p.at(l.x[i], l.base[i]), p.at(l.x[i+1], count)
			to.X -= min(0.75, (to.X-from.X)/8)
			fillBox(&p.Canvas, fill, from, to)
		}
	}
}

// curve draws a line or an area, broken at each missing value.
func (m marks) curve(p pen, ink color.NRGBA, l layer) {
	const fewPoints, piece = 40, 24
	for start := 0; start < len(l.x) && p.ctx.Err() == nil; start++ {
		var top, base []vg.Point
		for ; start < len(l.x) && finite(l.top[start]) && p.ctx.Err() == nil; start++ {
			top, base = append(top, p.at(l.x[start], l.top[start])), append(base, p.at(l.x[start], l.base[start]))
		}
		if m.Kind == Area && p.ctx.Err() == nil {
			opacity := 0.3
			if m.Stacked {
				opacity = 0.85
			}
			base = thin(base, 3*pixel)
			slices.Reverse(base)
			p.fill(faded(ink, opacity), slices.Concat(thin(top, 3*pixel), base))
		}
		// A long, jagged path takes quadratic time to rasterise, so it is stroked in pieces.
		top = thin(top, pixel/density)
		for from := 0; from+1 < len(top) && !m.Stacked && p.ctx.Err() == nil; from += piece - 1 {
			p.line(stroke(ink, 1.4), top[from:min(from+piece+1, len(top))]...)
		}
		if len(top) == 1 || m.Kind == Line && len(l.x) <= fewPoints {
			for _, point := range top {
				p.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: 2.2, Shape: draw.CircleGlyph{}}, point)
			}
		}
	}
}

// fill paints an outline. A jagged one takes quadratic time to rasterise, so it is cut into
// strips, between pixels so that no seam shows.
func (p pen) fill(ink color.NRGBA, outline []vg.Point) {
	const heightsPerStrip = 20
	var travel vg.Length
	for i := 1; i < len(outline); i++ {
		travel += max(outline[i].Y-outline[i-1].Y, outline[i-1].Y-outline[i].Y)
	}
	strips := travel / p.Size().Y / heightsPerStrip
	if strips <= 1 {
		p.FillPolygon(ink, outline)
		return
	}
	strip, width := p.Canvas, pixel*vg.Length(1+max(0, int(p.Size().X/strips/pixel)))
	for x := pixel * vg.Length(int(p.Min.X/pixel)); x < p.Max.X && p.ctx.Err() == nil; x += width {
		strip.Min.X, strip.Max.X = x, x+width
		p.FillPolygon(ink, strip.ClipPolygonX(outline))
	}
}

// thin keeps the first, lowest, highest and last point in each column of a width. If that is
// a pixel, they draw the same line as all the points do.
func thin(points []vg.Point, width vg.Length) (kept []vg.Point) {
	for start, end := 0, 0; start < len(points); start = end {
		low, high := start, start
		for end = start + 1; end < len(points) && points[end].X-points[start].X < width; end++ {
			if points[end].Y < points[low].Y {
				low = end
			} else if points[end].Y > points[high].Y {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{start, min(low, high), max(low, high), end - 1}) {
			kept = append(kept, points[i])
		}
	}
	return kept
}

// dots draws a scatter. Dots shrink and fade as they multiply, so that density shows, and
// a pixel that is already saturated is not painted again.
func (p pen) dots(ink color.NRGBA, l layer) {
	const saturated = 3
	crowding := min(max(math.Log10(float64(len(l.x)))-2, 0)/3, 1)
	style := draw.GlyphStyle{Color: faded(ink, 0.8-0.55*crowding), Radius: vg.Length(2.6 - 1.6*crowding), Shape: draw.CircleGlyph{}}
	painted := map[[2]int]int{}
	for i, x := range until(p.ctx, l.x) {
		if !finite(l.top[i]) {
			continue
		}
		point := p.at(x, l.top[i])
		if spot := [2]int{int(point.X / pixel), int(point.Y / pixel)}; painted[spot] < saturated {
			painted[spot]++
			p.DrawGlyphNoClip(style, point)
		}
	}
}

func (p pen) box(at, half float64, s Summary) {
	ink := seriesColor(0)
	edge := stroke(ink, 1)
	fillBox(&p.Canvas, faded(ink, 0.25), p.at(at-half, s.Q1), p.at(at+half, s.Q3))
	p.line(edge, p.at(at-half, s.Q1), p.at(at+half, s.Q1), p.at(at+half, s.Q3), p.at(at-half, s.Q3), p.at(at-half, s.Q1))
	p.line(stroke(ink, 2), p.at(at-half, s.Median), p.at(at+half, s.Median))
	for _, whisker := range [][2]float64{{s.Q1, s.Min}, {s.Q3, s.Max}} {
		p.line(edge, p.at(at, whisker[0]), p.at(at, whisker[1]))
		p.line(edge, p.at(at-half/2, whisker[1]), p.at(at+half/2, whisker[1]))
	}
}

// cells draws a heat map, with the values written in if every one fits.
func (m marks) cells(p pen) {
	style := textStyle(labelSize-1, text.XCenter, text.YCenter)
	size := p.at(0.5, -0.5).Sub(p.at(-0.5, 0.5))
	seam := vg.Point{X: min(0.4, size.X/20), Y: min(0.4, size.Y/20)}
	labelled := size.Y > 1.3*labelSize && !slices.ContainsFunc(m.layers, func(l layer) bool {
		return slices.ContainsFunc(l.top, func(v float64) bool { return style.Width(cellLabel(v)) > size.X-3 })
	})
	for row, l := range m.layers {
		for i, value := range until(p.ctx, l.top) {
			if !finite(value) {
				continue
			}
			shade, center, half := m.shade(value, m.values), p.at(l.x[i], float64(row)), size.Scale(0.5).Sub(seam)
			fillBox(&p.Canvas, rampColor(shade), center.Sub(half), center.Add(half))
			if style.Color = color.White; shade > 0.55 {
				style.Color = color.Black
			}
			if labelled {
				p.FillText(style, center, cellLabel(value))
			}
		}
	}
}

// cellLabel writes a value to three significant digits, or in full if it is short.
func cellLabel(value float64) string {
	size := math.Abs(value)
	if value == math.Trunc(value) && size < 1e4 || !finite(value) {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return tickLabel(value, math.Pow10(int(math.Floor(math.Log10(size)))-2), size)
}
