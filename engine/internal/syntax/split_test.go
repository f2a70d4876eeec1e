package syntax

import (
	"slices"
	"strings"
	"testing"
)

// statements splits a script, all at once or as its lines arrive, and skips its magics.
func statements(script string, byLine bool) (all []string) {
	var splitter Splitter
	for fed := 0; script != ""; {
		if line := strings.IndexByte(script[fed:], '\n'); byLine && line >= 0 {
			fed += line + 1
		} else {
			fed = len(script)
		}
		extent := splitter.Split(script[:fed])
		if !extent.Complete && fed < len(script) {
			continue
		}
		if extent.Start < extent.End {
			all = append(all, script[extent.Start:extent.End])
		}
		if script, fed = script[extent.Next:], 0; extent.Start == extent.Next && strings.HasPrefix(script, "%") {
			_, script, _ = strings.Cut(script, "\n")
		}
	}
	return all
}

var scripts = []struct {
	script string
	want   []string
}{
	{"SELECT 1 FROM dual;\n-- done", []string{"SELECT 1 FROM dual"}},
	{"/* only\na comment; */ ;;", nil},
	{"-- first\nSELECT 1 a; SELECT 2 b -- last", []string{"SELECT 1 a", "SELECT 2 b"}},
	{"SELECT 'a;\n/\n''b', q'[it's;]', \"c;\" /* ; */;x", []string{"SELECT 'a;\n/\n''b', q'[it's;]', \"c;\"", "x"}},
	{"SELECT 4\n/ 2\n  /  \r\nSELECT 1", []string{"SELECT 4\n/ 2", "SELECT 1"}},
	{"BEGIN\n a; b(CASE 1 WHEN 1 THEN 2 END);\nEND;\n/\nCOMMIT;", []string{"BEGIN\n a; b(CASE 1 WHEN 1 THEN 2 END);\nEND", "COMMIT"}},
	{"DECLARE n NUMBER; BEGIN IF a THEN b; END IF; END; x", []string{"DECLARE n NUMBER; BEGIN IF a THEN b; END IF; END", "x"}},
	{"CREATE OR REPLACE PROCEDURE p IS BEGIN a; END;\n/\nx", []string{"CREATE OR REPLACE PROCEDURE p IS BEGIN a; END;", "x"}},
	{"CREATE TABLE t (type NUMBER); x", []string{"CREATE TABLE t (type NUMBER)", "x"}},
	{"EXEC p(1,\n 2) -- why\nDESC t\nSELECT 1\nFROM t", []string{"EXEC p(1,\n 2)", "DESC t", "SELECT 1\nFROM t"}},
	{"SELECT 1\n%set a=it's\nSELECT 2", []string{"SELECT 1", "SELECT 2"}},
	{"SELECT 'never\nclosed;\n", []string{"SELECT 'never\nclosed;\n"}},
	{"BEGIN; SELECT 1", []string{"BEGIN", "SELECT 1"}},
}

func TestSplit(t *testing.T) {
	for _, test := range scripts {
		if got := statements(test.script, false); !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %q\nwant %q", test.script, got, test.want)
		}
	}
}

func TestSplitTellsWhatIsStillOpen(t *testing.T) {
	for script, open := range map[string]bool{
		"SELECT 1": false, "SELECT (1": true, "SELECT '": true, "/* ": true, "BEGIN a;": true, "BEGIN a; END": false,
	} {
		if got := Split(script); got.Complete || got.Open != open {
			t.Errorf("%q: got %+v, want Open %v", script, got, open)
		}
	}
}

// FuzzSplit checks that feeding a script line by line changes nothing.
func FuzzSplit(f *testing.F) {
	for _, test := range scripts {
		f.Add(test.script)
	}
	f.Add("q'\n\n'a\n")
	f.Fuzz(func(t *testing.T, script string) {
		if whole, byLine := statements(script, false), statements(script, true); !slices.Equal(whole, byLine) {
			t.Errorf("%q:\n  whole %q\nby line %q", script, whole, byLine)
		}
	})
}
