package magics

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/lakebook/lakebook/render/chart"
)

func buildChart(t *testing.T, p plot, query string) *chart.Chart {
	t.Helper()
	p.call = &call{Runner: open(t), ctx: t.Context(), body: source{text: query}}
	drawn, err := p.build()
	must(t, err)
	return drawn
}

func TestHistogramCountsEveryRow(t *testing.T) {
	// Far more rows than are ever shown, and each tenth lies exactly on an edge.
	const tenths = "SELECT MOD(LEVEL, 11) / 10 AS v FROM dual CONNECT BY LEVEL <= 55000"
	got := buildChart(t, plot{Spec: chart.Spec{Kind: chart.Histogram}, bins: 10}, tenths).Series[0]
	if want := append(slices.Repeat([]float64{5000}, 9), 10000); !slices.Equal(got.Y, want) || got.X[0] != 0 || got.X[10] != 1 {
		t.Errorf("bins %v hold %v, want %v from 0 to 1", got.X, got.Y, want)
	}
	got = buildChart(t, plot{}, "SELECT MOD(LEVEL, 3) * 2 AS v FROM dual CONNECT BY LEVEL <= 30").Series[0]
	if len(got.Y) != 5 || got.X[0] != -0.5 || got.Y[4] != 10 || !math.IsNaN(got.Y[1]) {
		t.Errorf("whole numbers have bins %v that hold %v", got.X, got.Y)
	}
}

func TestBoxesAreExactQuartiles(t *testing.T) {
	drawn := buildChart(t, plot{}, `SELECT CASE MOD(LEVEL, 2) WHEN 1 THEN 'odd' END AS kind, LEVEL AS v
		FROM dual CONNECT BY LEVEL <= 20002`)
	want := []chart.Summary{
		{Min: 1, P5: 1001, Q1: 5001, Median: 10001, Q3: 15001, P95: 19001, Max: 20001},
		{Min: 2, P5: 1002, Q1: 5002, Median: 10002, Q3: 15002, P95: 19002, Max: 20002},
	}
	if !slices.Equal(drawn.Boxes, want) || !slices.Equal(drawn.Categories, []string{"odd", "(null)"}) {
		t.Errorf("boxes of %v are %v, want %v", drawn.Categories, drawn.Boxes, want)
	}
}

func TestLineHasTheRowsBeyondTheSample(t *testing.T) {
	drawn := buildChart(t, plot{}, "SELECT LEVEL AS x, -LEVEL AS y FROM dual CONNECT BY LEVEL <= 5000")
	if drawn.Kind != chart.Line || len(drawn.Series[0].Y) != 5000 {
		t.Errorf("drew a %s of %d points", drawn.Kind, len(drawn.Series[0].Y))
	}
}

// BenchmarkInterrupt interrupts plots of a million rows at several points, and reports the longest wait.
func BenchmarkInterrupt(b *testing.B) {
	const points = 8
	const rows = "SELECT MOD(LEVEL * 7919, 1000003) x, MOD(LEVEL, 5) g, MOD(LEVEL * 31, 9973) y FROM dual CONNECT BY LEVEL <= 1e6"
	runner := open(b)
	for name, options := range map[string]string{"line": "line", "scatter": "scatter", "area": "area --by g --stacked", "bar": "bar"} {
		step := Split("%plot " + options + " --x x --y y\n" + rows)[0]
		lateAfter := func(delay time.Duration) time.Duration {
			due := time.Now().Add(delay)
			ctx, cancel := context.WithCancel(b.Context())
			defer time.AfterFunc(delay, cancel).Stop()
			if _, failure := runner.Run(ctx, step, Frontend{}); failure != nil && ctx.Err() == nil {
				b.Fatal(failure)
			}
			return time.Since(due)
		}
		b.Run(name, func(b *testing.B) {
			whole := time.Hour + lateAfter(time.Hour)
			var worst time.Duration
			for b.Loop() {
				for point := range time.Duration(points) {
					worst = max(worst, lateAfter(whole*(2*point+1)/(2*points)))
				}
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
