package json

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text/texttest"
)

func open(config format.Config, blockBytes int) (format.Format, error) {
	f, err := newFormat(config)
	if err == nil {
		f.BlockBytes = blockBytes
	}
	return f, err
}

func TestReading(t *testing.T) {
	const two = "n NUMBER, s VARCHAR2"
	texttest.Check(t, open, []texttest.Case{
		{Name: "lines", Columns: two, Data: "{\"n\":1,\"s\":\"a\"}\r\n\n { \"S\" : \"\" , \"x\":[{}], \"N\": 9223372036854775811 }\n{}", Want: "1|a;9223372036854775811|-;-|-"},
		{Name: "array", Columns: two, Data: "\xef\xbb\xbf[\n {\"n\": 1e2, \"s\": \"}\\\\\"},\n {\"n\": null, \"s\": \"\\\"{\"}\n]\n", Want: `100|}\;-|"{`},
		{Name: "empty array", Columns: two, Data: "[ ]"},
		{Name: "indented objects", Columns: two, Data: "{\n \"n\": 1\n}\n{\n \"n\": \"2\"\n}", Want: "1|-;2|-"},
		{Name: "escapes", Columns: two, Data: `{"\u006e":true,"s":"\u00e9\ud83d\ude00\t\/\ud800"}`, Want: "1|é😀\t/\uFFFD"},
		{Name: "nested values are compact text", Columns: two, Data: `{"s":{"a": [1, "] ["] }}`, Want: `-|{"a":[1,"] ["]}`},
		{Name: "columnpath", Options: `{"columnpath":["$.a[1].\"b c\"","$"]}`, Columns: two, Data: "{\"a\":[0,{\"b c\":5}]}\n[1]", Want: `5|{"a":[0,{"b c":5}]};-|[1]`},
		{Name: "rejected lines", Options: `{"rejectlimit":9}`, Columns: two, Data: "{\"n\":\n{\"n\":2}\n{\"n\":\"x\"}\n4\n{\"n\":5} x\n{\"n\":1,\"N\":2}\n{\"n\":7}", Want: "2|-;7|-;!1;!3;!4;!5;!6"},
		{Name: "inference", Data: `{"n":1,"code":"12","at":"2024-01-02T03:04:05Z","mixed":1}` + "\n" + `{"n":0.1,"ok":true,"mixed":"a","f":NaN}`,
			Want: "n NUMBER, code VARCHAR2, at TIMESTAMP(6), mixed VARCHAR2, ok BOOLEAN, f BINARY_DOUBLE;1|12|2024-01-02 03:04:05|1|-|-;0.1|-|-|a|TRUE|NaN"},
		{Name: "keys that differ in case", Data: `[{"id":1,"ID":2}]`, Want: "id NUMBER, ID_2 NUMBER;1|2"},

		{Name: "bad value", Columns: two, Data: "[{\"n\":1},\n{\"n\":[]}]", Error: `f, line 2, column n: "[]" is not a NUMBER`},
		{Name: "broken array", Options: `{"rejectlimit":9}`, Columns: two, Data: "[{\"n\":1},\n{\"n\":\n1 2}]", Error: "line 3: this is not JSON"},
		{Name: "cut array", Columns: two, Data: `[{"n":1},{"n":2}`, Error: "never closed"},
		{Name: "late key", Options: `{"exactvalues":true}`, Columns: two, Data: "{\"n\":1}\n{\"m\":2}", Error: `line 2: the key "m"`},
		{Name: "too deep", Columns: two, Data: `{"s":` + strings.Repeat("[", 2*maxDepth), Error: "nested too deeply"},
		{Name: "not JSON", Data: "a,b\n1,2\n", Error: "line 1"},
		{Name: "comment", Data: "// saved today\n{\"n\":1}", Error: "line 1: JSON has no comments"},
		{Name: "comma at the end", Columns: two, Data: `{"n":1, }`, Error: `no comma before "}"`},
		{Name: "bad path", Options: `{"columnpath":["$.a[*]","$"]}`, Columns: two, Error: "$.a[*]"},
	})
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var records []map[string]any
		var want []string
		for range 1 + random.IntN(20) {
			text := []rune("x")
			for range random.IntN(90) {
				text = append(text, []rune("\\\\\"{}[]\n<é")[random.IntN(10)])
			}
			records, want = append(records, map[string]any{"s": string(text), "t": []any{map[string]any{"s": string(text)}}}), append(want, string(text))
		}
		data, _ := json.MarshalIndent(records, "", " ")
		if got, err := texttest.Read(open, texttest.Case{Columns: "s VARCHAR2", Data: string(data)}, 1+random.IntN(300)); got != strings.Join(want, ";") {
			t.Fatalf("%s was read as %q, %v", data, got, err)
		}
	}
}

// FuzzAnyText checks that all valid JSON is taken, and that the block size changes no rows.
func FuzzAnyText(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 400 {
		data := []byte(`{"a":[1.5e-3,{"b":null}],"c":"\u00e9\\"}` + "\n" + `{"a":true}`)
		if random.IntN(2) == 0 {
			data = []byte("[" + strings.Replace(string(data), "\n", ",", 1) + "]")
		}
		data[random.IntN(len(data))] = "{}[]\",:\\\n1"[random.IntN(10)]
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		if _, end := readValue([]byte(data), skipSpace([]byte(data), 0), 0); end < 0 && len(data) < maxDepth && json.Valid([]byte(data)) {
			t.Fatalf("%q was refused at %d", data, ^end)
		}
		c := texttest.Case{Options: `{"rejectlimit":999}`, Data: data}
		whole, wholeErr := texttest.Read(open, c, 1<<16)
		if parts, err := texttest.Read(open, c, 5); (err == nil) != (wholeErr == nil) || err == nil && parts != whole {
			t.Fatalf("%q is read as %q, %v and in parts as %q, %v", data, whole, wholeErr, parts, err)
		}
	})
}
