// Package runner executes a notebook from top to bottom with no browser and no
// Python, and tells whether a rerun gave the outputs that were saved.
//
// Cells run in a real kernel process over the real protocol, so a batch run
// and an interactive one cannot differ.
package runner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/lakebook/lakebook/install"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebook/kernels"
)

// Cell tags that nbclient honours too.
const (
	tagSkip    = "skip-execution"
	tagMayFail = "raises-exception"
)

const interruptWait = 5 * time.Second

// Runner says how notebooks are run.
type Runner struct {
	Launcher kernels.Launcher
	Spec     kernels.Spec
	Dir      string        // The kernel's working folder.
	Timeout  time.Duration // For each cell. Zero means none.
	// Finished, if set, is called with each cell in order once it has its outputs.
	Finished func(ipynb.Cell)
}

// CellError is the failure that ended a run.
type CellError struct {
	Number int // Counts all cells, from 1.
	Err    error
}

func (e *CellError) Error() string { return fmt.Sprintf("cell %d failed: %v", e.Number, e.Err) }
func (e *CellError) Unwrap() error { return e.Err }

// Run replaces the notebook's outputs. It stops at the first cell that fails, with
// a *CellError; the outputs so far are kept, and the later cells have none.
func (r Runner) Run(ctx context.Context, book *ipynb.Notebook) error {
	kernel, err := r.Launcher.Start(ctx, r.Spec, r.Dir)
	if err != nil {
		return err
	}
	// Lakebook's kernel commits as it shuts down. So half of a failed run's
	// transaction must be undone first, and a bad exit may mean lost work.
	if err = r.runCells(ctx, kernel, book.Cells()); err != nil && r.Spec.Name == install.Name {
		r.Timeout = interruptWait
		_ = r.runCell(context.WithoutCancel(ctx), kernel, ipynb.Cell{"source": "ROLLBACK"}, displays{}) // A dead kernel commits nothing.
	}
	if state := kernel.Shutdown(false); err == nil && !state.Success() {
		return &CellError{len(book.Cells()), fmt.Errorf("after it, the kernel ended with %v", state)}
	}
	return err
}

func (r Runner) runCells(ctx context.Context, kernel *kernels.Process, cells []ipynb.Cell) error {
	for _, cell := range cells {
		if runs(cell) {
			cell.SetResult(0, nil)
		}
	}
	shown := displays{}
	for i, cell := range cells {
		var err error
		if runs(cell) && strings.TrimSpace(cell.Source()) != "" {
			err = r.runCell(ctx, kernel, cell, shown)
		}
		if r.Finished != nil {
			r.Finished(cell)
		}
		if err != nil {
			return &CellError{i + 1, err}
		}
	}
	return nil
}

func runs(cell ipynb.Cell) bool { return cell.Type() == "code" && !cell.HasTag(tagSkip) }

func (r Runner) runCell(ctx context.Context, kernel *kernels.Process, cell ipynb.Cell, shown displays) error {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("it ran for longer than the timeout of %v", r.Timeout))
		defer cancel()
	}
	request := wire.NewExecuteRequest(cell.Source())
	request.StopOnError = false // Nothing is queued behind it.
	id, err := kernel.Request(wire.Shell, "execute_request", request)
	if err != nil {
		return err
	}
	run := execution{id: id, shown: shown}
	if err = run.await(ctx, kernel); ctx.Err() != nil && !run.done() && kernel.Interrupt() == nil {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), interruptWait)
		defer cancel()
		_ = run.await(grace, kernel) // The run has failed already; this only collects its last output.
	}
	if err != nil {
		run.fail(err)
	} else if !cell.HasTag(tagMayFail) {
		err = run.failure()
	}
	cell.SetResult(run.count(), run.outputs)
	return err
}
