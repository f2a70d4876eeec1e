package samplelake

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEventsHaveTheIntendedShape(t *testing.T) {
	const rows = 20_000
	counts := map[string]float64{}
	for id := range int64(rows) {
		e := newEvent(id)
		counts[e.kind]++
		counts[e.quality]++
		counts["first customer"] += choose(e.customer == 1, 1.0, 0)
		counts["no cart"] += choose(math.IsNaN(e.cartValue), 1.0, 0)
		counts["first year"] += choose(e.at.Year() == 2024, 1.0, 0)
	}
	for what, want := range map[string]float64{"purchase": 0.18, "browse": 0.35, "duplicate_suspected": 0.02,
		"first customer": 0.383, "no cart": 0.32, "first year": 0.5} {
		if got := counts[what] / rows; math.Abs(got-want) > 0.01 {
			t.Errorf("%s is %.3f of the rows, want %.3f", what, got, want)
		}
	}
	if b, s, g := len(bronzeColumns()), len(silverColumns()), len(goldColumns()); b != 41 || s != 73 || g != 31 {
		t.Errorf("the layers have %d, %d and %d columns", b, s, g)
	}
}

func TestLakeIsGeneratedOnceAndAgainIfDamaged(t *testing.T) {
	dir := t.TempDir()
	start := func() (generated bool) {
		lake, err := Start(t.Context(), Options{Rows: 40, CacheDir: dir, Progress: func(float64) { generated = true }})
		if err != nil {
			t.Fatal(err)
		}
		defer lake.Close()
		if len(lake.Keys("lb-bronze")) != bronzeFiles || !slices.Contains(lake.Keys("lb-silver"), "customer/interactions/metadata/v2.metadata.json") {
			t.Errorf("the lake holds %v and %v", lake.Keys("lb-bronze"), lake.Keys("lb-silver"))
		}
		return generated
	}
	if !start() || start() {
		t.Error("only the first start should generate")
	}
	archives, _ := filepath.Glob(filepath.Join(dir, "*.zip"))
	if err := os.Truncate(archives[0], 1000); err != nil {
		t.Fatal(err)
	}
	if !start() {
		t.Error("a damaged archive was served")
	}
}

func TestInterruptedGenerationLeavesNoLake(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Start(ctx, Options{Rows: 1000, CacheDir: dir, Progress: func(float64) { cancel() }})
	left, _ := filepath.Glob(filepath.Join(dir, "*.zip*"))
	if !errors.Is(err, context.Canceled) || len(left) > 1 {
		t.Errorf("got %v, and the files %v beside the lock", err, left)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		if err := generate(b.Context(), defaultRows, nil, func(string, []byte) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
