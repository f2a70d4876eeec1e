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

// papermill's tags: the cell that holds the defaults, and the one that overrides them.
const (
	tagDefaults = "parameters"
	tagInjected = "injected-parameters"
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

// Inject adds the cell that papermill would: after the cell tagged "parameters",
// or else first. It replaces the cell injected by an earlier run.
func Inject(book *ipynb.Notebook, parameters []Parameter) {
	if len(parameters) == 0 {
		return
	}
	source := "# Parameters\n"
	for _, p := range parameters {
		source += p.name + " = " + p.literal + "\n"
	}
	tagged := func(tag string) int {
		return slices.IndexFunc(book.Cells(), func(cell ipynb.Cell) bool { return cell.HasTag(tag) })
	}
	if old := tagged(tagInjected); old >= 0 {
		book.Remove(old)
	}
	book.InsertCode(tagged(tagDefaults)+1, source, tagInjected)
}
