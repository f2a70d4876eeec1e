package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/notebook/internal/kerneltest"
	"github.com/lakebook/lakebook/notebook/ipynb"
)

func TestMain(m *testing.M) { kerneltest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// notebookOf takes cells as "SOURCE" or "SOURCE #TAG". Each has a stale output.
func notebookOf(cells ...string) *ipynb.Notebook {
	book := ipynb.New()
	book.Remove(0)
	for i, cell := range cells {
		parts := strings.Split(cell, " #")
		book.InsertCode(i, parts[0], parts[1:]...)
		book.Cells()[i].SetResult(9, []ipynb.Output{{"output_type": "stream", "name": "stdout", "text": "stale"}})
	}
	return book
}

func newRunner(t *testing.T) Runner {
	t.Parallel()
	return Runner{Spec: must(kerneltest.Specs().Find("")), Dir: t.TempDir()}
}

func expectOutputs(t *testing.T, book *ipynb.Notebook, want ...string) {
	t.Helper()
	var got []string
	for _, cell := range must(ipynb.Parse(must(book.Encode()))).Cells() {
		var texts []string
		for _, output := range cell.Outputs() {
			texts = append(texts, output.PlainText())
		}
		got = append(got, strings.Join(texts, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("outputs are %q, want %q", got, want)
	}
}

func TestOutputsAreGatheredAsAFrontEndWould(t *testing.T) {
	book := notebookOf("print a\nprint b", "progress\nprint done", "progress", "fail #raises-exception", "die #skip-execution", " ")
	if err := newRunner(t).Run(t.Context(), book); err != nil {
		t.Fatal(err)
	}
	expectOutputs(t, book, "a\nb\n", "done\n", "update_display_data", "it failed", "stale", "")
}

func TestRunStopsAtTheFirstFailureAndKeepsWhatItHas(t *testing.T) {
	for command, want := range map[string]string{"fail": "it failed", "die": "RunStopped: the kernel died"} {
		t.Run(command, func(t *testing.T) {
			r, book := newRunner(t), notebookOf("print first", command, "print never")
			if failure, ok := errors.AsType[*CellError](r.Run(t.Context(), book)); !ok || failure.Number != 2 {
				t.Errorf("got %v, want a failure of cell 2", failure)
			}
			expectOutputs(t, book, "first\n", want, "")
		})
	}
}

func TestTimeoutInterruptsTheCell(t *testing.T) {
	r, book := newRunner(t), notebookOf("print started\nsleep", "print never")
	r.Timeout = time.Millisecond
	if err := r.Run(t.Context(), book); err == nil {
		t.Error("the run succeeded")
	}
	expectOutputs(t, book, "started\n|interrupted|RunStopped: it ran for longer than the timeout of 1ms", "")
}

func TestParametersFollowTheDefaultsAndReplaceEarlierOnes(t *testing.T) {
	book := notebookOf("intro", "defaults #parameters", "old #injected-parameters", "query :t :N :zip ${s} :e")
	parameters := []Parameter{must(ParseParameter("t=5", true))}
	for _, text := range []string{"n=-1.50", "zip=007", "s=O'x \"=\"\n%ls", "e="} {
		parameters = append(parameters, must(ParseParameter(text, false)))
	}
	must(0, Inject(book, parameters))
	const want = "# Parameters\nt = \"5\"\nn = -1.50\nzip = \"007\"\ns = \"O'x \\\"=\\\"\\n%ls\"\ne = \"\"\n"
	if cells := book.Cells(); len(cells) != 4 || cells[2].Source() != want {
		t.Errorf("cells are %v", cells)
	}
	if err := Inject(book, []Parameter{must(ParseParameter("zi=1", false))}); err == nil {
		t.Error("a parameter that no cell uses was accepted")
	}
	for _, bad := range []string{"n", "=1", "a b=1", "a\n=1", "a=\xff"} {
		if _, err := ParseParameter(bad, false); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestCheckTellsChangedDataFromChangedAnswers(t *testing.T) {
	r, book := newRunner(t), notebookOf("show a", "show b", "show c", "show d", "show e", "show f #output-varies")
	run := func(results ...string) {
		for i, result := range results {
			must(0, os.WriteFile(filepath.Join(r.Dir, string(rune('a'+i))), []byte(result), 0o600))
		}
		must(0, r.Run(t.Context(), book))
	}
	run("v1 x", "v1 x", "v1 same\nx", "v1 x", "volatile x", "v1 x")
	book = must(ipynb.Parse(must(book.Encode())))
	baseline := NewBaseline(book)
	run("v1 x", "v2 x", "v2 same\ny", "v1 x\ny", "volatile y", "v1 y")
	const want = `[cell 2: the lake files changed, but the output is the same cell 3: the output differs, and the lake files changed
  saved: x
  now:   y cell 4: the output differs, and the lake files are the same
  saved: (no more lines)
  now:   y]`
	if got := fmt.Sprint(baseline.Compare(book)); got != want {
		t.Errorf("got %s", got)
	}
}
