package vector_test

import (
	"math/rand/v2"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/internal/vector/vectortest"
	"github.com/lakebook/lakebook/engine/types"
)

func TestAppendingKeepsEveryValue(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		source := vectortest.NewSource(r)
		all := vector.New(source.Kind)
		var want []types.Value
		for range 6 {
			values := source.Values(1 + r.IntN(20))
			part := vectortest.InAnyForm(r, source.Kind, values)
			if want = append(want, values...); r.IntN(2) == 0 {
				all.Append(part)
				continue
			}
			for i := range values {
				all.AppendRow(part, i)
			}
		}
		for i, value := range want {
			if got := all.Value(i, source.Kind); types.Compare(got, value) != 0 {
				t.Fatalf("seed %d: row %d is %v, want %v", seed, i, got, value)
			}
		}
	}
}

func TestResetNeverWritesBorrowedBytes(t *testing.T) {
	owner := vector.FromValues(types.Varchar, types.NewText("kept"))
	var gathered, view vector.Vector
	vector.Gather(&gathered, owner, []uint16{0})
	view.View(owner, 0, 1)
	for _, borrower := range []*vector.Vector{&gathered, &view} {
		borrower.Reset(vector.Texts)
		borrower.AppendText([]byte("lost"))
	}
	if got := string(owner.Text(0)); got != "kept" {
		t.Errorf("the owner now holds %q", got)
	}
}
