package chart

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"testing"
)

// endsAtCheck is a context that ends when it has been asked so many times.
type endsAtCheck struct {
	context.Context
	checks, last int
}

func (c *endsAtCheck) Err() error {
	if c.checks++; c.checks > c.last {
		return context.Canceled
	}
	return nil
}

func TestEveryStageLooksForAnInterruptAndSurvivesOne(t *testing.T) {
	const rows = 8 * stepsBetweenChecks
	random := rand.New(rand.NewPCG(1, 1))
	var xs, groups []float64
	for i := range rows {
		xs, groups = append(xs, random.Float64()), append(groups, float64(i%2))
	}
	columns := []Column{numbers("X", xs...), numbers("Y", xs...), numbers("G", groups...)}
	for _, kind := range []Kind{Line, Area, Scatter, Bar} {
		spec := Spec{Kind: kind, X: "X", Y: []string{"Y"}, By: "G", Stacked: kind == Area}
		for last := 0; ; last += 1 + last/2 {
			ctx := &endsAtCheck{Context: t.Context(), last: last}
			c, err := FromColumns(ctx, spec, columns)
			if err == nil {
				if ctx.checks < 4*rows/stepsBetweenChecks {
					t.Fatalf("a %s was arranged with only %d checks", kind, ctx.checks)
				}
				_, err = c.SVG(ctx)
			}
			if err == nil && ctx.checks <= last {
				break
			}
			if !errors.Is(err, context.Canceled) || ctx.checks > last+20 {
				t.Fatalf("a %s, interrupted at check %d, went on to check %d and gave %v", kind, last, ctx.checks, err)
			}
		}
	}
}

func TestOnlyAJaggedAreaIsFilledInStrips(t *testing.T) {
	for period, isJagged := range map[int]bool{2: true, 1000: false} {
		var xs, ys []float64
		for i := range 1000 {
			xs, ys = append(xs, float64(i)), append(ys, float64(i%period))
		}
		c := arrange(t, Spec{Kind: Area, X: "X", Y: []string{"Y"}, Stacked: true}, numbers("X", xs...), numbers("Y", ys...))
		svg, err := c.SVG(t.Context())
		if fills := bytes.Count(svg, []byte("fill-opacity")); err != nil || fills == 0 || fills > 1 != isJagged {
			t.Errorf("a period of %d is drawn with %d fills (%v)", period, fills, err)
		}
	}
}
