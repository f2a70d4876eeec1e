// Package shell is "lakebook sql": it runs steps from a script or a prompt as they arrive,
// and prints each answer before it reads on.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/magics"
	"github.com/lakebook/lakebook/render"
)

// ErrFailed means that a step failed, and that its error has been printed.
var ErrFailed = errors.New("a statement failed")

// Options says how to run.
type Options struct {
	Database   string // A folder, or "" for a temporary database.
	Format     render.Format
	KeepGoing  bool
	Parameters []string // Each NAME=VALUE.

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

type shell struct {
	Options
	runner   *magics.Runner
	printer  *render.Printer
	frontend magics.Frontend
	status   statusLine
	failed   bool
	writeErr error // Standard output's, which is no fault of a statement.

	running sync.Mutex // Held while a step runs.
}

// Run runs script or, if that is nil, standard input: as a prompt, if it is a terminal. The
// open transaction is committed at the end, and rolled back if the script is cut short.
func Run(ctx context.Context, script io.Reader, options Options) error {
	printer, err := render.NewPrinter(options.Format, options.Stdout, options.Stderr)
	if err != nil {
		return err
	}
	runner, err := magics.Open(options.Database)
	if err != nil {
		return err
	}
	s := &shell{Options: options, runner: runner, printer: printer}
	s.frontend.Rows = s.printRows
	if isTerminal(s.Stderr) {
		s.status.out, s.frontend.Progress = s.Stderr, s.status.show
		s.status.sharesScreen = isTerminal(s.Stdout)
	}
	if isTerminal(s.Stdin) {
		s.frontend.Ask = s.ask
	}
	if err = s.runAll(ctx, script); err != nil {
		err = errors.Join(s.rollBack(), err)
	} else if s.failed {
		err = ErrFailed
	}
	if closeErr := runner.Close(); closeErr != nil {
		return closeErr
	}
	return err
}

func (s *shell) runAll(ctx context.Context, script io.Reader) error {
	for _, parameter := range s.Parameters {
		if _, failure := s.runner.Run(ctx, magics.Step{Text: "%set " + parameter, Alone: true}, magics.Frontend{}); failure != nil {
			return fmt.Errorf("--parameter: %w", failure)
		}
	}
	if script == nil && isTerminal(s.Stdin) {
		return s.prompt(ctx)
	}
	if script == nil {
		script = s.Stdin
	}
	signal.Ignore(syscall.SIGPIPE) // A closed pipe is then an error, and the database is closed in order.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- s.runScript(ctx, script) }()
	select {
	case err := <-done:
		if errors.Is(err, syscall.EPIPE) { // The reader has had enough, as head does.
			return ErrFailed
		}
		return err
	case <-ctx.Done():
		stop() // A second signal kills the process.
		// A read cannot be cancelled, so the script's goroutine is only kept from going on.
		s.running.Lock()
		return ErrFailed
	}
}

// run runs a step and prints its answer. It reports whether the step succeeded.
func (s *shell) run(ctx context.Context, step magics.Step) (bool, error) {
	s.running.Lock()
	defer s.running.Unlock()
	answer, failure := s.runner.Run(ctx, step, s.frontend)
	s.status.reset()
	if s.writeErr != nil {
		return false, s.writeErr
	}
	if failure != nil {
		return false, s.printer.Fail(failure)
	}
	return true, s.printer.Answer(answer)
}

func (s *shell) printRows(batch *engine.Batch) error {
	if s.status.sharesScreen {
		s.status.hide()
	}
	s.writeErr = s.printer.Rows(batch)
	return s.writeErr
}

func (s *shell) rollBack() error {
	session := s.runner.Session()
	if !session.InTransaction() {
		return nil
	}
	if _, err := session.Execute(context.Background(), "ROLLBACK", nil); err != nil {
		return err
	}
	_, err := fmt.Fprintln(s.Stderr, "The changes that were not committed are rolled back.")
	return err
}
