package magics

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/render"
)

func setMagic() magic {
	return magic{
		name: "set", usage: "[NAME=VALUE]", verbatim: true,
		summary: "Set the bind variable :NAME, or list the variables",
		example: "%set channel=web\n%set since=DATE '2024-06-01'\n%set latest=(SELECT MAX(day) FROM sales)",
		define:  withoutOptions((*call).set),
	}
}

func (c *call) set() (render.Answer, error) {
	if c.raw == "" {
		return c.listVariables(), nil
	}
	name, text, found := strings.Cut(c.raw, "=")
	name = strings.TrimPrefix(strings.TrimSpace(name), ":")
	if !found || name == "" || strings.TrimFunc(name, isNameRune) != "" {
		return render.Answer{}, sqlerr.New(badOption, "%%set needs NAME=VALUE").WithHint("For example: %%set top=10")
	}
	value, err := c.parseValue(strings.TrimSpace(text))
	if err != nil {
		return render.Answer{}, err
	}
	c.session.Bind(name, value)
	return message("Variable :%s set.", strings.ToUpper(name))
}

// parseValue reads a number, a SQL literal or an expression in parentheses. Anything else
// is text as it stands, as is a code with leading zeros.
func (c *call) parseValue(text string) (types.Value, error) {
	keyword := firstWord(text)
	argument := strings.TrimSpace(text[min(len(keyword), len(text)):])
	switch {
	case strings.HasPrefix(text, "("), strings.HasPrefix(text, ":"),
		slices.Contains([]string{"NULL", "TRUE", "FALSE"}, keyword) && argument == "",
		slices.Contains([]string{"DATE", "TIMESTAMP", "INTERVAL"}, keyword) && strings.HasPrefix(argument, "'"):
		return c.Evaluate(c.ctx, text)
	case strings.HasPrefix(text, "'"), strings.HasPrefix(text, `"`):
		w := scanWord(text, 0)
		if w.unclosed || w.span.End < len(text) {
			return types.Value{}, sqlerr.New(badOption, "%%set takes one value, which must end at its closing quote")
		}
		return types.NewText(w.text), nil
	}
	isCode := len(text) > 1 && text[0] == '0' && text[1] != '.'
	if number, err := types.ParseDecimal(text); err == nil && !isCode {
		return types.NewExact(types.Number, number), nil
	}
	return types.NewText(text), nil
}

// Evaluate returns the value of a SQL expression.
func (r *Runner) Evaluate(ctx context.Context, expression string) (value types.Value, err error) {
	query := generated("SELECT (" + expression + "\n) FROM dual")
	_, err = r.session.Execute(ctx, query.String(), func(batch *engine.Batch) error {
		value = batch.Value(0, 0)
		return engine.ErrStop
	})
	return value, query.place(err)
}

func (c *call) listVariables() render.Answer {
	table := render.NewListing("NAME", "TYPE", "VALUE")
	binds := c.session.Binds()
	for _, name := range slices.Sorted(maps.Keys(binds)) {
		text := binds[name].String()
		if isSecret(name, text) {
			text = hidden
		}
		table.Add(name, binds[name].Kind.String(), text)
	}
	return render.Answer{Table: table}
}
