package magics

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine"
)

const hidden = "***"

// Redact returns a cell with the secrets in it hidden, fit for a history or a log.
func Redact(cell string) string {
	var out strings.Builder
	done := 0
	for _, step := range Split(cell) {
		out.WriteString(engine.Redact(cell[done:step.Offset]) + redactStep(step.Text))
		done = step.Offset + len(step.Text)
	}
	return out.String() + engine.Redact(cell[done:])
}

func redactStep(text string) string {
	if isParameterCell(text) {
		for _, p := range slices.Backward(splitParameters(text)) {
			if isSecret(p.name, p.value) {
				text = text[:p.span.Start] + `"` + hidden + `"` + text[p.span.End:]
			}
		}
		return text
	}
	var out strings.Builder
	for strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "%") {
		start := strings.IndexByte(text, '%')
		h := parseHead(text[start:])
		out.WriteString(text[:start] + h.redact(text[start:start+h.rest]))
		text = text[start+h.rest:]
	}
	return out.String() + engine.Redact(text)
}

// redact hides the secrets in line, which holds the head h.
func (h head) redact(line string) string {
	if h.magic != nil && h.magic.name == "set" && len(h.words) > 0 {
		if name, value, ok := strings.Cut(line[:h.end], "="); ok && isSecret(name, value) {
			return name + "=" + hidden + line[h.end:]
		}
	}
	misused := h.magic == nil || h.magic.guarded && !h.parses()
	for i, w := range slices.Backward(h.words) {
		safe := redactURIs(line[w.span.Start:w.span.End])
		if misused && i > 0 {
			safe = hidden
		}
		line = line[:w.span.Start] + safe + line[w.span.End:]
	}
	return line
}

func (h head) parses() bool {
	var words []string
	for _, w := range h.words {
		words = append(words, w.text)
	}
	options, _ := h.magic.prepare()
	return options.Parse(words) == nil && options.NArg() <= h.magic.max
}

// redactURIs hides the passwords and signatures in a list of URIs.
func redactURIs(uris string) string {
	bare := strings.Trim(uris, `'"`)
	if safe := engine.Redact(literal(bare)); safe != literal(bare) {
		return strings.Replace(uris, bare, strings.ReplaceAll(strings.Trim(safe, "'"), "''", "'"), 1)
	}
	return uris
}

// isSecret judges a variable by its name, and by whether its value is a signed URI.
func isSecret(name, value string) bool {
	name, value = strings.ToLower(name), strings.TrimSpace(value)
	return redactURIs(value) != value || slices.ContainsFunc([]string{"secret", "password", "passwd", "pwd", "token"},
		func(part string) bool { return strings.Contains(name, part) })
}
