package magics

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

const defaultRowLimit = 100

// call is one step being run.
type call struct {
	*Runner
	ctx      context.Context
	frontend Frontend
	started  time.Time

	args []string // A magic's arguments, less its options.
	raw  string   // All its arguments, as written.
	body source   // The statement that it takes.

	drain  bool         // Queries run to their end, and their rows are dropped.
	cost   engine.Stats // Of all the statements so far.
	ranSQL bool

	progress atomic.Pointer[engine.Progress] // Of work that is not a statement.
	asked    atomic.Bool                     // Time spent on the user is not shown as progress.
}

// source is SQL to run. Its errors are placed in the step if they fall in what the user wrote.
type source struct {
	before, text, after string // Only text is the user's.
	offset              int    // Of text in the step.
}

// generated returns SQL that the user did not write.
func generated(sql string) source { return source{before: sql} }

// within returns a statement built around s.
func (s source) within(before, after string) source {
	s.before, s.after = before+s.before, s.after+after
	return s
}

func (s source) String() string { return s.before + s.text + s.after }

// place moves an error's span from the whole of s to the step.
func (s source) place(err error) error {
	found, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || found.Span == (sqlerr.Span{}) {
		return err
	}
	placed := *found
	placed.Span = sqlerr.Span{}
	if start := found.Span.Start - len(s.before); s.text != "" && start >= 0 && start <= len(s.text) {
		placed.Span = sqlerr.Span{Start: s.offset + start, End: s.offset + min(found.Span.End-len(s.before), len(s.text))}
	}
	return &placed
}

func (c *call) run(step source) (answer render.Answer, err error) {
	defer sqlerr.Recover(&err)
	switch {
	case c.ctx.Err() != nil:
		return answer, c.ctx.Err()
	case isParameterCell(step.text):
		return c.bindParameters(step.text)
	case strings.HasPrefix(step.text, "%"):
		return c.runMagic(step)
	}
	return c.show(step)
}

// show runs a statement, and answers with its rows or its message.
func (c *call) show(sql source) (render.Answer, error) {
	table := &render.Table{}
	limit := cmp.Or(c.rowLimit, defaultRowLimit)
	rows := table.Collect(limit)
	if c.drain {
		rows, limit = nil, 0
	} else if c.frontend.Rows != nil && (c.rowLimit == 0 || c.rowLimit == allRows) {
		rows, limit = c.frontend.Rows, 0
	}
	result, err := c.executeSome(sql, limit, rows)
	if err != nil {
		return render.Answer{}, err
	}
	answer := render.Answer{Output: result.Output, Message: result.Message, Notes: result.Notes}
	if table.Columns = result.Columns; result.Columns != nil {
		answer.Table = table
	}
	return answer, nil
}

// fetch returns the first rows of a query.
func (c *call) fetch(query source, limit int) (*render.Table, error) {
	table := &render.Table{}
	result, err := c.executeSome(query, limit, table.Collect(limit))
	if err != nil {
		return nil, err
	}
	table.Columns = result.Columns
	return table, nil
}

func (c *call) execute(sql source, rows engine.RowFunc) (*engine.Result, error) {
	return c.executeSome(sql, 0, rows)
}

// executeSome tells the engine that rows will stop after a limit, so that it reads little ahead.
func (c *call) executeSome(sql source, limit int, rows engine.RowFunc) (*engine.Result, error) {
	c.session.RowsWanted = int64(limit)
	result, err := c.session.Execute(c.ctx, sql.String(), rows)
	if err != nil {
		return nil, sql.place(err)
	}
	c.charge(result.Stats)
	return result, nil
}

// describe returns the columns of a query, and refuses any other statement before it can run.
func (c *call) describe(query source) ([]engine.Column, error) {
	columns, err := c.session.Describe(c.ctx, query.String())
	return columns, query.place(err)
}

func (c *call) charge(stats engine.Stats) {
	cost := &c.cost
	cost.Files, cost.FilesTotal = cost.Files+stats.Files, cost.FilesTotal+stats.FilesTotal
	cost.Bytes, cost.Requests = cost.Bytes+stats.Bytes, cost.Requests+stats.Requests
	cost.CacheHits += stats.CacheHits
	if cost.LakeDigest == "" {
		cost.LakeDigest = stats.LakeDigest
	} else if stats.LakeDigest != "" && stats.LakeDigest != cost.LakeDigest {
		both := sha256.Sum256([]byte(cost.LakeDigest + stats.LakeDigest))
		cost.LakeDigest = hex.EncodeToString(both[:8])
	}
	c.ranSQL = true
}
