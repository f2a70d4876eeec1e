package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/format/text"
)

// longFiles returns files of three blocks, in which one record differs and follows so many others.
func longFiles(before, rows int) map[string]string {
	padding := strings.Repeat("x", 3*text.BlockBytes/rows)
	join := func(start, usual, odd, between, end string) string {
		return start + strings.Repeat(usual+between, before) + odd + strings.Repeat(between+usual, rows-before-1) + end
	}
	record, odd := `{"id":1,"pad":"`+padding+`"}`, `{"id":"x","late":2.5}`
	return map[string]string{
		"rows.csv":      join("id,pad,late\n", "1,"+padding+",", "x,x,2.5", "\n", ""),
		"lines.json":    join("", record, odd, "\n", ""),
		"indented.json": join("[\n  ", `{"in":[`+"\n    {}],"+record[1:], odd, ",\n  ", "\n]"),
	}
}

func TestInferenceLooksAtTheEndOfAFileAndOnRequestAtAllOfIt(t *testing.T) {
	const rows = 10_000
	r := newRig(t, engine.Settings{}, false)
	expectWidened := func(uri, format string) {
		r.check(createExternal("t", uri, "", format), "")
		r.check("SELECT COUNT(*), MAX(id), SUM(late) FROM t", fmt.Sprintf("%d,x,2.5", rows))
		r.check("DROP TABLE t", "")
	}
	for name, content := range longFiles(rows-1, rows) {
		r.server.Put(fixtureBucket, name, []byte(content))
		expectWidened("s3://lake/"+name, "")
	}
	for name, content := range longFiles(rows*38/100, rows) {
		r.server.Put(fixtureBucket, name, []byte(content))
		expectWidened("s3://lake/"+name, `{"schema":"all"}`)
		r.check(createExternal("t", "s3://lake/"+name, "", ""), "")
		r.check("SELECT MAX(id) FROM t", `ORA-29913 create the table with "schema":"all"`)
		r.check("DROP TABLE t", "")
	}
}

func TestTotalAtTheEndOfALongFile(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	row := strings.Repeat("x", 1000) + ",2024-01-02,2\n"
	rows := 2 * text.BlockBytes / len(row)
	r.server.Put(fixtureBucket, "plain.csv", fmt.Appendf(nil, "name,day,n\n%sTotal,,%d\n", strings.Repeat(row, rows), 2*rows))
	r.check(createExternal("plain", "s3://lake/plain.csv", "", ""), "")
	r.check("SELECT SUM(n) FROM plain", fmt.Sprint(2*rows))

	r.server.Put(fixtureBucket, "unsure.csv", fmt.Appendf(nil, "name,day,n\n%sTotal,2024-01-02,7\n", strings.Repeat(row, rows)))
	r.check(createExternal("unsure", "s3://lake/unsure.csv", "", ""), "ORA-29913 may be a total")
}

func TestInferenceReadsLittleOfManyFiles(t *testing.T) {
	const files = 200
	r := newRig(t, engine.Settings{}, false)
	content := []byte("n\n" + strings.Repeat("1234567\n", 40_000))
	for i := range files {
		r.server.Put(fixtureBucket, fmt.Sprintf("many/%03d.csv", i), content)
	}
	r.server.Put(fixtureBucket, "many/last.csv", []byte("n,late\n1,2\n"))
	if read := r.check(createExternal("t", "s3://lake/many/", "", ""), "").Stats.Bytes; read == 0 || read > 3*text.BlockBytes {
		t.Errorf("inference read %d bytes of %d", read, files*len(content))
	}
	r.check("SELECT SUM(late) FROM t", "2")
}
