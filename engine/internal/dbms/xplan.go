package dbms

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/explain"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Cursor is a statement that has run.
type Cursor struct {
	ID, Text string
	Plan     *explain.Plan
}

func planRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_XPLAN.DISPLAY",
		Params:  "table_name?, statement_id?, format?, filter_preds?",
		Summary: "Shows the plan that EXPLAIN PLAN saved last, or under a statement_id.",
		Columns: "PLAN_TABLE_OUTPUT", Rows: display,
	}, {
		Name:    "DBMS_XPLAN.DISPLAY_CURSOR",
		Params:  "sql_id?, cursor_child_no?, format?",
		Summary: "Shows the plan of the statement that ran last. The format ALLSTATS LAST puts actual rows beside the estimates.",
		Columns: "PLAN_TABLE_OUTPUT", Rows: displayCursor,
	}}
}

func display(c *Call) ([]Row, error) {
	if err := c.Refuse("filter_preds"); err != nil {
		return nil, err
	}
	if c.Has("table_name") && !strings.EqualFold(c.Text("table_name"), "PLAN_TABLE") {
		return nil, c.blame("table_name", sqlerr.New(sqlerr.NoSuchTable, "plans are kept only in PLAN_TABLE"))
	}
	format, err := explain.ParseFormat(c.Text("format"))
	if err != nil {
		return nil, c.blame("format", err)
	}
	plan := c.Explained(c.Text("statement_id"))
	if plan == nil {
		return lines("Error: there is no such plan. Run EXPLAIN PLAN FOR a statement first."), nil
	}
	return lines(plan.Lines(format)...), nil
}

func displayCursor(c *Call) ([]Row, error) {
	format, err := explain.ParseFormat(c.Text("format"))
	if err != nil {
		return nil, c.blame("format", err)
	}
	cursor, err := c.Cursor(c.Text("sql_id"))
	if cursor == nil {
		return lines("Error: there is no such cursor. Run a query first."), err
	}
	title := fmt.Sprintf("SQL_ID  %s, child number 0", cursor.ID)
	heading := slices.Concat([]string{title, strings.Repeat("-", len(title))}, strings.Split(cursor.Text, "\n"), []string{""})
	return lines(append(heading, cursor.Plan.Lines(format)...)...), nil
}

// lines makes a row of each line. An empty one gets a space, or it would be NULL.
func lines(texts ...string) (rows []Row) {
	for _, text := range texts {
		rows = append(rows, row(either(text == "", " ", text)))
	}
	return rows
}
