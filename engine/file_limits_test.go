package engine_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
)

func unsigned(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }
func signed(n int) string   { return string(binary.AppendVarint(nil, int64(n))) }

func parquetEnd(footerBytes int) string {
	return string(binary.LittleEndian.AppendUint32(nil, uint32(footerBytes))) + "PAR1"
}

// nestedParquet returns a file with no rows, of groups that each hold the next.
func nestedParquet(depth int) string {
	const group, leaf = "\x35\x00\x18\x01a\x15\x02\x00", "\x15\x02\x25\x00\x18\x01a\x00"
	footer := "\x15\x02\x19\xfc" + unsigned(depth+1) + strings.Repeat(group, depth) + leaf + "\x16\x00\x19\x0c\x00"
	return "PAR1" + footer + parquetEnd(len(footer))
}

func orcEnd(footerBytes int) string {
	postscript := "\x08" + unsigned(footerBytes) + "\x82\xf4\x03\x03ORC"
	return postscript + unsigned(len(postscript))
}

// nestedORC returns a file with no rows, of structs that each hold the next.
func nestedORC(depth int) string {
	var footer strings.Builder
	for id := range depth {
		described := "\x08\x0c\x10" + unsigned(id+1) + "\x1a\x01a"
		footer.WriteString("\x22" + unsigned(len(described)) + described)
	}
	footer.WriteString("\x22\x02\x08\x03")
	return "ORC" + footer.String() + orcEnd(footer.Len())
}

const (
	avroSync  = "0123456789abcdef"
	avroStart = "Obj\x01\x02\x16avro.schema"
	avroChain = `{"type": "record", "name": "link", "fields": [{"name": "next", "type": ["null", "link"]}]}`
)

func TestFilesPastALimitAreRefusedByIt(t *testing.T) {
	avroHeader := avroStart + signed(len(avroChain)) + avroChain + "\x00" + avroSync
	chain := strings.Repeat("\x02", 600) + "\x00"
	for name, c := range map[string]struct {
		start  string
		zeroMB int64 // Between the start and the end. They take no room on disk.
		end    string
		want   string
	}{
		"footer.parquet":   {"PAR1", 260, parquetEnd(257 << 20), "footer is over the limit of 256 MB"},
		"nested.parquet":   {nestedParquet(102), 0, "", "nested more than 100 deep"},
		"footer.orc":       {"ORC", 70, orcEnd(65 << 20), "metadata is over the limit of 64 MB"},
		"nested.orc":       {nestedORC(102), 0, "", "nested more than 100 deep"},
		"header.avro":      {avroStart + signed(40<<20), 40, "\x00" + avroSync, "over the limit of 16 MB"},
		"block.avro":       {avroHeader + signed(1) + signed(257<<20), 257, avroSync, "block is over the limit of 256 MB"},
		"nested.avro":      {avroHeader + signed(1) + signed(len(chain)) + chain, 0, avroSync, "nested too deeply"},
		"record.csv":       {"a,b\n" + strings.Repeat("1,x\n", 1<<13) + "2,", 70, "\n3,y\n", "a record of more than 64 MB"},
		"v1.metadata.json": {"{", 257, "}", "the limit for such a file is 268435456"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			file, err := os.Create(path)
			must(t, err)
			_, err = file.WriteString(c.start)
			must(t, err)
			_, err = file.WriteAt([]byte(c.end), int64(len(c.start))+c.zeroMB<<20)
			must(t, err)
			must(t, file.Close())

			options := fmt.Sprintf(`{"type":%q}`, filepath.Ext(name)[1:])
			if strings.Contains(name, "metadata") {
				options = `{"access_protocol":{"protocol_type":"iceberg"}}`
			}
			session := newSession(t, engine.Options{})
			_, err = session.Execute(t.Context(), fmt.Sprintf("EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('t', NULL, '%s', format => '%s')", path, options), nil)
			if err == nil {
				_, err = rowsInOrder(t, session, "SELECT * FROM t")
			}
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %.200v, want %q", err, c.want)
			}
		})
	}
}
