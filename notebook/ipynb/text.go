package ipynb

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A textEdit rewrites one multi-line text. byLine says whether files hold it as a list of lines.
type textEdit func(value any, byLine bool) any

// eachText applies edit to everything that the format calls a multi-line string.
func (n *Notebook) eachText(edit textEdit) {
	editKey := func(object Object, key string, byLine bool) {
		if value, ok := object[key]; ok {
			object[key] = edit(value, byLine)
		}
	}
	editBundle := func(bundle Object) {
		for mime := range bundle {
			if !isJSON(mime) {
				editKey(bundle, mime, isLineText(mime))
			}
		}
	}
	for _, cell := range n.Cells() {
		editKey(cell, "source", true)
		attachments := Child(cell, "attachments")
		for name := range attachments {
			editBundle(Child(attachments, name))
		}
		for _, output := range cell.Outputs() {
			if output.Type() == "stream" {
				editKey(output, "text", true)
			}
			editBundle(output.Data())
		}
	}
}

func isJSON(mime string) bool {
	return mime == "application/json" || strings.HasPrefix(mime, "application/") && strings.HasSuffix(mime, "+json")
}

func isLineText(mime string) bool {
	return strings.HasPrefix(mime, "text/") || mime == "application/javascript" || mime == "image/svg+xml"
}

func joinLines(value any, _ bool) any {
	lines, ok := value.([]any)
	if !ok || !isMultiline(value) {
		return value
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.(string))
	}
	return text.String()
}

// lineBreaks are the characters at which Python's str.splitlines ends a line.
const lineBreaks = "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

func splitLines(value any, byLine bool) any {
	text, ok := value.(string)
	if !ok || !byLine {
		return value
	}
	lines := []any{}
	for text != "" {
		end := len(text)
		if at := strings.IndexAny(text, lineBreaks); at >= 0 {
			_, width := utf8.DecodeRuneInString(text[at:])
			if strings.HasPrefix(text[at:], "\r\n") {
				width = 2
			}
			end = at + width
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// PlainText returns the output as a terminal without colours would show it.
func (o Output) PlainText() string {
	var text string
	switch o.Type() {
	case "stream":
		text = Text(o, "text")
	case "error":
		text = o.traceback()
	default:
		text = Text(o.Data(), "text/plain")
	}
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return regexp.MustCompile(`\x1b(\[[0-9;?]*[A-Za-z])?`).ReplaceAllString(text, "")
}

func (o Output) traceback() string {
	items, _ := o["traceback"].([]any)
	var lines []string
	for _, item := range items {
		if line, ok := item.(string); ok {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return Text(o, "ename") + ": " + Text(o, "evalue")
	}
	return strings.Join(lines, "\n")
}
