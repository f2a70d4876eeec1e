// Package magics says what a cell means: statements and %magics go in, and answers come out.
// The kernel and the command line both run cells through it.
//
// [Split] cuts a cell into steps, and a [Runner] gives each step exactly one answer or one
// failure. Each magic has a file of its own and a line in magic.go. A magic builds engine
// calls and presents their results; it does none of the engine's work.
package magics

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/notebooks/samplelake"
	"github.com/lakebook/lakebook/render"
)

// Frontend is what the program in front of the user can do. Each part is optional.
type Frontend struct {
	// Rows takes all of a query's rows as they come, unless the user has set a limit.
	// Without it the answer holds the first rows.
	Rows engine.RowFunc
	// Progress is called now and then, from another goroutine, while a slow step runs.
	Progress func(render.Figure)
	// Ask gets a line from the user, without showing it if it is secret.
	Ask func(ctx context.Context, prompt string, secret bool) (string, error)
}

// Runner runs steps, one at a time, in one session of a database that it owns.
type Runner struct {
	session  *engine.Session
	timing   bool
	rowLimit int // 0 until the user sets one.

	sample       *samplelake.Lake
	sampleIsFull bool
}

// Open starts a runner on the durable database in dir, or on a temporary one if dir is "".
// A process should have one, since the heap's limit follows its memory budget.
func Open(dir string) (*Runner, error) {
	db, err := engine.Open(engine.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	limitHeap(db)
	return &Runner{session: db.NewSession()}, nil
}

// Session returns the runner's session, for use between steps.
func (r *Runner) Session() *engine.Session { return r.session }

// Close commits the open transaction and closes the database.
func (r *Runner) Close() error {
	db := r.session.DB()
	err := errors.Join(r.session.Close(), db.Close())
	if r.sample != nil {
		r.sample.Close()
	}
	return err
}

// Run runs a step. Cancelling ctx fails it. None of its work outlives it.
func (r *Runner) Run(ctx context.Context, step Step, frontend Frontend) (render.Answer, *render.Failure) {
	defer collectSince(allocatedBytes())
	c := &call{Runner: r, ctx: ctx, frontend: frontend, started: time.Now()}
	stop := c.watch()
	answer, err := c.run(source{text: step.Text})
	stop()
	if err != nil {
		return render.Answer{}, step.failure(sqlerr.From(err))
	}
	answer.LakeDigest = c.cost.LakeDigest
	if r.timing && c.ranSQL {
		c.cost.Elapsed = time.Since(c.started)
		answer.Timing = render.Timing(c.cost)
	}
	return answer, nil
}

// watch reports progress once the step has run for half a second, until stop is called.
func (c *call) watch() (stop func()) {
	const delay, interval = 500 * time.Millisecond, 200 * time.Millisecond
	if c.frontend.Progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for pause := delay; ; pause = interval {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			progress := c.session.Progress()
			if own := c.progress.Load(); own != nil {
				progress = *own
			}
			if !c.asked.Load() {
				c.frontend.Progress(render.Progress(progress, time.Since(c.started)))
			}
		}
	})
	return func() {
		close(done)
		watching.Wait()
	}
}

// failure places an error, whose span is in the step, in the step's script.
func (s Step) failure(err *sqlerr.Error) *render.Failure {
	placed := *err
	f := &render.Failure{Err: &placed}
	if !s.Alone {
		f.Statement, f.Line = s.Number, s.line
	}
	if err.Span == (sqlerr.Span{}) {
		return f
	}
	start := min(max(err.Span.Start, 0), len(s.Text))
	placed.Span = sqlerr.Span{Start: s.Offset + start, End: s.Offset + min(max(err.Span.End, start), len(s.Text))}
	before := indentOf(s.Text[:start])
	if len(before) == start {
		// Earlier steps on the line are blanked: they could hold a secret.
		before = strings.Repeat(" ", utf8.RuneCountInString(s.indent)) + before
	}
	f.Line, f.Column = s.line+strings.Count(s.Text[:start], "\n"), utf8.RuneCountInString(before)+1
	if after, _, _ := strings.Cut(s.Text[start:], "\n"); redactStep(s.Text) == s.Text {
		f.Source = before + after
	}
	return f
}
