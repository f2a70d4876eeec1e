package runner

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/notebook/ipynb"
)

// Parameter is a bind variable given to a run.
type Parameter struct {
	name, literal string
}

// ParseParameter reads NAME=VALUE. Unless asText, a value that is written as
// a plain decimal is a number; "007" and "1e5" are more often codes, and stay text.
func ParseParameter(assignment string, asText bool) (Parameter, error) {
	name, value, ok := strings.Cut(assignment, "=")
	if !ok || !regexp.MustCompile(`^\pL[\pL\pN_]*$`).MatchString(name) {
		return Parameter{}, fmt.Errorf("parameter %q must be NAME=VALUE, with a name of letters, digits and _", name)
	}
	if !utf8.ValidString(value) {
		return Parameter{}, fmt.Errorf("the value of parameter %s is not UTF-8 text", name)
	}
	if asText || !regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`).MatchString(value) {
		value = strconv.Quote(value) // Go's escapes are all Python's too.
	}
	return Parameter{name, value}, nil
}

// Inject adds the cell that papermill would: after the cell tagged "parameters", or else first. It
// replaces the cell injected by an earlier run. It refuses a parameter that no cell names, since a
// misspelt one would give a report on the default.
func Inject(book *ipynb.Notebook, parameters []Parameter) error {
	if len(parameters) == 0 {
		return nil
	}
	tagged := func(tag string) int {
		return slices.IndexFunc(book.Cells(), func(cell ipynb.Cell) bool { return cell.HasTag(tag) })
	}
	if old := tagged(ipynb.TagInjected); old >= 0 {
		book.Remove(old)
	}
	source := "# Parameters\n"
	for _, p := range parameters {
		named := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + p.name + `($|[^\pL\pN_])`)
		if !slices.ContainsFunc(book.Cells(), func(cell ipynb.Cell) bool { return cell.Type() == "code" && named.MatchString(cell.Source()) }) {
			return fmt.Errorf("no cell of the notebook uses the parameter %s: check its spelling", p.name)
		}
		source += p.name + " = " + p.literal + "\n"
	}
	book.InsertCode(tagged(ipynb.TagParameters)+1, source, ipynb.TagInjected)
	return nil
}
