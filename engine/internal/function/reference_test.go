package function_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/function"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const (
	referencePage = "../../../docs/functions.md"
	exampleRows   = "(SELECT 1 n, 'a' s UNION ALL SELECT 2, 'a' UNION ALL SELECT 3, 'b' UNION ALL SELECT 10, 'c')"
	introduction  = `<!-- Generated from the declarations: go test ./engine/internal/function -run Reference -update -->
# Functions

A NULL argument gives NULL unless a function says otherwise, and empty text is NULL. Arguments are converted
between text, numbers and datetimes as Oracle converts them. [Values and formats](values.md) has the format models,
date units, patterns and JSON paths, and says where results differ from Oracle's.

The examples of aggregate and analytic functions run over four rows, in which ` + "`(n, s)`" + ` is
` + "`(1, 'a')`, `(2, 'a')`, `(3, 'b')` and `(10, 'c')`" + `. Every aggregate also takes ` + "`OVER (...)`" + `.
`
)

// The page shows what each example really gives, so it is also a test of every function.
func TestReferenceIsCurrent(t *testing.T) {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	session := db.NewSession()

	page, topic := []byte(introduction), ""
	for _, d := range function.Declarations() {
		if d.Topic != topic {
			topic = d.Topic
			page = fmt.Appendf(page, "\n## %s\n\n| Function | Gives | Example | Result |\n| --- | --- | --- | --- |\n", topic)
		}
		summary := d.Summary
		if d.Aliases != "" {
			summary += " Also called " + strings.ReplaceAll(d.Aliases, " ", " or ") + "."
		}
		page = fmt.Appendf(page, "| %s | %s | %s | %s |\n", code(d.Signature()), summary, code(d.Example), code(runExample(t, session, d)))
	}
	if *update {
		if err := os.WriteFile(referencePage, page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	current, _ := os.ReadFile(referencePage)
	for line := range strings.Lines(string(page)) {
		if !strings.Contains(string(current), line) {
			t.Errorf("the page lacks %s", line)
		}
	}
	if string(current) != string(page) {
		t.Error("docs/functions.md is out of date: if the change is right, rerun with -update")
	}
}

func runExample(t *testing.T, session *engine.Session, d *function.Declaration) string {
	query := "SELECT " + d.Example
	switch {
	case d.Example == "":
		return ""
	case d.Class == function.AggregateClass:
		query += " FROM " + exampleRows
	case d.Class == function.AnalyticClass:
		query += " FROM " + exampleRows + " ORDER BY n"
	}
	var values []string
	_, err := session.Execute(t.Context(), query, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			values = append(values, batch.Value(row, 0).String())
		}
		return nil
	})
	if err != nil {
		t.Errorf("%s: %v", query, err)
	}
	return strings.Join(values, ", ")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
}
