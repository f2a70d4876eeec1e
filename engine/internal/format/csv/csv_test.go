package csv

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"math/rand/v2"
	"slices"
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

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestDeclaredColumns(t *testing.T) {
	const csv, two = `{"type":"csv"}`, "n NUMBER, s VARCHAR2"
	with := func(options string) string { return `{"type":"csv",` + options + `}` }
	long := gzipped(strings.Repeat("1,a\n", 10_000))
	texttest.Check(t, open, []texttest.Case{
		{Name: "bars by default", Columns: two, Data: "1|\"a\"\n2|\n", Want: `1|"a";2|-`},
		{Name: "quotes", Options: csv, Columns: two, Data: "1,\"a,\n2,\"\"b\"\"\"\r\n\"2\",\"\"\r\n3,5\" nail", Want: "1|a,\n2,\"b\";2|-;3|5\" nail"},
		{Name: "old Mac lines", Options: csv, Columns: two, Data: "1,a\r2,\"b\nc\"\r", Want: "1|a;2|b\nc"},
		{Name: "blank lines", Options: csv, Columns: two, Data: "\n1,a\n\r\n \n2,b\n\x1a", Want: "1|a;2|b"},
		{Name: "blank line in one column", Options: csv, Columns: "n NUMBER", Data: "1\n\n2\n", Want: "1;-;2"},
		{Name: "ignoreblanklines", Options: with(`"ignoreblanklines":true`), Columns: two, Data: "1,a\n,\n", Want: "1|a"},
		{Name: "trailing delimiter", Columns: two, Data: "1|a\n2|b|\n", Want: "1|a;2|b"},
		{Name: "only the first fields", Options: csv, Columns: "n NUMBER", Data: "1,a\n2,b\n", Want: "1;2"},
		{Name: "skipheaders", Options: with(`"skipheaders":"2"`), Columns: two, Data: "\"title\n\"\nn,s\n1,a", Want: "1|a"},
		{Name: "header only", Options: with(`"skipheaders":5`), Columns: two, Data: "n,s"},
		{Name: "detectfieldorder", Options: with(`"detectfieldorder":true`), Columns: two, Data: "\xef\xbb\xbfS,x,N\na,b,1\n", Want: "1|a"},
		{Name: "hex delimiter", Options: `{"delimiter":"X'9'"}`, Columns: two, Data: "1\ta b\n", Want: "1|a b"},
		{Name: "long separators", Options: `{"delimiter":"||","recorddelimiter":"'<>'","quote":"[","endquote":"]"}`, Columns: two, Data: "1||a|\n<>2||[||<>]]]<>", Want: "1|a|\n;2|||<>]"},
		{Name: "escape", Options: with(`"escape":true`), Columns: two, Data: `1,a\,b\n` + "\n" + `\N,"\"q\\"`, Want: "1|a,b\n;-|\"q\\"},
		{Name: "trimspaces", Options: with(`"trimspaces":"lrtrim"`), Columns: two, Data: "1,  \" a,b\" \n2, c \n", Want: "1| a,b;2|c"},
		{Name: "nulls", Options: with(`"blankasnull":true,"nullif":["NA"]`), Columns: two, Data: "NA, \n ,NA\n", Want: "-|-;-|-"},
		{Name: "ignoremissingcolumns", Options: with(`"ignoremissingcolumns":true`), Columns: two, Data: "1\n2,b\n", Want: "1|-;2|b"},
		{Name: "a length cuts only if asked", Options: csv, Columns: "s VARCHAR2(2)", Data: "abc", Want: "abc"},
		{Name: "truncatecol", Options: with(`"truncatecol":true`), Columns: "s VARCHAR2(2)", Data: "éé\nébc", Want: "éé;éb"},
		{Name: "scale", Options: csv, Columns: "n NUMBER(4,2)", Data: "1.005\n99.99\n\n", Want: "1.01;99.99;-"},
		{Name: "numericcharacters", Options: `{"numericcharacters":",."}`, Columns: "n NUMBER, f BINARY_DOUBLE", Data: "1.234,5|0,25", Want: "1234.5|0.25"},
		{Name: "numberformat", Options: `{"numberformat":"$9,999.99"}`, Columns: "n NUMBER", Data: "$1,234.50", Want: "1234.5"},
		{Name: "dateformat", Options: `{"dateformat":"DD.MM.YYYY"}`, Columns: "d DATE, t TIMESTAMP", Data: "02.01.2024|2024-01-02T03:04:05.5+01:00", Want: "2024-01-02 00:00:00|2024-01-02 02:04:05.5"},
		{Name: "auto dates", Options: `{"dateformat":"AUTO"}`, Columns: "d DATE", Data: "2024-01-02\n01-02-2024\n2024.002\n2460312", Want: strings.Repeat(";2024-01-02 00:00:00", 4)[1:]},
		{Name: "characterset", Options: `{"characterset":"WE8MSWIN1252"}`, Columns: two, Data: "1|caf\xe9 \x80", Want: "1|café €"},
		{Name: "UTF-16", Columns: two, Data: "\xff\xfe1\x00|\x00\xe9\x00\n\x00", Want: "1|é"},
		{Name: "gzip", Options: with(`"skipheaders":1`), Columns: two, Data: gzipped("n,s\n1,\"a\nb\"\n") + gzipped("2,c"), Want: "1|a\nb;2|c"},
		{Name: "store_null", Options: with(`"conversionerrors":"store_null"`), Columns: two, Data: "x,a\n2,\xff", Want: "-|a;2|-"},
		{Name: "rejected rows", Options: with(`"rejectlimit":9`), Columns: two, Data: "1,\"a\nb\"\nx,c\n3\n4,d,e\n5,\"f\"g\n6,h", Want: "1|a\nb;6|h;!3;!4;!5;!6"},

		{Name: "bad number", Options: csv, Columns: two, Data: "1,\"a\nb\"\n2x,c\n", Error: `f, line 3, column n: "2x" is not a NUMBER`},
		{Name: "header read as a row", Options: csv, Columns: two, Data: "n,s\n", Error: "skipheaders"},
		{Name: "wrong delimiter", Options: csv, Columns: two, Data: "1;a\n", Error: `"delimiter":";"`},
		{Name: "wrong decimal mark", Options: `{"numericcharacters":",."}`, Columns: "n NUMBER", Data: "1.5", Error: "numericcharacters"},
		{Name: "too large", Options: csv, Columns: "n NUMBER(4,2)", Data: "99.995", Error: "too large for NUMBER(4,2)"},
		{Name: "fraction of a date", Options: csv, Columns: "d DATE", Data: "2024-01-02 03:04:05.5", Error: "more decimals"},
		{Name: "open quote", Options: with(`"rejectlimit":9`), Columns: two, Data: "1,a\n2,\"b\n3,c\n", Error: "line 2: a quote is never closed"},
		{Name: "not UTF-8", Columns: two, Data: "1|a\n2|caf\xe9", Error: "line 2, column s"},
		{Name: "cut gzip", Options: csv, Columns: two, Data: long[:len(long)-9], Error: "cut short"},
		{Name: "workbook", Columns: two, Data: "PK\x03\x04", Error: "Save the sheet as CSV"},
		{Name: "late code in an inferred column", Options: `{"exactvalues":true}`, Columns: "n NUMBER", Data: "7\n007", Error: "line 2"},
		{Name: "unknown character set", Options: `{"characterset":"EBCDIC"}`, Columns: two, Error: "characterset"},
	})
}

func TestInference(t *testing.T) {
	const plain = "id NUMBER, name VARCHAR2;1|a;2|b"
	texttest.Check(t, open, []texttest.Case{
		{Name: "semicolons", Data: "id;name\n1;a\n2;b\n", Want: plain},
		{Name: "tabs", Data: "id\tname\r\n1\ta\r\n2\tb", Want: plain},
		{Name: "sep line", Data: "sep=:\nid:name\n1:a\n2:b\n", Want: plain},
		{Name: "titles", Data: "Report\n\nid,name\n1,a\n2,b\n", Want: plain},
		{Name: "padded by a spreadsheet", Data: "Report,,\n,,\nid,name,\n1,a,\n2,b,\n,,\n,,\n", Want: plain},
		{Name: "typed by hand", Data: "id, name\n1, \"a\"\n2, b\n", Want: plain},
		{Name: "no header", Data: "1,a\n2,b\n", Want: "C1 NUMBER, C2 VARCHAR2;1|a;2|b"},
		{Name: "one column", Data: "name\nAnn Lee\nBo\n", Want: "name VARCHAR2;Ann Lee;Bo"},
		{Name: "blank and repeated names", Data: ",a,A\n1,2,3\n", Want: "C1 NUMBER, a NUMBER, A_2 NUMBER;1|2|3"},
		{Name: "codes stay text", Data: "zip,tel,id\n01234,+442071234567,1234567890123456789012345678901234567891\n", Want: "zip VARCHAR2, tel VARCHAR2, id VARCHAR2;01234|+442071234567|1234567890123456789012345678901234567891"},
		{Name: "kinds", Data: "b,f,d,t\nTRUE,NaN,2024-01-02,2024-01-02\nfalse,1e2,,2024-01-02 03:04:05.123456789\n",
			Want: "b BOOLEAN, f BINARY_DOUBLE, d DATE, t TIMESTAMP(9);TRUE|NaN|2024-01-02 00:00:00|2024-01-02 00:00:00;FALSE|100|-|2024-01-02 03:04:05.123456789"},
		{Name: "decimal commas", Data: "a;b\n1,5;1.234\n2;3\n", Want: "a NUMBER, b NUMBER;1.5|1234;2|3"},
		{Name: "thousands", Data: "a,b\n\"1,234.5\",2.5\n", Want: "a NUMBER, b NUMBER;1234.5|2.5"},
		{Name: "ambiguous number", Data: "a;b\n1,234;1\n", Want: "a VARCHAR2, b NUMBER;1,234|1"},
		{Name: "day first", Data: "a,b\n01/02/2024,2001-01-05\n13/2/2024 10:30,2001-01-05\n", Want: "a DATE, b DATE;2024-02-01 00:00:00|2001-01-05 00:00:00;2024-02-13 10:30:00|2001-01-05 00:00:00"},
		{Name: "ambiguous date", Data: "a,b\n01/02/2024,1\n", Want: "a VARCHAR2, b NUMBER;01/02/2024|1"},
		{Name: "plain dates", Data: "a,b\n2024/01/15,3 Feb 2024\n", Want: "a DATE, b DATE;2024-01-15 00:00:00|2024-02-03 00:00:00"},
		{Name: "merged headings", Data: "Who,,What,\na,b,c,d\n1,2,3,4\n", Want: "a NUMBER, b NUMBER, c NUMBER, d NUMBER;1|2|3|4"},
		{Name: "given date format", Options: `{"dateformat":"DD/MM/RR"}`, Data: "a,b\n01/02/03,1\n", Want: "a DATE, b NUMBER;2003-02-01 00:00:00|1"},
		{Name: "not UTF-8", Data: "a\nb\ncaf\xe9\n", Error: "line 3"},
		{Name: "nothing", Data: "\n\n", Error: "Declare the columns"},
	})
}

func randomText(random *rand.Rand, alphabet string, most int) string {
	text := make([]byte, random.IntN(most+1))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var file bytes.Buffer
		var want []string
		w := csv.NewWriter(&file)
		for range 1 + random.IntN(30) {
			row := []string{"a" + randomText(random, "a,\"\n ", 80), randomText(random, "b,\"\n", 3) + "b"}
			_ = w.Write(row)
			want = append(want, strings.Join(row, "|"))
		}
		w.Flush()
		c := texttest.Case{Options: `{"type":"csv"}`, Columns: "a VARCHAR2, b VARCHAR2", Data: file.String()}
		if got, err := texttest.Read(open, c, 1+random.IntN(200)); got != strings.Join(want, ";") {
			t.Fatalf("%q was read as %q, %v", c.Data, got, err)
		}
	}
}

// FuzzAnyText holds the two indexes to one result, and the rows to one whatever the block size.
func FuzzAnyText(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 400 {
		f.Add(randomText(random, "aa1,,\"\"\n\r ", 200), i%2 == 0)
	}
	f.Add("Title\nitem,kg\n,[kg]\na,$1\nb,(2)\nSum,-1\n\n# end\n", false)
	f.Fuzz(func(t *testing.T, data string, trim bool) {
		d := dialect{delimiter: ",", terminator: "\n", quote: `"`, endQuote: `"`, trimLeft: trim}
		var words, plain index
		words.build([]byte(data), &d)
		plain.fields, plain.records = slices.Clone(words.fields), slices.Clone(words.records)
		plain.buildByBytes([]byte(data), &d)
		if !slices.Equal(words.fields, plain.fields) || !slices.Equal(words.records, plain.records) || words.unclosed != plain.unclosed {
			t.Fatalf("%q is indexed as %v and as %v", data, words, plain)
		}
		c := texttest.Case{Options: `{"type":"csv","rejectlimit":999,"trimspaces":"notrim"}`, Data: data}
		if trim {
			c.Columns, c.Options = "a VARCHAR2, b VARCHAR2", strings.Replace(c.Options, "notrim", "ltrim", 1)
		}
		whole, wholeErr := texttest.Read(open, c, 1<<16)
		if parts, err := texttest.Read(open, c, 13); (err == nil) != (wholeErr == nil) || err == nil && parts != whole {
			t.Fatalf("%q is read as %q, %v and in parts as %q, %v", data, whole, wholeErr, parts, err)
		}
	})
}
