package magics

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/render"
)

func adviseMagic() magic {
	return magic{
		name: "advise", usage: "TABLE", min: 1, max: 1,
		summary: "Examine an external table's files, and show what slows its queries and the statements that mend it",
		example: "%advise bronze",
		define:  withoutOptions((*call).advise),
	}
}

func (c *call) advise() (render.Answer, error) {
	name := identifier(c.args[0])
	advice, err := c.session.Advise(c.ctx, name)
	if err != nil {
		return render.Answer{}, err
	}
	summary := fmt.Sprintf("%s has %s of %s", name, render.Count(advice.Files, "file"), render.Bytes(advice.Bytes))
	if advice.Partitions > 0 {
		summary += " in " + render.Count(advice.Partitions, "partition")
	}
	if len(advice.Findings) == 0 {
		return message("%s. Nothing needs mending.", summary)
	}
	var findings []string
	for i, f := range advice.Findings {
		findings = append(findings, fmt.Sprintf("%d. %s\n%s\n\n    %s", i+1, f.Problem, wrap(f.Figures, "   "), strings.ReplaceAll(f.Remedy, "\n", "\n    ")))
	}
	return render.Answer{Message: summary + ".", Figure: &render.Figure{Text: strings.Join(findings, "\n\n")}}, nil
}

// wrap breaks prose into indented lines, since a figure is shown as it is laid out.
func wrap(text, indent string) string {
	const width = 100
	lines := []string{indent}
	for word := range strings.FieldsSeq(text) {
		switch last := &lines[len(lines)-1]; {
		case *last == indent:
			*last += word
		case len(*last)+len(word) < width:
			*last += " " + word
		default:
			lines = append(lines, indent+word)
		}
	}
	return strings.Join(lines, "\n")
}
