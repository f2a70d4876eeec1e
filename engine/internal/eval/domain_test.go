package eval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/internal/vector/vectortest"
	"github.com/lakebook/lakebook/engine/types"
)

func TestDomainTestAgreesWithContains(t *testing.T) {
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 3))
		values := vectortest.NewSource(r)
		bound := func() types.Value {
			value := values.Next()
			if value.Kind == types.Number && r.IntN(2) == 0 { // Between two values, or beyond them all.
				value.Exact = value.Exact.Add(types.NewDecimal(r.Int64N(11)-5, 25*r.IntN(3)-24))
			}
			return value
		}
		domain := source.Domain{Low: bound(), High: bound(), LowOpen: r.IntN(2) == 0, HighOpen: r.IntN(2) == 0}
		if r.IntN(3) == 0 {
			domain = source.Domain{Values: slices.DeleteFunc(values.Values(1+r.IntN(20)), types.Value.IsNull)}
			slices.SortFunc(domain.Values, types.Compare)
		}
		test := NewDomainTest(domain)
		for range 3 {
			rows := values.Values(100)
			var want vector.Selection
			for i, value := range rows {
				if domain.Contains(value) {
					want = append(want, uint16(i))
				}
			}
			v := vectortest.InAnyForm(r, values.Kind, rows).Flat(new(vector.Vector))
			if got := test.Select(nil, v); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %+v selects %v, want %v", seed, domain, got, want)
			}
		}
	}
}
