package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/format/text"
)

func TestSchemaAllInfersFromTheLastRow(t *testing.T) {
	padding := strings.Repeat("x", 1000)
	rows := 2*text.BlockBytes/len(padding) + 1
	record, last := `{"id":1,"pad":"`+padding+`"}`, `{"id":"n/a","late":2.5}`
	for name, content := range map[string]string{
		"rows.csv":   "id,pad,late\n" + strings.Repeat("1,\""+padding+"\n\",\n", rows) + "n/a,x,2.5",
		"lines.json": strings.Repeat(record+"\n", rows) + last,
		"array.json": "[" + strings.Repeat(record+",", rows) + last + "]",
	} {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, []byte(content), 0o600))
		session := newRig(t, engine.Settings{}, false).session
		_, err := session.Execute(t.Context(), `EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('t', NULL, '`+path+`', format => '{"schema":"all"}')`, nil)
		must(t, err)
		columns, err := session.Describe(t.Context(), "SELECT id, late FROM t")
		must(t, err)
		if got := fmt.Sprint(columns[0].Type, columns[1].Type); got != "VARCHAR2(4000) NUMBER" {
			t.Errorf("the columns of %s are %s", name, got)
		}
		result, err := session.Execute(t.Context(), "SELECT * FROM t", nil)
		if must(t, err); result.Rows != int64(rows+1) {
			t.Errorf("%s has %d rows, want %d", name, result.Rows, rows+1)
		}
	}
}
