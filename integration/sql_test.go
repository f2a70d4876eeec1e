//go:build integration

package integration

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
)

func TestInterruptedScriptKeepsOnlyWhatItCommitted(t *testing.T) {
	u := newUser(t)
	command := u.command(lakebook, "sql", "--db", "db", "--format", "json")
	stdin, err := command.StdinPipe()
	u.must(err)
	stdout, err := command.StdoutPipe()
	u.must(err)
	u.must(command.Start())
	answers := bufio.NewScanner(stdout)
	for _, statement := range []string{"CREATE TABLE t (a NUMBER)", "INSERT INTO t VALUES (1)", "COMMIT", "INSERT INTO t VALUES (2)"} {
		_, err := io.WriteString(stdin, statement+";\n")
		if u.must(err); !answers.Scan() || !strings.Contains(answers.Text(), `"message"`) {
			t.Fatalf("%s was answered by %q", statement, answers.Text())
		}
	}
	u.must(command.Process.Signal(os.Interrupt))
	if _ = command.Wait(); command.ProcessState.ExitCode() != 1 {
		t.Errorf("the script ended with %v, want status 1", command.ProcessState)
	}
	if rows := u.sql("SELECT SUM(a) FROM t", "--db", "db")[0].Rows; rows[0][0] != json.Number("1") {
		t.Errorf("the table holds %v", rows)
	}
}
