package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/explain"
	"github.com/lakebook/lakebook/engine/internal/optimize"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Plan is how a statement runs.
type Plan struct {
	Text     string // In DBMS_XPLAN's layout, with predicates and notes.
	Steps    []Step // In the order of the text.
	Analyzed bool   // The statement ran, so that Stats and the steps' actual figures are set.
	Stats    Stats
}

// Step is one line of a plan.
type Step struct {
	ID, Depth       int
	Operation, Name string
	Predicates      []string
	EstimatedRows   float64
	Cost            float64 // Estimated microseconds on one core, with those of its inputs.

	Starts, Rows           int64
	Time                   time.Duration // In this step alone, summed over workers.
	Memory                 int64
	Files, Bytes, Requests int64
}

// Explain returns a statement's plan. With analyze, the statement must be a query: it is
// run, and its rows are discarded.
func (s *Session) Explain(ctx context.Context, sql string, analyze bool) (*Plan, error) {
	var described *explain.Plan
	result, err := s.run(ctx, func(st *statement) error {
		parsed, err := syntax.Parse(sql)
		if err != nil {
			return err
		}
		return st.atomically(func() (err error) {
			described, err = st.explain(parsed, analyze)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	words := "TYPICAL"
	if analyze {
		words = "ALLSTATS LAST"
	}
	format, err := explain.ParseFormat(words)
	p := &Plan{Text: strings.Join(described.Lines(format), "\n"), Analyzed: analyze, Stats: result.Stats}
	for _, step := range described.Steps {
		p.Steps = append(p.Steps, publicStep(step))
	}
	return p, err
}

func publicStep(s explain.Step) Step {
	step := Step{
		ID: s.ID, Depth: s.Depth, Operation: s.Operation, Name: s.Name, EstimatedRows: s.Rows, Cost: float64(s.Cost) / float64(time.Microsecond),
		Starts: s.Starts, Rows: s.ActualRows, Time: s.Time, Memory: s.Memory, Files: s.Files, Bytes: s.BytesRead, Requests: s.Requests,
	}
	for _, predicate := range [][2]string{{"access", s.Access}, {"storage", s.Storage}, {"filter", s.Filter}} {
		if predicate[1] != "" {
			step.Predicates = append(step.Predicates, predicate[0]+"("+predicate[1]+")")
		}
	}
	return step
}

func (st *statement) explainPlan(s *syntax.Explain) error {
	described, err := st.explain(s.Statement, false)
	if err == nil {
		st.session.explained[""], st.session.explained[s.ID], st.result.Message = described, described, "Explained."
	}
	return err
}

func (st *statement) explain(parsed syntax.Statement, analyze bool) (*explain.Plan, error) {
	query, verb, err := st.bindPlan(parsed)
	switch {
	case err != nil:
	case !analyze:
		err = st.optimize(query)
	case verb != "SELECT":
		err = sqlerr.New(sqlerr.Unimplemented, "only a query can be analyzed, since it has to be run").
			WithHint("Run the %s with the hint GATHER_PLAN_STATISTICS, and then DBMS_XPLAN.DISPLAY_CURSOR.", verb)
	default:
		err = st.optimizeAndRun(query, true, func(*vector.Batch) error { return nil })
	}
	if err != nil {
		return nil, err
	}
	return st.describePlan(cursor{verb: verb, query: query, settings: st.Settings})
}

// bindPlan binds any statement that has a plan.
func (st *statement) bindPlan(parsed syntax.Statement) (query *plan.Query, verb string, err error) {
	switch s := parsed.(type) {
	case *syntax.Query:
		query, err = bind.Query(st.ctx, st.bindEnv(), s)
		return query, "SELECT", err
	case *syntax.Insert, *syntax.Update, *syntax.Delete, *syntax.Merge:
		d, err := st.bindChange(s)
		return d.query, d.verb, err
	case *syntax.CreateTable:
		if s.As != nil {
			query, err = bind.Query(st.ctx, st.bindEnv(), s.As)
			return query, "CREATE TABLE", err
		}
	}
	return nil, "", sqlerr.At(parsed.Span(), sqlerr.InvalidStatement, "only a query, DML or CREATE TABLE AS has a plan")
}

// cursor is a statement that has run. It is described only if someone asks.
type cursor struct {
	text, verb string
	query      *plan.Query
	settings   Settings
}

func (c cursor) id() string {
	return fmt.Sprintf("%013s", strconv.FormatUint(xxh3.HashString(Redact(c.text)), 32))
}

// remember keeps a cursor, unless it only shows a plan: one can then be looked at twice.
func (st *statement) remember(c cursor) {
	const kept = 4 // Each holds its listing of files.
	if s := st.session; !st.showsPlan {
		s.cursors = append(slices.Delete(s.cursors, 0, max(0, len(s.cursors)+1-kept)), c)
	}
}

func (st *statement) describePlan(c cursor) (*explain.Plan, error) {
	if err := optimize.Estimate(st.ctx, c.query); err != nil {
		return nil, err
	}
	return explain.Describe(c.query, c.verb, c.settings), nil
}

// Explained implements dbms.Session.
func (st *statement) Explained(id string) *explain.Plan {
	st.showsPlan = true
	return st.session.explained[id]
}

// Cursor implements dbms.Session.
func (st *statement) Cursor(id string) (*dbms.Cursor, error) {
	st.showsPlan = true
	for _, c := range slices.Backward(st.session.cursors) {
		if id == "" || id == c.id() {
			described, err := st.describePlan(c)
			if err != nil {
				return nil, err
			}
			return &dbms.Cursor{ID: c.id(), Text: strings.TrimSpace(Redact(c.text)), Plan: described}, nil
		}
	}
	return nil, nil
}
