package store

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestDeletionsSurviveTheLog(t *testing.T) {
	const rows = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	var old *rowSet
	for _, share := range []float64{0.001, 0.3, 0.002, 1} {
		next := old.clone(rows)
		for row := range rows {
			if !next.has(row) && random.Float64() < share {
				next.add(row)
			}
		}
		written, _ := next.beyond(old)
		text, err := json.Marshal(written)
		must(t, err)
		var read deletions
		must(t, json.Unmarshal(text, &read))
		if !reflect.DeepEqual(old.with(read, rows), next) || len(text) > rows/5 {
			t.Errorf("a share of %v comes back wrong, or is long at %d bytes", share, len(text))
		}
		if next.with(read, rows) != nil || (*rowSet)(nil).with(read, rows/4) != nil {
			t.Errorf("a share of %v was deleted twice, or from a shorter segment", share)
		}
		old = next
	}
}
