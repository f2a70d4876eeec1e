package engine_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
)

// oversized is a file that passes one of the limits in docs/guarantees.md.
type oversized struct {
	name, format string
	head         string
	zerosMB      int64 // Between the head and the tail. They take no room on disk.
	tail         string
	refusal      string
	mostMB       uint64 // That may be allocated before it.
}

func varint(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }
func zigzag(n int) string { return varint(2 * n) }

func parquetTrailer(footerBytes int) string {
	return string(binary.LittleEndian.AppendUint32(nil, uint32(footerBytes))) + "PAR1"
}

func deepParquet() string {
	const group, leaf = "\x48\x01a\x15\x02\x00", "\x15\x02\x38\x01a\x00"
	footer := "\x15\x02\x19\xfc" + varint(201) + strings.Repeat(group, 200) + leaf + "\x16\x00\x19\x0c\x00"
	return "PAR1" + footer + parquetTrailer(len(footer))
}

func parquetWithHugePage(t *testing.T) string {
	layout := parquettest.Layout{Properties: []parquet.WriterProperty{parquet.WithDictionaryDefault(false), parquet.WithCompression(compress.Codecs.Snappy)}}
	file := parquettest.Write(t, layout, parquettest.Fill("n", 100, func(i int) any { return int64(i * i * i) }))
	copy(file[len("PAR1"):], "\x15\x00\x15"+zigzag(1<<30+1)+"\x15\x10\x2c\x15"+zigzag(100)+"\x15\x00\x15\x06\x15\x06\x00\x00")
	return string(file)
}

func orcPostscript(footerBytes int) string {
	postscript := "\x08" + varint(footerBytes) + "\x82\xf4\x03\x03ORC"
	return postscript + varint(len(postscript))
}

func deepORC() string {
	var footer string
	for id := range 200 {
		parent := "\x08\x0c\x10" + varint(id+1) + "\x1a\x01a"
		footer += "\x22" + varint(len(parent)) + parent
	}
	footer += "\x22\x02\x08\x03"
	return "ORC" + footer + orcPostscript(len(footer))
}

const avroSync = "0123456789abcdef"

func avroHeader() string {
	const schema = `{"type":"record","name":"r","fields":[{"name":"next","type":["null","r"]}]}`
	return "Obj\x01\x02\x16avro.schema" + zigzag(len(schema)) + schema + "\x00" + avroSync
}

func oversizedFiles(t *testing.T) []oversized {
	chain := strings.Repeat("\x02", 600) + "\x00"
	return []oversized{
		{"Parquet footer", "parquet", "PAR1", 300, parquetTrailer(257 << 20), "footer is over the limit of 256 MB", 8},
		{"Parquet page", "parquet", parquetWithHugePage(t), 0, "", "page is over the limit of 1024 MB", 8},
		{"Parquet nesting", "parquet", deepParquet(), 0, "", "nested more than 100 deep", 8},
		{"ORC footer", "orc", "ORC", 300, orcPostscript(65 << 20), "over the limit of 64 MB", 8},
		{"ORC nesting", "orc", deepORC(), 0, "", "nested more than 100 deep", 8},
		{"Avro header", "avro", "Obj\x01\x02\x02k" + zigzag(200<<20), 300, "", "over the limit of 16 MB", 32},
		{"Avro block", "avro", avroHeader() + "\x02" + zigzag(257<<20), 300, "", "256 MB", 32},
		{"Avro nesting", "avro", avroHeader() + "\x02" + zigzag(len(chain)) + chain + avroSync, 0, "", "nested", 8},
		{"CSV record", "csv", "a,b\n1,x\n2,\"", 1000, "", "64 MB", 500},
		{"CSV columns", "csv", repeated(10_001, "c#", ",") + "\n" + repeated(10_001, "#", ",") + "\n", 0, "", "10000", 32},
		{"JSON record", "json", "{\"a\":\"x\"}\n{\"a\":\"", 1000, "", "64 MB", 500},
		{"JSON columns", "json", "{" + repeated(10_001, `"c#":1`, ",") + "}\n", 0, "", "10000", 32},
		{"JSON nesting", "json", `{"a":` + strings.Repeat("[", 1001) + strings.Repeat("]", 1001) + "}\n", 0, "", "nested too deep", 8},
		{"Iceberg metadata", "iceberg", "{", 257, "}", "limit", 8},
	}
}

// expectCheapRefusal defines and reads a table, one of which must fail.
func (r *rig) expectCheapRefusal(uri, format, refusal string, mostMB uint64) {
	r.t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := r.session.Execute(r.t.Context(), createExternal("t", uri, "", format), nil)
	if err == nil {
		_, err = r.session.Execute(r.t.Context(), "SELECT * FROM t", func(*engine.Batch) error { return nil })
	}
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), refusal) {
		r.t.Errorf("got %.400v, want %q", err, refusal)
	}
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > mostMB {
		r.t.Errorf("allocated %d MB, want at most %d", used, mostMB)
	}
}

func TestFilesPastALimitAreRefusedCheaply(t *testing.T) {
	for _, f := range oversizedFiles(t) {
		t.Run(f.name, func(t *testing.T) {
			if testing.Short() && f.mostMB > 100 {
				t.Skip("it parses 64 MB, several times over")
			}
			path, format := filepath.Join(t.TempDir(), "t."+f.format), `{"type":"`+f.format+`"}`
			if f.format == "iceberg" {
				path, format = filepath.Join(t.TempDir(), "v1.metadata.json"), iceberg.Format
			}
			file, err := os.Create(path)
			must(t, err)
			_, err = file.WriteString(f.head)
			must(t, err)
			end := int64(len(f.head)) + f.zerosMB<<20
			must(t, file.Truncate(end))
			_, err = file.WriteAt([]byte(f.tail), end)
			must(t, err)
			must(t, file.Close())
			r := newRig(t, engine.Settings{Workers: 1}, false)
			r.db.SetMemoryLimit(8 << 30) // The file's limit must be what stops it.
			r.expectCheapRefusal(path, format, f.refusal, f.mostMB)
		})
	}
}

func TestOverlongListingIsRefusedCheaply(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	megabyte := bytes.Repeat([]byte(" "), 1<<20)
	r.server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, err := io.WriteString(w, "<ListBucketResult>")
		for sent := 0; sent < 300 && err == nil; sent++ {
			_, err = w.Write(megabyte)
		}
	})
	r.expectCheapRefusal("s3://lake/t/", `{"type":"csv"}`, "is over 33554432 bytes long", 250)
}
