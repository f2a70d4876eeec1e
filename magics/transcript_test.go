package magics

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/render"
)

var update = flag.Bool("update", false, "rewrite the transcripts' answers")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *Runner {
	t.Helper()
	t.Setenv("LAKEBOOK_CACHE_DIR", t.TempDir())
	runner, err := Open("")
	must(t, err)
	t.Cleanup(func() { must(t, runner.Close()) })
	return runner
}

// runCell returns what a cell prints, up to its first failure.
func runCell(t *testing.T, runner *Runner, cell string) string {
	t.Helper()
	var out bytes.Buffer
	printer, err := render.NewPrinter(render.TableFormat, &out, &out)
	must(t, err)
	for _, step := range Split(cell) {
		answer, failure := runner.Run(t.Context(), step, Frontend{})
		if failure != nil {
			must(t, printer.Fail(failure))
			break
		}
		must(t, printer.Answer(answer))
	}
	return strings.TrimRight(out.String(), "\n")
}

// A transcript is cells, whose lines start with "> ", each followed by what it prints. It
// runs in a folder that holds a copy of testdata/sales.
func TestTranscripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	must(t, err)
	paths, err := filepath.Glob(filepath.Join(testdata, "*.txt"))
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			must(t, err)
			dir := t.TempDir()
			must(t, os.CopyFS(filepath.Join(dir, "sales"), os.DirFS(filepath.Join(testdata, "sales"))))
			t.Chdir(dir)
			got := strings.ReplaceAll(replay(t, string(want)), dir, "$DIR")
			if *update {
				must(t, os.WriteFile(path, []byte(got), 0o644))
				return
			}
			wanted := strings.Split(string(want), "\n\n> ")
			for i, exchange := range strings.Split(got, "\n\n> ") {
				if i >= len(wanted) || exchange != wanted[i] {
					t.Errorf("got\n> %s\n\nwant\n> %s", exchange, wanted[min(i, len(wanted)-1)])
				}
			}
		})
	}
}

func replay(t *testing.T, transcript string) string {
	runner := open(t)
	var exchanges []string
	var typed, cell string
	for line := range strings.Lines(transcript + "\n") {
		if text, ok := strings.CutPrefix(line, "> "); ok {
			typed, cell = typed+line, cell+text
		} else if cell != "" {
			exchanges = append(exchanges, strings.TrimSuffix(typed+runCell(t, runner, cell), "\n"))
			typed, cell = "", ""
		}
	}
	return strings.Join(exchanges, "\n\n") + "\n"
}
