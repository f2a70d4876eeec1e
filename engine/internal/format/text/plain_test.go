package text

import (
	"math/rand/v2"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func TestPlainNumbersAgreeWithTheParser(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 20_000 {
		var texts, fast, slow vector.Vector
		texts.Reset(vector.Texts)
		for range 3 {
			text := make([]byte, random.IntN(2+trial%19))
			for i := range text {
				if text[i] = byte('0' + random.IntN(10)); random.IntN(8) == 0 {
					text[i] = "....00-/:\xb0"[random.IntN(10)]
				}
			}
			texts.AppendText(text)
		}
		texts.Bytes = append(texts.Bytes, "12345678"...)
		settings := Settings{Exact: trial%2 == 0}
		c := settings.newConverter(format.Column{Type: types.Of(types.Number)})
		c.convert(&texts, &fast, true)
		settings.NoFastPaths = true
		c.convert(&texts, &slow, true)
		for row := range 3 {
			if a, b := fast.Value(row, types.Number), slow.Value(row, types.Number); a.String() != b.String() {
				t.Fatalf("%q is read as %v and as %v", texts.Text(row), a, b)
			}
		}
	}
}
