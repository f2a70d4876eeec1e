package magics

import (
	"math"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/render"
)

// papermill and lakebook run pass parameters by adding a cell of Python assignments:
//
//	# Parameters
//	region = "O'Neil"
//	top = 10
const parametersHeading = "# Parameters"

func isParameterCell(cell string) bool {
	line, _, _ := strings.Cut(cell, "\n")
	return strings.TrimSpace(line) == parametersHeading
}

type parameter struct {
	name, value string
	span        sqlerr.Span // Of the value.
}

// splitParameters finds the assignments. A line that is not one goes on with the value
// before it, as when a formatter has wrapped a long string in parentheses.
func splitParameters(cell string) (parameters []parameter) {
	at := 0
	for line := range strings.Lines(cell) {
		start, end := at, at+len(strings.TrimRight(line, " \t\r\n"))
		at += len(line)
		name, value, found := strings.Cut(line, "=")
		name = strings.TrimRight(name, " ")
		switch {
		case end == start || line[0] == '#':
			continue
		case found && name != "" && strings.TrimFunc(name, isNameRune) == "":
			parameters = append(parameters, parameter{name: name, span: sqlerr.Span{Start: min(end, at-len(strings.TrimLeft(value, " ")))}})
		case len(parameters) == 0:
			parameters = append(parameters, parameter{span: sqlerr.Span{Start: start}})
		}
		p := &parameters[len(parameters)-1]
		p.span.End, p.value = end, cell[p.span.Start:end]
	}
	return parameters
}

func (c *call) bindParameters(cell string) (render.Answer, error) {
	values := map[string]types.Value{}
	for _, p := range splitParameters(cell) {
		value, ok := parsePython(p.value)
		if !ok || p.name == "" {
			return render.Answer{}, sqlerr.At(p.span, badOption, "a parameter must be NAME = VALUE").
				WithHint("A value is a quoted string, a number, True, False or None.")
		}
		// A date can only be passed as text, so the default says that it is one.
		if kind := c.session.Binds()[strings.ToUpper(p.name)].Kind; kind.IsDatetime() && value.Kind.IsText() {
			var err error
			if value, err = c.Evaluate(c.ctx, "CAST("+literal(value.Text)+" AS "+kind.String()+")"); err != nil {
				return render.Answer{}, sqlerr.At(p.span, badOption, "parameter %s must be a %s, as its default is: %s", p.name, kind, sqlerr.From(err).Message)
			}
		}
		values[p.name] = value
	}
	for name, value := range values {
		c.session.Bind(name, value)
	}
	return render.Answer{}, nil
}

// parsePython reads a Python literal. A list or a dictionary becomes text, as written.
func parsePython(text string) (types.Value, bool) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	switch strings.ReplaceAll(text, `"`, "'") {
	case "":
		return types.Value{}, false
	case "None":
		return types.Value{}, true
	case "True", "False":
		return types.NewBool(text == "True"), true
	case "float('nan')":
		return types.NewDouble(math.NaN()), true
	case "float('inf')":
		return types.NewDouble(math.Inf(1)), true
	case "float('-inf')":
		return types.NewDouble(math.Inf(-1)), true
	}
	switch text[0] {
	case '[', '{':
		return types.NewText(text), true
	case '"', '\'':
		return parsePythonString(text[1:], text[0])
	}
	number, err := types.ParseDecimal(text)
	return types.NewExact(types.Number, number), err == nil
}

// parsePythonString differs from strconv.Unquote in that \xNN is a character, not a byte.
func parsePythonString(rest string, quote byte) (types.Value, bool) {
	var text strings.Builder
	for rest != string(quote) {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return types.Value{}, false
		}
		text.WriteRune(r)
		rest = tail
	}
	return types.NewText(text.String()), true
}
