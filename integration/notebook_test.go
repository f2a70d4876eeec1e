//go:build integration

package integration

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/install"
	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebooks"
)

// node runs one of the test files beside the UI, where the npm packages are.
func (u *user) node(name string) {
	u.Helper()
	path, err := filepath.Abs(filepath.Join("..", "notebook", "ui", "test", name))
	u.must(err)
	u.env = append(u.env, "JUPYTER_PATH="+install.PrefixDataDir(filepath.Dir(tools)))
	u.run("node", "--test-reporter=spec", path)
}

func TestBrowserUI(t *testing.T)                        { newUser(t).node("ui.test.js") }
func TestHostileTextStaysTextInChromium(t *testing.T)   { newUser(t).node("hostile.test.js") }
func TestJupyterLabByKernelspecAndGateway(t *testing.T) { newUser(t).node("jupyterlab.test.js") }
func TestJupyterServicesClient(t *testing.T)            { newUser(t).node("services.test.js") }

func TestWalkthroughsGiveTheirSavedOutputs(t *testing.T) {
	u := newUser(t)
	printed := u.run(lakebook, "demo", "--headless", "copies")
	for _, want := range []string{"# Hybrid joins", "HASH JOIN", "NESTED LOOPS", "Assertion passed"} {
		u.contains(printed, want)
	}
	u.env = append(u.env, "GOMAXPROCS=7") // They were saved on a machine with some other number of cores.
	for name := range notebooks.All() {
		u.run(lakebook, "run", "--check", filepath.Join("copies", name))
	}
	u.python("walkthroughs.py", "copies")
}

func (u *user) contains(text, want string) {
	u.Helper()
	if !strings.Contains(text, want) {
		u.Errorf("%q is missing from:\n%.3000s", want, text)
	}
}

func (u *user) writeFile(name string, data []byte) {
	u.Helper()
	u.must(os.WriteFile(filepath.Join(u.home, name), data, 0o600))
}

func (u *user) readFile(name string) string {
	u.Helper()
	data, err := os.ReadFile(filepath.Join(u.home, name))
	u.must(err)
	return string(data)
}

// writeNotebook writes code cells, the first of which holds the parameters' defaults.
func (u *user) writeNotebook(name, defaults string, cells ...string) {
	u.Helper()
	book := ipynb.New()
	book.InsertCode(0, defaults, "parameters")
	for i, source := range cells {
		book.InsertCode(i+1, source)
	}
	data, err := book.Encode()
	u.must(err)
	u.writeFile(name, data)
}

// runFails runs a notebook that must exit with 1, and returns all that was printed.
func (u *user) runFails(args ...string) string {
	u.Helper()
	output, err := u.command(lakebook, append([]string{"run"}, args...)...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		u.Fatalf("run %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestRunTakesParametersAndChecksAgainstChangedData(t *testing.T) {
	u := newUser(t)
	u.writeFile("sales.csv", []byte("who,amount\nO'Neil,10\nO'Neil,5\nAda,7\n"))
	u.writeNotebook("in.ipynb", "%set who=Ada\n%set times=1", "%create_external sales sales.csv",
		"%timing on\nSELECT SUM(amount) * :times AS total FROM sales WHERE who = :who")
	u.contains(u.run(lakebook, "run", "in.ipynb", "-p", "times=1000"), "7000")
	u.run(lakebook, "run", "in.ipynb", "-p", "who=O'Neil", "-p", "times=1000", "-o", "out.ipynb", "-o", "out.html")
	u.contains(u.readFile("out.html"), ">15000</td>")
	u.contains(u.run(lakebook, "run", "--check", "out.ipynb"), "every output is as it was saved")

	u.contains(u.runFails("--check", "out.ipynb", "-p", "who=Ada", "-p", "times=2"), "cell 4: the output differs, and the lake files are the same")
	u.writeFile("sales.csv", []byte("who,amount\nO'Neil,10\n"))
	u.contains(u.runFails("--check", "out.ipynb"), "cell 4: the output differs, and the lake files changed")
}

func TestFailedRunKeepsItsOutputAndCommitsNothing(t *testing.T) {
	u := newUser(t)
	u.writeNotebook("in.ipynb", "%database db", "CREATE TABLE t (n NUMBER); INSERT INTO t VALUES (1)", "SELECT 1 / 0 FROM dual", "COMMIT")
	u.contains(u.runFails("in.ipynb", "-o", "out.ipynb", "-o", "out.html"), "cell 3 failed: ORA-01476")
	u.contains(u.readFile("out.ipynb"), "Table created")
	u.contains(u.readFile("out.html"), "This report is incomplete")
	if rows := u.sql("SELECT * FROM t", "--db", "db")[0].Rows; len(rows) > 0 {
		t.Errorf("the table holds %v", rows)
	}
}
