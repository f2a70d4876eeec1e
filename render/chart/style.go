package chart

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	inkShade  = 0x262626
	axisShade = 0x8c8c8c
	gridShade = 0xe8e8e8

	labelSize = 9
	titleSize = 12
	gap       = vg.Length(8)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(opacity * 0xff)
	return c
}

// seriesColor is Okabe and Ito's palette, which colour-blind readers can tell apart,
// followed by four of Paul Tol's muted colours.
func seriesColor(i int) color.NRGBA {
	palette := [maxSeries]uint32{
		0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x000000,
		0x332288, 0x999933, 0x882255, 0x999999,
	}
	return rgb(palette[i%len(palette)])
}

// rampColor follows the viridis scale, whose lightness rises evenly from 0 to 1.
func rampColor(at float64) color.NRGBA {
	stops := [...]uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	if !finite(at) {
		at = 1
	}
	whole, part := math.Modf(min(max(at, 0), 1) * float64(len(stops)-1))
	from, to := rgb(stops[int(whole)]), rgb(stops[min(int(whole)+1, len(stops)-1)])
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-part) + float64(b)*part) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: rgb(inkShade), Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

func stroke(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

// fit makes a label one printable line, cut with an ellipsis if it is wider than room.
func fit(label string, style text.Style, room vg.Length) string {
	const longest = 200
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, label))
	label = string(runes[:min(len(runes), longest)])
	for n := min(len(runes), longest) - 1; n > 0 && style.Width(label) > room; n-- {
		label = string(runes[:n]) + "…"
	}
	return label
}

func fillBox(canvas *draw.Canvas, fill color.Color, a, b vg.Point) {
	canvas.FillPolygon(fill, []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}})
}
