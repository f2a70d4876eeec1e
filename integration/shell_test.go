//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// shell is a running "lakebook sql", which is given one statement at a time.
type shell struct {
	*user
	process *exec.Cmd
	stdin   io.Writer
	answers *json.Decoder
}

func (u *user) startShell(flags ...string) *shell {
	u.Helper()
	process := u.command(lakebook, append([]string{"sql", "--format", "json", "--keep-going"}, flags...)...)
	stdin, err := process.StdinPipe()
	u.must(err)
	stdout, err := process.StdoutPipe()
	u.must(err)
	u.must(process.Start())
	s := &shell{u, process, stdin, json.NewDecoder(stdout)}
	s.answers.UseNumber()
	u.Cleanup(s.kill)
	return s
}

// kill does nothing to a process that has ended.
func (s *shell) kill() { _, _ = s.process.Process.Kill(), s.process.Wait() }

func (s *shell) send(statement string) {
	s.Helper()
	if !strings.HasPrefix(statement, "%") {
		statement += ";"
	}
	_, err := fmt.Fprintln(s.stdin, statement)
	s.must(err)
}

func (s *shell) ask(statement string) (a answer) {
	s.Helper()
	s.send(statement)
	s.must(s.answers.Decode(&a))
	return a
}

// rows runs a statement that must succeed.
func (s *shell) rows(statement string) [][]any {
	s.Helper()
	a := s.ask(statement)
	if a.Error != "" {
		s.Fatalf("%s: %s", statement, a.Error)
	}
	return a.Rows
}

// fails runs a statement that must give no rows, and an error with all of some phrases.
func (s *shell) fails(statement string, phrases ...string) {
	s.Helper()
	a := s.ask(statement)
	if len(a.Rows) > 0 {
		s.Errorf("%s gave %v", statement, a.Rows)
	}
	for _, phrase := range phrases {
		s.contains(a.Error, phrase)
	}
}
