package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"github.com/lakebook/lakebook/magics"
	"github.com/lakebook/lakebook/magics/assist"
	"github.com/lakebook/lakebook/render"
)

// prompt runs what the user types, until exit or Ctrl-D. An error or Ctrl-C ends only the
// statement at hand.
func (s *shell) prompt(ctx context.Context) error {
	if s.Format == render.TableFormat {
		s.frontend.Rows = nil // Show the first rows, as a notebook does.
	}
	editor := newEditor(s.Stdin, s.Stderr)
	var scanner magics.Scanner
	editor.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		return s.complete(editor, scanner.Pending(), line, at)
	}
	if _, err := fmt.Fprintln(s.Stderr, "Lakebook. End a statement with ; and the session with exit. %help lists the magics."); err != nil {
		return err
	}
	for {
		label := "...> "
		if strings.TrimSpace(scanner.Pending()) == "" {
			scanner, label = magics.Scanner{Waiting: true}, "SQL> "
		}
		line, err := editor.read(label, false)
		switch {
		case errors.Is(err, context.Canceled):
			scanner = magics.Scanner{}
			continue
		case errors.Is(err, io.EOF), label == "SQL> " && isExit(line):
			return nil
		case err != nil:
			return err
		}
		scanner.Feed(line + "\n")
		for step, ready := scanner.Next(); ready; step, ready = scanner.Next() {
			step.Alone = true
			interruptible, stop := signal.NotifyContext(ctx, os.Interrupt)
			_, err := s.run(interruptible, step)
			if stop(); err != nil {
				return err
			}
		}
	}
}

// complete extends the word at the cursor as far as all its matches agree, or lists them.
func (s *shell) complete(screen io.Writer, earlier, line string, at int) (string, int, bool) {
	const listed = 40
	start, matches := assist.Complete(s.runner, earlier+line, len(earlier)+at)
	if start -= len(earlier); len(matches) == 0 {
		return line, at, true
	}
	common, names := []rune(matches[0].Text), []string{}
	for _, match := range matches {
		for !strings.HasPrefix(match.Text, string(common)) {
			common = common[:len(common)-1]
		}
		names = append(names, match.Text)
	}
	if word := string(common); len(word) > at-start {
		return line[:start] + word + line[at:], start + len(word), true
	}
	_, _ = fmt.Fprintln(screen, strings.Join(names[:min(len(names), listed)], "  ")) // The next read reports a dead terminal.
	return line, at, true
}

func (s *shell) ask(_ context.Context, prompt string, secret bool) (string, error) {
	return newEditor(s.Stdin, s.Stderr).read(prompt, secret)
}

// editor reads lines from a terminal, with history and editing keys.
type editor struct {
	*term.Terminal
	fd   int
	keys *keyboard
}

func newEditor(terminal io.Reader, screen io.Writer) editor {
	keys := &keyboard{terminal: terminal}
	return editor{term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, screen}, ""), int(terminal.(*os.File).Fd()), keys}
}

// read returns a line, or context.Canceled after Ctrl-C.
func (e editor) read(prompt string, secret bool) (line string, err error) {
	state, err := term.MakeRaw(e.fd)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, term.Restore(e.fd, state)) }()
	if width, height, err := term.GetSize(e.fd); err == nil && width > 0 {
		_ = e.SetSize(width, height) // It fails only in redrawing, and nothing is drawn yet.
	}
	e.keys.cancelled = false
	if e.SetPrompt(prompt); secret {
		line, err = e.ReadPassword(prompt)
	} else {
		line, err = e.ReadLine()
	}
	if e.keys.cancelled {
		return "", context.Canceled
	}
	return line, err
}

// keyboard turns Ctrl-C into Enter and remembers it. The editor would take it for the end of
// input, and a temporary database would be lost with the session.
type keyboard struct {
	terminal  io.Reader
	cancelled bool
}

func (k *keyboard) Read(p []byte) (int, error) {
	const ctrlC = 3
	n, err := k.terminal.Read(p)
	if at := bytes.IndexByte(p[:n], ctrlC); at >= 0 {
		p[at], n, k.cancelled = '\r', at+1, true
	}
	return n, err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
