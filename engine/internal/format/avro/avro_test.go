package avro

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	avroschema "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/lakebook/lakebook/engine/internal/format/formattest"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

const schema = `{"type": "record", "name": "row", "namespace": "test", "fields": [
	{"name": "id", "type": "long"},
	{"name": "note", "type": ["string", "null"]},
	{"name": "size", "type": ["null", {"type": "enum", "name": "size", "symbols": ["S", "L"]}]},
	{"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}},
	{"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
	{"name": "tree", "type": {"type": "record", "name": "tree", "fields": [
		{"name": "weights", "type": {"type": "map", "values": "double"}},
		{"name": "below", "type": {"type": "array", "items": "tree"}}]}}]}`

func write(t testing.TB, rows int, options ...ocf.WriterOpt) (data []byte, want []string) {
	var out bytes.Buffer
	w, err := ocf.NewWriter(&out, avroschema.MustParse(schema), append(options, ocf.WithBlockCount(7))...)
	leaf := map[string]any{"weights": map[string]any{}, "below": []any{}}
	for i := 0; i < rows && err == nil; i++ {
		row := map[string]any{
			"id": int64(i), "note": []any{nil, "", "text"}[i%3], "size": []any{nil, "L"}[i%2], "price": big.NewRat(-125, 100),
			"at": time.UnixMilli(-500), "tree": map[string]any{"weights": map[string]any{"a": 0.5}, "below": []any{leaf}},
		}
		err = w.Encode(row)
		want = append(want, fmt.Sprintf(`%d|%s|%s|-1.25|1969-12-31 23:59:59.5|{"weights":{"a":0.5},"below":[{"weights":{},"below":[]}]}`,
			i, []string{"NULL", "NULL", "text"}[i%3], []string{"NULL", "L"}[i%2]))
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes(), want
}

func TestEveryRowIsReadOnceWhereverSplitsFall(t *testing.T) {
	for _, options := range [][]ocf.WriterOpt{nil, {ocf.WithCodec(ocf.SnappyCodec())}, {ocf.WithCodec(ocf.DeflateCodec(1))}} {
		data, want := write(t, 100, options...)
		for _, splitBytes := range []int64{5, 16, 17, 100, 1000, splitBytes} {
			got, err := formattest.Rows(avro{mem.NewBudget(1 << 30), splitBytes}, data, 3, formattest.Every)
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("in splits of %d bytes: got %q, %v", splitBytes, got, err)
			}
		}
	}
}

func TestAFileCutShortIsRefused(t *testing.T) {
	data, _ := write(t, 20)
	for _, missing := range []int{1, 16, 40} {
		if got, err := formattest.Rows(avro{mem.NewBudget(1 << 30), 100}, data[:len(data)-missing], 10, formattest.Every); err == nil {
			t.Errorf("without its last %d bytes, it gave %d rows", missing, len(got))
		}
	}
}

func FuzzDamageIsAnErrorOrAValue(f *testing.F) {
	whole, _ := write(f, 10)
	r := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		damaged := slices.Clone(whole)
		damaged[r.IntN(len(damaged))] = byte(r.Uint32())
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		budget := mem.NewBudget(64 << 20)
		if _, err := formattest.Rows(avro{budget, splitBytes}, data, 4, formattest.Every); budget.Used() != 0 {
			t.Errorf("%d bytes are still held after %v", budget.Used(), err)
		}
	})
}
