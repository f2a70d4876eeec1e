package report

import (
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"
)

// A highlighter colours SQL with the classes that the editor uses.
type highlighter struct {
	tokens   *regexp.Regexp
	keywords []string
}

func newHighlighter(keywords []string) highlighter {
	// An address comes first, since the "/*" of a wildcard starts no comment.
	return highlighter{regexp.MustCompile(`(?m)(?P<string>\w+://\S+|'[^']*')|(?P<plain>"[^"]*"|\b-+\w*| --[a-z][\w-]*)|` +
		`(?P<comment>--.*|^#.*|/\*(?s:.*?)\*/)|(?P<magic>^\s*%%?\w+)|(?P<number>\b\d+(?:\.\d+)?\b)|(?P<keyword>[\w$#]+)`), keywords}
}

func (h highlighter) highlight(code string) template.HTML {
	var out strings.Builder
	done := 0
	for _, match := range h.tokens.FindAllStringSubmatchIndex(code, -1) {
		group := 1 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })/2
		class, token := h.tokens.SubexpNames()[group], code[match[0]:match[1]]
		if class == "plain" || class == "keyword" && !slices.Contains(h.keywords, strings.ToUpper(token)) {
			continue
		}
		out.WriteString(html.EscapeString(code[done:match[0]]))
		out.WriteString(`<span class="tok-` + class + `">` + html.EscapeString(token) + `</span>`)
		done = match[1]
	}
	out.WriteString(html.EscapeString(code[done:]))
	return template.HTML(out.String())
}
