package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func execute(stdin string, args ...string) (string, error) {
	var out bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&out)
	err := root.Execute()
	return out.String(), err
}

func TestSQLReadsTextAFileOrAPipe(t *testing.T) {
	const script = "SELECT :n * 2 AS n FROM dual"
	file := filepath.Join(t.TempDir(), "script.sql")
	if err := os.WriteFile(file, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, source := range [][]string{{"-c", script}, {file}, {"-"}, {}} {
		if out, err := execute(script, append([]string{"sql", "--format", "csv", "-p", "n=21"}, source...)...); out != "N\n42\n" {
			t.Errorf("%q printed %q (%v)", source, out, err)
		}
	}
}

func TestMisuseNamesItsCause(t *testing.T) {
	for args, want := range map[string]string{
		"sql --format xml": `unknown format "xml"`, "sql --formt csv": "lakebook sql --help", "sql missing.sql": "missing.sql",
		"sql a.sql -c x": "not both", "sql -p n": "NAME=VALUE", "kernel": "-f FILE", "kernel -f missing.json": "missing.json", "sq": "sql",
	} {
		if _, err := execute("", strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range newRootCommand().Commands() {
		if out, _ := execute("", command.Name(), "--help"); command.HasFlags() && !strings.Contains(out, "Examples:\n  lakebook "+command.Name()) {
			t.Errorf("the help of %s has no example:\n%s", command.Name(), out)
		}
	}
}
