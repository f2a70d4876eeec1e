package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func printed(t *testing.T, format Format, a Answer) string {
	t.Helper()
	var out bytes.Buffer
	printer, err := NewPrinter(format, &out, &out)
	if err == nil {
		err = printer.Answer(a)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextAlignsNumbersAndTellsNullFromText(t *testing.T) {
	table := NewListing("AMOUNT", "NAME", "N").Numeric(0, 2)
	table.listing = false
	table.Add("1234567.5", "한국", "1")
	table.Add("-0.125", "NULL", "")
	table.Add("", "a\n\x1b[31m", "9007199254740993")
	table.Add("7", "", "2")
	want := `     AMOUNT  NAME                        N
     NUMBER  VARCHAR2               NUMBER
-----------  -----------  ----------------
1234567.5    한국                        1
     -0.125  'NULL'                   NULL
   NULL      a\n\x1b[31m  9007199254740993
      7      NULL                        2
4 rows`
	if got := table.Text(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	const hostile = `"><img src=x onerror=alert(1)>`
	table := NewListing(hostile)
	table.Add(hostile)
	table.More = true
	plan := &engine.Plan{Text: hostile, Analyzed: true, Steps: []engine.Step{{Name: hostile, Predicates: []string{hostile}}}}
	page := Answer{Message: hostile, Table: table, Figure: Plan(plan), Notes: []string{hostile}}.HTML()
	if strings.Contains(page, "<img") || strings.Count(page, "&#34;&gt;&lt;img") != 7 {
		t.Errorf("the text is not shown seven times, escaped:\n%s", page)
	}
	if count := strings.Index(page, "First 1 row; there are more"); count < 0 || count > strings.Index(page, "<table") {
		t.Errorf("the row count is not above the table:\n%s", page)
	}
}

func TestHTMLLeavesNoiseOutOfSight(t *testing.T) {
	day := engine.Column{Type: types.Of(types.Date), Name: "D"}
	table := &Table{Columns: []engine.Column{day, day, {Name: "N", Type: types.Of(types.Number)}}}
	table.Add("2024-03-05 00:00:00", "2024-03-06 00:00:00", "-12.3333333333333333")
	table.Add("", "2024-03-07 10:00:00", "0.000123456789123456")
	table.Add("", "", "1.23456789")
	page := Answer{Table: table}.HTML()
	for _, want := range []string{">2024-03-05<", ">2024-03-06 00:00:00<", `max-width:11.2ch">-12.3333333333333333<`, `max-width:12.2ch">0.000123456789123456<`, `em">1.23456789<`} {
		if !strings.Contains(page, want) {
			t.Errorf("the table lacks %s:\n%s", want, page)
		}
	}
}

func TestCSVAndJSONReadBack(t *testing.T) {
	pieces := []string{"a", " ", ",", ";", `"`, `\`, "\n", "\t", "\x00", "é", "😀", "\u2028"}
	random := rand.New(rand.NewPCG(1, 1))
	for width := 1; width <= 3; width++ {
		table := NewListing([]string{"A", `B,"`, "C\n"}[:width]...)
		for range 300 {
			row := make([]string, width)
			for i := range row {
				for range random.IntN(4) {
					row[i] += pieces[random.IntN(len(pieces))]
				}
			}
			table.Add(row...)
		}
		records, err := csv.NewReader(strings.NewReader(printed(t, CSVFormat, Answer{Table: table}))).ReadAll()
		if err != nil || !slices.EqualFunc(records[1:], table.Rows, slices.Equal) {
			t.Errorf("%d columns of CSV did not read back: %v", width, err)
		}
		line := printed(t, JSONFormat, Answer{Table: table})
		var object struct{ Rows [][]string }
		err = json.Unmarshal([]byte(line), &object)
		if err != nil || !slices.EqualFunc(object.Rows, table.Rows, slices.Equal) || strings.Count(line, "\n") != 1 {
			t.Errorf("%d columns of JSON did not read back from one line: %v", width, err)
		}
	}
}

func TestSpreadsheetTextIsNoFormula(t *testing.T) {
	table := NewListing("=A", "N").Numeric(1)
	table.Add("@SUM(1)", "-5")
	if got, want := printed(t, CSVFormat, Answer{Table: table}), "\"'=A\",N\n\"'@SUM(1)\",-5\n"; !strings.HasPrefix(got, want) || !strings.Contains(got, "2 in all") {
		t.Errorf("got %q, want %q and a note", got, want)
	}
	if got, want := printed(t, VerbatimFormat, Answer{Table: table}), "=A,N\n@SUM(1),-5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailurePointsAtTheFault(t *testing.T) {
	failure := Failure{
		Err:       sqlerr.At(sqlerr.Span{Start: 100, End: 104}, sqlerr.InvalidIdentifier, "NOPE: invalid identifier").WithHint("Did you mean NOTE?"),
		Statement: 2, Line: 3, Column: 13, Source: "\tSELECT '한',nope FROM t",
	}
	want := `ORA-00904: NOPE: invalid identifier
At statement 2, line 3, column 13
     SELECT '한',nope FROM t
                 ^^^^
Did you mean NOTE?`
	if got := failure.Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTiming(t *testing.T) {
	stats := engine.Stats{Elapsed: time.Hour + 2*time.Minute + 3042*time.Millisecond, Files: 1, FilesTotal: 20, Bytes: 3 << 19, Requests: 1}
	if got, want := Timing(stats), "Elapsed: 01:02:03.042 (1 of 20 files, 1.5 MB, 1 request)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlanBarsFollowTheTime(t *testing.T) {
	figure := Plan(&engine.Plan{Analyzed: true, Steps: []engine.Step{
		{Operation: "SORT", Time: time.Millisecond}, {ID: 1, Depth: 1, Operation: "SCAN", Time: 9 * time.Millisecond},
	}})
	lines := strings.Split(figure.Text, "\n")
	for i, want := range []int{3, 27} {
		if line := lines[len(lines)-2+i]; strings.Count(line, "█") != want {
			t.Errorf("%q should have a bar of %d", line, want)
		}
	}
}

// A large result is formatted on several goroutines, which must not show.
func TestStreamedResultIsAsIfHeldWhole(t *testing.T) {
	const query = `SELECT LEVEL * LEVEL / 8 AS n, DECODE(MOD(LEVEL, 5), 0, NULL, 1, '=é"', RPAD('x', LEVEL / 500, ',')) AS s FROM dual CONNECT BY LEVEL <= 45000`
	db, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	session, whole := db.NewSession(), new(Table)
	if _, err := session.Execute(t.Context(), query, whole.Collect(MaxRows)); err != nil {
		t.Fatal(err)
	}
	for _, format := range []Format{TableFormat, CSVFormat, JSONFormat} {
		var out bytes.Buffer
		printer, _ := NewPrinter(format, &out, &out)
		_, err := session.Execute(t.Context(), query, printer.Rows)
		if err != nil || printer.line == nil || printer.Answer(Answer{Table: &Table{Columns: whole.Columns}}) != nil {
			t.Fatalf("%s: %v, or it was not streamed", format, err)
		}
		if out.String() != printed(t, format, Answer{Table: whole}) {
			t.Errorf("%s: the outputs differ", format)
		}
	}
}
