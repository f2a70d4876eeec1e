package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

func labels(name string, values ...string) Column { return Column{Name: name, Labels: values} }

func numbers(name string, values ...float64) Column {
	column := Column{Name: name, Scale: Numeric, Values: values}
	for _, v := range values {
		column.Labels = append(column.Labels, fmt.Sprint(v))
	}
	return column
}

func days(name string, offsets ...int) Column {
	column := Column{Name: name, Scale: Temporal}
	for _, offset := range offsets {
		at := time.Date(2024, 1, 1+offset, 0, 0, 0, 0, time.UTC)
		column.Values, column.Labels = append(column.Values, float64(at.Unix())), append(column.Labels, at.Format(time.DateTime))
	}
	return column
}

func arrange(t *testing.T, spec Spec, columns ...Column) *Chart {
	t.Helper()
	spec, err := spec.Resolve(columns)
	if err != nil {
		t.Fatal(err)
	}
	c, err := FromColumns(t.Context(), spec, columns)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestResolveChoosesByTypes(t *testing.T) {
	n, m := numbers("N", 3, 1, 2), numbers("M", 4, 5, 6)
	unique, repeated := labels("U", "a", "b", "c"), labels("R", "a", "a", "b")
	for _, test := range []struct {
		columns []Column
		want    Spec
	}{
		{[]Column{n}, Spec{Kind: Histogram, X: "N"}},
		{[]Column{days("D", 1, 2, 3)}, Spec{Kind: Histogram, X: "D"}},
		{[]Column{repeated}, Spec{Kind: Bar, X: "R"}},
		{[]Column{n, unique}, Spec{Kind: Bar, X: "U", Y: []string{"N"}}},
		{[]Column{unique, n, m}, Spec{Kind: Bar, X: "U", Y: []string{"N", "M"}}},
		{[]Column{repeated, unique, n}, Spec{Kind: Bar, X: "R", By: "U", Y: []string{"N"}}},
		{[]Column{repeated, n}, Spec{Kind: Box, X: "R", Y: []string{"N"}}},
		{[]Column{repeated, days("D", 1, 2, 1), n}, Spec{Kind: Line, X: "D", By: "R", Y: []string{"N"}}},
		{[]Column{m, n}, Spec{Kind: Line, X: "M", Y: []string{"N"}}},
		{[]Column{n, m}, Spec{Kind: Scatter, X: "N", Y: []string{"M"}}},
		{
			[]Column{labels("A", strings.Split("xxxxxxx", "")...), labels("B", strings.Split("abcdefg", "")...), numbers("V", make([]float64, 7)...)},
			Spec{Kind: Heatmap, X: "A", Y: []string{"B"}, Value: "V"},
		},
	} {
		if got, err := (Spec{}).Resolve(test.columns); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("chose %+v (%v), want %+v", got, err, test.want)
		}
	}
}

func TestResolveRefusesWhatMakesNoSense(t *testing.T) {
	columns := []Column{labels("T", "a"), numbers("N", 1), numbers("M", 1)}
	for want, spec := range map[string]Spec{
		"no column nope; it has T, N, M": {X: "nope"},
		"T does not hold numbers":        {Kind: Line, X: "n", Y: []string{"t"}},
		"numbers or dates":               {Kind: Histogram, X: "t"},
		"single --y":                     {Kind: Bar, By: "t", X: "n", Y: []string{"n", "m"}},
		"log scale":                      {Kind: Bar, Stacked: true, LogY: true},
		"--horizontal":                   {Kind: Line, Horizontal: true},
		"--width":                        {Width: 1 << 30},
	} {
		if _, err := spec.Resolve(columns); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", spec, err, want)
		}
	}
}

func TestWhatIsNotDrawnIsMentioned(t *testing.T) {
	c := arrange(t, Spec{Kind: Bar, LogY: true},
		labels("X", "a", "a", "", "b", "c", "d"), numbers("Y", 1, 2, 5, math.NaN(), math.Inf(1), -1))
	if !slices.Equal(c.Categories, []string{"a", "(null)", "b", "c", "d"}) || !slices.Equal(c.Series[0].Y[:2], []float64{3, 5}) {
		t.Errorf("arranged %v as %v", c.Categories, c.Series)
	}
	for i, want := range []string{"infinite are not drawn (2)", "log scale and are not drawn (1)", "summed (1 merged)"} {
		if !strings.Contains(c.Notes[i], want) {
			t.Errorf("note %q lacks %q", c.Notes[i], want)
		}
	}
}

func TestStacksKeepSignsApart(t *testing.T) {
	c := arrange(t, Spec{Kind: Bar, Stacked: true}, labels("X", "a"), numbers("A", 2), numbers("B", -1), numbers("C", 3))
	var got []float64
	for _, l := range c.layers(t.Context()) {
		got = append(got, l.base[0], l.top[0])
	}
	if want := []float64{0, 2, 0, -1, 2, 5}; !slices.Equal(got, want) {
		t.Errorf("stacked as %v, want %v", got, want)
	}
}

func TestTicksAreRoundAndShort(t *testing.T) {
	dates := days("D", 0, 1, 20, 400, 4000).Values
	for want, ticks := range map[string][]plot.Tick{
		"0 0.5M 1.0M 1.5M":  linearTicks(0, 1.6e6, 4, false),
		"2022 2023 2024":    linearTicks(2021.9, 2024.1, 8, true),
		"-0.2 0 0.2":        linearTicks(-0.3, 0.3, 4, false),
		"1 10 100 1000 10k": logTicks(0.9, 20000, 6),
		"00:00 2024-01-01 12:00 00:00 2024-01-02": timeTicks(dates[0], dates[1], 3),
		"2024-01-04 2024-01-11 2024-01-18":        timeTicks(dates[0], dates[2], 4),
		"Jan 2024 Jul 2024 Jan 2025":              timeTicks(dates[0], dates[3], 4),
		"2025 2030":                               timeTicks(dates[0], dates[4], 4),
	} {
		var got []string
		for _, tick := range ticks {
			got = append(got, strings.Fields(tick.Label)...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("ticks are %q, want %s", got, want)
		}
	}
}

func TestThinningKeepsSpikes(t *testing.T) {
	points := make([]vg.Point, 10_000)
	for i := range points {
		points[i].X = vg.Length(i) / 1000
	}
	points[1234].Y, points[1235].Y = 99, -99
	if kept := thin(points, pixel/density); len(kept) > 200 || !slices.Contains(kept, points[1234]) || !slices.Contains(kept, points[1235]) {
		t.Errorf("kept %d points, which should be few and include both spikes", len(kept))
	}
}

func TestPNGIsSharpAndOpaque(t *testing.T) {
	data, err := arrange(t, Spec{Width: 300, Height: 200}, labels("X", "a"), numbers("Y", 1)).PNG(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	image, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := image.At(0, 0).RGBA(); image.Bounds().Dx() != 600 || image.Bounds().Dy() != 400 || alpha != 0xffff {
		t.Errorf("the image is %v, with alpha %x", image.Bounds(), alpha)
	}
}

// Whatever the values and labels, each kind draws a well-formed SVG in which text is text.
func TestAwkwardDataDrawsCleanly(t *testing.T) {
	values := []float64{0, 1, -1, 0.5, 1e-300, 1e300, -1e300, 1e15, 1e15 + 1, math.MaxFloat64, math.NaN(), math.Inf(-1)}
	texts := []string{"", "a", "</text><script>alert(1)</script>", "\x00\x1b[31m\xff", "$x^2$\n한", strings.Repeat("long ", 30)}
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 400 {
		x, y, by := numbers("X"), numbers("Y"), labels(texts[2])
		for range 1 + random.IntN(5) {
			x = numbers("X", append(x.Values, values[random.IntN(len(values))])...)
			y = numbers("Y", append(y.Values, values[random.IntN(len(values))])...)
			by.Labels = append(by.Labels, texts[random.IntN(len(texts))])
		}
		coin := func() bool { return random.IntN(3) == 0 }
		spec := Spec{Kind: []Kind{Bar, Line, Area, Scatter, Heatmap}[trial%5], Title: by.Labels[0], LogX: coin(), LogY: coin(), Stacked: coin()}
		spec, err := spec.Resolve([]Column{x, by, y})
		if err != nil {
			continue
		}
		c, err := FromColumns(t.Context(), spec, []Column{x, by, y})
		if err != nil {
			t.Fatal(err)
		}
		if c.Empty() {
			continue
		}
		svg, err := c.SVG(t.Context())
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || bytes.Contains(svg, []byte("<script")) || bytes.Contains(svg, []byte("NaN,")) {
			t.Fatalf("%+v of %v and %v drew a bad SVG: %v", spec, x.Values, y.Values, err)
		}
	}
}

func TestAHeatMapHasDaysInTheirOrder(t *testing.T) {
	day, value := labels("D", "Sun", "WEDNESDAY", "Mon"), numbers("V", 1, 2, 3)
	if got := arrange(t, Spec{Kind: Heatmap}, day, numbers("H", 1, 1, 1), value).Categories; !slices.Equal(got, []string{"Mon", "WEDNESDAY", "Sun"}) {
		t.Errorf("a heat map has %q", got)
	}
	if got := arrange(t, Spec{Kind: Bar}, day, value).Categories; !slices.Equal(got, day.Labels) {
		t.Errorf("bars have %q, and not the query's order", got)
	}
}
