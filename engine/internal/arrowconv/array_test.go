package arrowconv

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func TestArraysAreThoseThatBuildersMake(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var c Converter
	for kind, value := range map[types.Kind]func() types.Value{
		types.Number:       func() types.Value { return types.NewInt(random.Int64() - 1<<62) },
		types.BinaryDouble: func() types.Value { return types.NewDouble(random.NormFloat64()) },
		types.Timestamp: func() types.Value {
			return types.NewExact(types.Timestamp, types.NewDecimal(random.Int64N(1e12)-5e11, 3))
		},
		types.Varchar: func() types.Value { return types.NewText(strings.Repeat("é1", 1+random.IntN(9))) },
	} {
		for _, rows := range []int{0, 1, 9, 500} {
			v := vector.New(kind)
			for range rows {
				if v.AppendValue(value()); rows > 1 && random.IntN(4) == 0 {
					v.NullFlags()[v.Len()-1] = true
				}
			}
			arrowType := TypeOf(types.Of(kind), v)
			builder := array.NewBuilder(memory.DefaultAllocator, arrowType)
			got, err := c.Array(arrowType, v)
			if err != nil || appendTo(builder, v) != nil || !array.Equal(got, builder.NewArray()) {
				t.Errorf("%d rows of %s give %v, %v", rows, kind, got, err)
			}
		}
	}
}
