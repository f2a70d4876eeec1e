package csv

import (
	"encoding/hex"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
)

// dialect is how records and fields are written.
type dialect struct {
	delimiter       string
	terminator      string // Of records. Empty until it is found in a file.
	quote, endQuote string // Empty if fields are never quoted.
	escape          string // Makes the next character plain; empty for none.
	trimLeft        bool
	trimRight       bool
	skipBlank       bool // A record with nothing in any field is no row.
	allowShort      bool // Missing fields at the end are NULL.
	noFastPaths     bool
}

func parseDialect(o format.Options) (d dialect, err error) {
	var unquote bool
	for name, flag := range map[string]*bool{"ignoreblanklines": &d.skipBlank, "ignoremissingcolumns": &d.allowShort, "removequotes": &unquote} {
		if *flag, err = o.Bool(name); err != nil {
			return d, err
		}
	}
	trim, err := o.Choice("trimspaces", "notrim", "ltrim", "rtrim", "lrtrim", "ldrtrim")
	if err != nil {
		return d, err
	}
	d.trimLeft, d.trimRight = trim[0] == 'l', strings.HasSuffix(trim, "rtrim")

	d.delimiter = "|"
	if isCSV := strings.HasPrefix(strings.ToLower(o.Text("type", "")), "csv"); isCSV {
		d.delimiter, d.quote = ",", `"`
	} else if unquote {
		d.quote = `"`
	}
	d.delimiter, d.quote = Characters(o, "delimiter", d.delimiter), Characters(o, "quote", d.quote)
	d.endQuote = Characters(o, "endquote", d.quote)
	if escapes, err := o.Bool("escape"); err != nil {
		d.escape = Characters(o, "escape", "")
	} else if escapes {
		d.escape = `\`
	}
	if d.escape == d.quote {
		d.escape = "" // A doubled quote is always understood.
	}
	if d.terminator = Characters(o, "recorddelimiter", ""); d.terminator == "\r\n" || strings.HasSuffix(strings.ToLower(d.terminator), "newline") {
		d.terminator = ""
	}
	switch {
	case d.delimiter == "" || d.delimiter == d.quote || d.delimiter == d.escape:
		return d, o.Invalid("delimiter", "one or more characters, unlike the quote and the escape")
	case len(d.escape) > 1:
		return d, o.Invalid("escape", "true, false or one character")
	case (d.quote == "") != (d.endQuote == ""):
		return d, o.Invalid("endquote", `a character, given with "quote"`)
	}
	return d, nil
}

// Characters reads an option such as a delimiter, which may be in quotes, in hex as X'9', or
// spelt with \t, \n and \r.
func Characters(o format.Options, name, fallback string) string {
	text := o.Text(name, fallback)
	if digits, ok := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(text), "0"), "x'"); ok && strings.HasSuffix(digits, "'") {
		digits = strings.TrimSuffix(digits, "'")
		if decoded, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits); err == nil {
			return string(decoded)
		}
	}
	if last := len(text) - 1; last >= 2 && text[0] == text[last] && (text[0] == '\'' || text[0] == '"') {
		text = text[1:last]
	}
	return strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r").Replace(text)
}

// isBlank reports whether a byte is one that trimming removes.
func (d *dialect) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != d.delimiter[0] }
