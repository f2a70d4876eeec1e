package magics

import (
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// substitute puts variables' values in an argument: for a leading :name if it has no quotes, and for
// each ${name} unless its quotes are single. A value is never searched for more variables.
func (c *call) substitute(w word) (string, error) {
	if w.literal {
		return w.text, nil
	}
	rest := w.text
	if named, ok := strings.CutPrefix(rest, ":"); ok && !w.quoted {
		after := strings.TrimLeftFunc(named, isNameRune)
		rest = "${" + named[:len(named)-len(after)] + "}" + after
	}
	var text strings.Builder
	for {
		before, inside, _ := strings.Cut(rest, "${")
		name, after, found := strings.Cut(inside, "}")
		if !found {
			return text.String() + rest, nil
		}
		value, ok := c.session.Binds()[strings.ToUpper(name)]
		if !ok {
			return "", sqlerr.At(w.span, notBound, "variable :%s is not bound", strings.ToUpper(name)).WithHint("Set it with %%set %s=VALUE.", strings.ToUpper(name))
		}
		shown := value.String()
		if value.Kind == types.Date {
			shown = strings.TrimSuffix(shown, " 00:00:00")
		}
		text.WriteString(before + shown)
		rest = after
	}
}
