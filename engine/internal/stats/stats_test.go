package stats

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

const testRows = 100_000

// gather reads a table with a unique column, one of 1,000 even values, and one that is 7 in 40% of
// its rows and NULL in 10%.
func gather(t *testing.T, workers int, share float64) *Table {
	number := types.Of(types.Number)
	table := source.Generate("T", []source.Column{{Name: "UNIQUE", Type: number}, {Name: "EVEN", Type: number}, {Name: "SKEWED", Type: number}},
		func(context.Context) (rows [][]types.Value, _ error) {
			for i := range int64(testRows) {
				skewed := types.NewInt(i)
				if i%10 < 4 {
					skewed = types.NewInt(7)
				} else if i%10 == 4 {
					skewed = types.Value{}
				}
				rows = append(rows, []types.Value{types.NewInt(i), types.NewInt(i % 1000), skewed})
			}
			return rows, nil
		})
	gathered, err := Gather(t.Context(), table, Options{Share: share, Buckets: func(string) int { return 50 },
		Settings: config.Settings{Workers: workers, BatchRows: 100}, Counters: new(source.Counters)})
	if err != nil {
		t.Fatal(err)
	}
	return gathered
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance*want {
		t.Errorf("%s is %v, want about %v", what, got, want)
	}
}

func TestGatherIsCloseAndRepeatable(t *testing.T) {
	gathered := gather(t, 1, 1)
	if !reflect.DeepEqual(gathered, gather(t, 4, 1)) {
		t.Error("the figures depend on the number of workers")
	}
	skewed := gathered.Columns["SKEWED"]
	wantNear(t, "the unique count", float64(gathered.Columns["UNIQUE"].Distinct), testRows, 0.02)
	wantNear(t, "the even count", float64(gathered.Columns["EVEN"].Distinct), 1000, 0)
	wantNear(t, "the null count", float64(skewed.Nulls), testRows/10, 0)
	wantNear(t, "the greatest", skewed.Max.Exact.Float64(), testRows-1, 0)
	var total, popular float64
	for _, bucket := range skewed.Histogram {
		if total += bucket.Share; bucket.High == types.NewInt(7) {
			popular = bucket.HighShare
		}
	}
	wantNear(t, "the sum of the shares", total, 1, 1e-9)
	wantNear(t, "the popular value's share", popular, 4.0/9, 0.05)
}

func TestSampleIsScaledUp(t *testing.T) {
	gathered := gather(t, 2, 0.1)
	wantNear(t, "the row count", float64(gathered.Rows), testRows, 0)
	wantNear(t, "the sample", float64(gathered.SampleRows), testRows/10, 0.3)
	wantNear(t, "the unique count", float64(gathered.Columns["UNIQUE"].Distinct), testRows, 0.05)
	wantNear(t, "the even count", float64(gathered.Columns["EVEN"].Distinct), 1000, 0.05)
}
