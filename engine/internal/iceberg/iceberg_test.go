package iceberg

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/twmb/murmur3"

	"github.com/lakebook/lakebook/engine/internal/iceberg/icebergtest"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

func fieldOf(t *testing.T, declared, value string) *Field {
	t.Helper()
	s := schema{Fields: []Field{{ID: 1, Declared: declared, InitialDefault: []byte(value)}}}
	if err := s.settle(); err != nil {
		t.Fatal(err)
	}
	return &s.Fields[0]
}

// The hashes are those in appendix B of the specification.
func TestBucketsHashAsSpecified(t *testing.T) {
	for _, c := range []struct {
		declared, value string
		hash            int32
	}{
		{"int", "34", 2017239379},
		{"long", "34", 2017239379},
		{"decimal(9, 2)", `"14.20"`, -500754589},
		{"date", `"2017-11-16"`, -653330422},
		{"timestamp", `"2017-11-16T22:31:08"`, -2047944441},
		{"timestamptz", `"2017-11-16T22:31:08.000001+00:00"`, -1207196810},
		{"string", `"iceberg"`, 1210000089},
		{"uuid", `"f79c3e09-677c-4bbd-a479-3f349cb785e7"`, 1488055340},
		{"fixed[4]", `"00010203"`, -188683207},
	} {
		field := fieldOf(t, c.declared, c.value)
		if data, ok := field.hashed(field.initial); !ok || int32(murmur3.Sum32(data)) != c.hash {
			t.Errorf("%s %s hashes to %d, want %d", c.declared, c.value, int32(murmur3.Sum32(data)), c.hash)
		}
	}
}

func TestPartitionsArePrunedExactlyWhenTheyMayBe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	floor := func(n, unit int64) int64 { return n - (n%unit+unit)%unit }
	moment := func(n int64) time.Time { return time.Unix(n, 0).UTC() }
	for text, apply := range map[string]func(int64) int64{
		"identity":     func(n int64) int64 { return n },
		"truncate[10]": func(n int64) int64 { return floor(n, 10) },
		"hour":         func(n int64) int64 { return floor(n, 3600) / 3600 },
		"day":          func(n int64) int64 { return floor(n, 86400) / 86400 },
		"month":        func(n int64) int64 { return int64(12*(moment(n).Year()-1970) + int(moment(n).Month()) - 1) },
		"year":         func(n int64) int64 { return int64(moment(n).Year() - 1970) },
	} {
		var by transform
		_ = by.UnmarshalText([]byte(text))
		field := fieldOf(t, "timestamp", "")
		if text == "identity" || by.size > 0 {
			field = fieldOf(t, "int", "")
		}
		for range 2000 {
			stored := random.Int64N(4e9) - 2e9
			asked := stored + random.Int64N(1<<random.IntN(26))*int64(random.IntN(3)-1)
			bound := icebergtest.Bound(int32(apply(stored)))
			domain := source.Domain{Values: []types.Value{types.NewExact(field.sqlType.Kind, types.NewDecimal(asked, 0))}}
			excluded, isElsewhere := by.excludes(field, summary{Lower: &bound, Upper: &bound}, &domain), apply(asked) != apply(stored)
			if excluded && !isElsewhere || !excluded && isElsewhere && apply(stored) > 0 {
				t.Fatalf("%s: for the partition of %d and the value %d, excluded is %v", text, stored, asked, excluded)
			}
		}
	}
}

func TestSnapshotIDsMayOverflow(t *testing.T) {
	const layout = `{"type":"record","name":"m","fields":[{"name":"added_snapshot_id","type":"long"},{"name":"manifest_path","type":"string"}]}`
	list := (&icebergtest.Table{T: t}).Avro(layout, icebergtest.Object{"added_snapshot_id": math.MinInt64, "manifest_path": "m"})
	list = bytes.Replace(list, []byte("\xff\x01\x02m"), []byte("\xff\x03\x02m"), 1)
	m := &metadata{Snapshots: []Commit{{ID: "18446744073709551615"}}}
	if manifests, err := m.parseManifestList(list); err != nil || manifests[0].Path != "m" {
		t.Errorf("got %v, %v", manifests, err)
	}
}

func FuzzMetadata(f *testing.F) {
	saved := map[string][]byte{}
	table := icebergtest.Table{T: f, Location: "s3://b/t", Save: func(uri string, data []byte) { saved[path.Base(uri)] = data }}
	added := icebergtest.Field(3, "at", "timestamp")
	added["initial-default"] = "2026-01-01T00:00:00"
	table.SetSchema(icebergtest.Field(1, "id", "int"), icebergtest.Field(2, "price", "decimal(9,2)"), added)
	table.Partition(1, "bucket[4]")
	table.Commit(icebergtest.File{Name: "a", Rows: 1, Partition: int32(3), Lower: map[int][]byte{1: {1, 0, 0, 0}, 2: {9}}})
	f.Add(saved["v1.metadata.json"], saved["snap-1.avro"], saved["0-m0.avro"])
	f.Add([]byte(strings.Replace(string(saved["v1.metadata.json"]), "bucket[4]", "identity", 1)), saved["snap-1.avro"], saved["0-m0.avro"])
	f.Fuzz(func(t *testing.T, metadata, list, manifest []byte) {
		m, err := parseMetadata(metadata)
		if err != nil {
			return
		}
		loaded := &Table{metadata: m}
		for _, when := range []When{{}, {Snapshot: types.NewInt(1)}, {Time: instant(types.Timestamp, time.Unix(2e9, 0))}} {
			if snapshot, err := loaded.At(when); err == nil {
				_ = fmt.Sprint(snapshot.Labels(), snapshot.Identity())
			}
		}
		var domains []source.Domain
		for _, id := range loaded.FieldIDs() {
			if value, ok := m.fields[id].decode([]byte{1, 0, 0, 0}); ok {
				domains = append(domains, source.Domain{Column: id, Values: []types.Value{value}})
			}
		}
		manifests, _ := m.parseManifestList(list)
		for _, listed := range manifests[:min(len(manifests), 4)] {
			m.excludesPartitions(m.spec(listed.SpecID), listed.Partitions, domains)
			records, _, err := m.parseManifest(manifest, listed, 1<<20)
			for i := 0; i < len(records) && err == nil; i++ {
				if m.excludesFile(records[i], domains); m.excludesFile(records[i], nil) {
					t.Fatal("a file was pruned with no filter")
				}
			}
		}
	})
}
