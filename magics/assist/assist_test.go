package assist

import (
	"strings"
	"testing"

	"github.com/lakebook/lakebook/magics"
)

func session(t *testing.T) *magics.Runner {
	t.Helper()
	runner, err := magics.Open("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = runner.Close() })
	for _, step := range magics.Split(`CREATE TABLE orders (zorder NUMBER, zwhen DATE);
		CREATE TABLE buyers (zbuyer NUMBER, "z Name" VARCHAR2(9));
		%set limit_rows=5`) {
		if _, failure := runner.Run(t.Context(), step, magics.Frontend{}); failure != nil {
			t.Fatal(failure)
		}
	}
	return runner
}

// at takes the cursor's mark out of a cell.
func at(marked string) (cell string, cursor int) {
	return strings.Replace(marked, "|", "", 1), strings.Index(marked, "|")
}

func TestComplete(t *testing.T) {
	runner := session(t)
	for marked, want := range map[string]string{
		"SELEC|":             "SELECT",
		"select * from ord|": "orders",
		"SELECT zo| FROM buyers; SELECT 1 FROM orders":  "",
		"SELECT 1 FROM buyers; SELECT zor| FROM orders": "zorder",
		"SELECT zbu|": "zbuyer",
		"SELECT b.| FROM orders o JOIN buyers AS b ON 1 = 1": `ZBUYER,"z Name"`,
		"EXEC DBMS_CLOUD.DROP_CRED|":                         "DROP_CREDENTIAL",
		"SELECT :lim|":                                       ":limit_rows",
		"SELECT 'ord|' FROM dual":                            "",
		"SELECT 1 -- ord|":                                   "",
		"%%cta|":                                             "%ctas",
		"%ctas t --primary|":                                 "--primary-key",
		"%plot histo|":                                       "histogram",
		"%plot --x zwh|\nSELECT * FROM orders":               "zwhen",
		"%describe buy|":                                     "buyers",
	} {
		cell, cursor := at(marked)
		_, matches := Complete(runner, cell, cursor)
		var got []string
		for _, match := range matches {
			if match.Kind != "keyword" || want == match.Text {
				got = append(got, match.Text)
			}
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%q: offered %q, want %s", marked, got, want)
		}
	}
}

func TestInspect(t *testing.T) {
	runner := session(t)
	for marked, want := range map[string]string{
		"%ct|as t":                               "--primary-key",
		"SELECT * FROM ord|ers":                  "ZWHEN",
		"SELECT zwh|en FROM orders":              "ZWHEN DATE, a column of ORDERS",
		"SELECT SUBSTR(UPPER('a'), |":            "SUBSTR(",
		"SELECT * FROM dbms_cloud.list_obj|ects": "LIST_OBJECTS",
	} {
		cell, cursor := at(marked)
		if got := Inspect(runner, cell, cursor); !strings.Contains(got, want) {
			t.Errorf("%q: explained as %q, want %q in it", marked, got, want)
		}
	}
}

func TestAnyPositionIsSafe(t *testing.T) {
	runner := session(t)
	const cell = "%plot --x \"한\" -\n%\n:😀.\"a\" FROM orders o, ( 'x' /* c"
	for cursor := range cell + " " {
		if start, _ := Complete(runner, cell, cursor); start < 0 || start > cursor {
			t.Errorf("at %d the match starts at %d", cursor, start)
		}
		Inspect(runner, cell, cursor)
	}
}
