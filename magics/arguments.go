package magics

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// literal writes text as SQL that can only be read as that text.
func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// quoted writes an exact name as SQL that can only be read as that name.
func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// nameOf returns the name that an argument stands for: folded to upper case, as in SQL,
// unless it has double quotes of its own, as in '"Sales"'.
func nameOf(argument string) string {
	if len(argument) > 2 && argument[0] == '"' && argument[len(argument)-1] == '"' {
		return argument[1 : len(argument)-1]
	}
	return strings.ToUpper(argument)
}

// identifier writes an argument as a name in SQL.
func identifier(argument string) string { return engine.QuoteName(nameOf(argument)) }

// Tables lists the session's tables and views, and then the dictionary's.
func (r *Runner) Tables() ([]engine.Table, error) {
	tables, err := r.session.Tables()
	return slices.Concat(tables, engine.DictionaryViews()), err
}

// table finds the table that an argument names, in whatever case if that is not ambiguous.
func (r *Runner) table(argument string) (engine.Table, error) {
	tables, err := r.Tables()
	if err != nil {
		return engine.Table{}, err
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	for _, name := range []string{nameOf(argument), argument} {
		if i := slices.Index(names, name); i >= 0 {
			return tables[i], nil
		}
	}
	return engine.Table{}, sqlerr.New(sqlerr.NoSuchTable, "table or view %s does not exist", nameOf(argument)).
		WithHint("%%tables lists those that do.").Suggest(argument, names)
}

// expandHome does for a path what a shell would do with its leading tilde.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
