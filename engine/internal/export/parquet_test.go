package export

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// readColumn reads through the library, and spells each row.
func readColumn[T any](t *testing.T, reader *file.Reader, column int, spell func(T) string) (rows []string) {
	for g := range reader.NumRowGroups() {
		group := reader.RowGroup(g)
		values, levels := make([]T, group.NumRows()), make([]int16, group.NumRows())
		pages := must(group.Column(column)).(interface {
			ReadBatch(int64, []T, []int16, []int16) (int64, int, error)
		})
		for left := int(group.NumRows()); left > 0; left-- { // One by one, since it reuses a page's buffer.
			if n, _, err := pages.ReadBatch(1, values, levels, nil); n != 1 || err != nil {
				t.Fatalf("column %d ends %d rows early: %v", column, left, err)
			}
			if rows = append(rows, ""); levels[0] == 1 {
				rows[len(rows)-1] = spell(values[0])
			}
		}
	}
	return rows
}

func spelt[T any](value T) string { return fmt.Sprint(value) }

func TestAnotherReaderFindsWhatWasWrittenToParquet(t *testing.T) {
	columns := []source.Column{{Name: "N", Type: types.Type{Kind: types.Number, Precision: 18}}, column("F", types.BinaryDouble),
		column("S", types.Varchar), column("B", types.Boolean)}
	for seed, rows := range []int{1, 7, 100, 3000, 2*pageRows + 5, pageRows + 1000, 9000, 9000} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		distinct, nullShare, padding := []int{1, 2, 300, 1 << 40}[seed%4], []float64{0, 0.3, 1, 0.01, 0.5}[seed%5], strings.Repeat("x", 100*(seed/7))
		values, want := make([][]types.Value, rows), make([][]string, len(columns))
		var n int
		var isNull bool
		for i := range values {
			if i/500%2 == 0 || random.IntN(40) == 0 { // Stretches with repeats, and without.
				n, isNull = random.IntN(distinct), random.Float64() < nullShare
			}
			f, text := math.Copysign(float64(n/2), float64(n%2)-0.5), fmt.Sprint(padding, n)
			values[i] = []types.Value{types.NewInt(int64(-n)), types.NewDouble(f), types.NewText(text), types.NewExact(types.Boolean, types.NewDecimal(int64(n%2), 0))}
			for c, spelling := range []string{spelt(-n), spelt(f), text, spelt(n%2 == 1)} {
				if isNull {
					values[i][c], spelling = types.Value{}, ""
				}
				want[c] = append(want[c], spelling)
			}
		}
		r := result{columns: columns, rows: rows, row: func(i int) []types.Value { return values[i] }, memory: 1 << 30}
		options := fmt.Sprintf(`{"compression":%q}`, []string{"snappy", "zstd", "gzip", "none"}[seed/2])
		reader := must(file.NewParquetReader(bytes.NewReader(r.bytes(t, "x.parquet", options))))
		for c, got := range [][]string{readColumn(t, reader, 0, spelt[int64]), readColumn(t, reader, 1, spelt[float64]),
			readColumn(t, reader, 2, parquet.ByteArray.String), readColumn(t, reader, 3, spelt[bool])} {
			if !slices.Equal(got, want[c]) {
				t.Errorf("seed %d: column %s differs", seed, columns[c].Name)
			}
		}
	}
}
