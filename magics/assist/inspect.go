package assist

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/magics"
)

// Inspect explains the magic, table, column or function at the cursor or, failing those, the
// call whose arguments are being typed. It returns "" if there is nothing to say.
func Inspect(runner *magics.Runner, cell string, cursor int) string {
	tables, _ := runner.Tables() // Without them, the rest can still be explained.
	if text := locate(cell, cursor).explain(tables); text != "" {
		return text
	}
	depth := 0
	for at := cursor - 1; at >= 0; at-- {
		switch cell[at] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return locate(cell, at).explain(tables)
			}
		}
	}
	return ""
}

func (p place) explain(tables []engine.Table) string {
	name := strings.TrimPrefix(p.word, `"`)
	for _, doc := range magics.Docs() {
		if strings.EqualFold(doc.Name, name) {
			return doc.Help
		}
	}
	for _, table := range p.tablesCalled(p.qualifier, tables) {
		for _, column := range table.Columns {
			if strings.EqualFold(column.Name, name) {
				return fmt.Sprintf("%s %s, a column of %s", engine.QuoteName(column.Name), column.Type, engine.QuoteName(table.Name))
			}
		}
	}
	for _, table := range tables {
		if strings.EqualFold(table.Name, name) {
			return magics.Describe(table).Text()
		}
	}
	if text := magics.RoutineHelp(strings.TrimPrefix(p.qualifier+"."+name, ".")); text != "" || p.magic == nil {
		return text
	}
	return p.magic.Help
}
