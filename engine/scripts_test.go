package engine_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

var update = flag.Bool("update", false, "rewrite the expected output in the SQL scripts")

// scriptsDir holds the SQL scripts. Its README.md says how they are written.
const scriptsDir = "../testdata"

const (
	outputMark    = "-->"
	directiveMark = "--#"
	textMark      = "--|"
)

type variant struct {
	name     string
	settings engine.Settings
}

// variants are the settings under which every script must give the same rows. Plans are checked,
// and output is updated, only under the first.
var variants = []variant{
	{"default", engine.Settings{CheckPlans: true, Workers: 2}},
	{"tiny", engine.Settings{CheckPlans: true, Workers: 4, BatchRows: 3}},
	{"serial", engine.Settings{CheckPlans: true, Workers: 1}},
	{"plain", engine.Settings{CheckPlans: true, Workers: 2, NoRewrites: true, NoPruning: true, NoDictionaries: true, NoCache: true, NoFastPaths: true}},
}

func TestScripts(t *testing.T) {
	err := fs.WalkDir(os.DirFS(scriptsDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if title, ok := strings.CutSuffix(name, ".sql"); ok {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				testScript(t, filepath.Join(scriptsDir, name))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func testScript(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	must(t, err)
	steps := parseScript(string(text))
	for i, v := range scaled(variants, variants[:2]) {
		passed := t.Run(v.name, func(t *testing.T) {
			r := newRig(t, v.settings, strings.Contains(string(text), directiveMark+" reopen"))
			for _, s := range steps {
				if got := r.run(s); i == 0 && *update {
					s.want = got
				} else if !s.accepts(got, v) {
					t.Errorf("%s:%d: %s\ngot:\n  %s\nwant:\n  %s", path, s.line, s.sql, strings.Join(got, "\n  "), strings.Join(s.want, "\n  "))
				}
			}
		})
		if !passed && i == 0 {
			return
		}
		if i == 0 && *update {
			must(t, os.WriteFile(path, []byte(formatScript(steps)), 0o644))
		}
	}
}

// step is a statement, with the comments and directives before it and the output after it.
type step struct {
	text, sql string
	line      int
	want      []string
}

func parseScript(script string) (steps []*step) {
	for line := 1; script != ""; {
		extent := engine.Split(script)
		end := len(script)
		if newline := strings.IndexByte(script[max(extent.Next-1, 0):], '\n'); newline >= 0 {
			end = max(extent.Next-1, 0) + newline + 1
		}
		if _, after, found := strings.Cut(script[extent.End:end], "\n"+outputMark); found { // A statement that ends with its line.
			end -= len(after) + len(outputMark)
		}
		if strings.HasPrefix(script[end:], "/\n") {
			end += len("/\n")
		}
		s := &step{text: script[:end], sql: script[extent.Start:extent.End], line: line + strings.Count(script[:extent.Start], "\n")}
		for script = script[end:]; strings.HasPrefix(script, outputMark); {
			var output string
			output, script, _ = strings.Cut(script[len(outputMark):], "\n")
			s.want = append(s.want, strings.TrimPrefix(output, " "))
		}
		steps, line = append(steps, s), line+strings.Count(s.text, "\n")+len(s.want)
	}
	return steps
}

func formatScript(steps []*step) string {
	var script strings.Builder
	for _, s := range steps {
		script.WriteString(strings.TrimSuffix(s.text, "\n") + "\n")
		for _, line := range s.want {
			script.WriteString(strings.TrimRight(outputMark+" "+line, " ") + "\n")
		}
	}
	return script.String()
}

// accepts compares output. Without rewrites joins run another way round, so rows may come in another
// order unless the statement sets one.
func (s *step) accepts(got []string, v variant) bool {
	text := strings.ToUpper(s.sql)
	if v != variants[0] && (strings.Contains(text, "DBMS_XPLAN") || strings.Contains(s.text, directiveMark+" default")) {
		return true
	}
	if v.settings.NoRewrites && !strings.Contains(text[strings.LastIndexByte(text, ')')+1:], "ORDER BY") {
		return slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(s.want)))
	}
	return slices.Equal(got, s.want)
}

// run carries out a step, and returns its output.
func (r *rig) run(s *step) (lines []string) {
	asked := r.obey(s.text)
	if s.sql == "" {
		return nil
	}
	if key, ok := asked["parquet"]; ok {
		r.putParquet(key, s.sql)
		return nil
	}
	var rows []string
	result, err := r.session.Execute(r.t.Context(), s.sql, func(b *engine.Batch) error {
		rows = append(rows, formatRows(b)...)
		return nil
	})
	if err != nil {
		return r.tidy(formatError(s.sql, err))
	}
	if _, withTypes := asked["types"]; result.Columns != nil {
		lines = append(lines, formatHeading(result.Columns, withTypes))
	}
	lines = slices.Concat(lines, rows, result.Output)
	if result.Message != "" {
		lines = append(lines, result.Message)
	}
	if _, ok := asked["notes"]; ok {
		lines = append(lines, result.Notes...)
	}
	if _, ok := asked["files"]; ok {
		lines = append(lines, fmt.Sprintf("%d of %d files", result.Stats.Files, result.Stats.FilesTotal))
	}
	return r.tidy(lines)
}

func formatHeading(columns []engine.Column, withTypes bool) string {
	var names []string
	for _, c := range columns {
		if withTypes {
			c.Name += " " + c.Type.String()
		}
		names = append(names, c.Name)
	}
	return strings.Join(names, " | ")
}

func formatRows(b *engine.Batch) (rows []string) {
	for row := range b.Len() {
		var cells []string
		for column := range b.Columns() {
			cells = append(cells, cmp.Or(string(b.AppendText(nil, row, column)), "NULL"))
		}
		rows = append(rows, strings.Join(cells, " | "))
	}
	return rows
}

func formatError(sql string, err error) []string {
	lines := strings.Split(err.Error(), "\n")
	if span := sqlerr.From(err).Span; span.End > span.Start {
		place, _, _ := strings.Cut(sql[span.Start:span.End], "\n")
		lines = append(lines, "at: "+place)
	}
	return lines
}

// scaled chooses the size of a heavy test: the second under -short, as with the race detector.
func scaled[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
