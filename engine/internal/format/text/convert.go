package text

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// converter turns the texts of one column into its type.
type converter struct {
	format.Column
	settings  *Settings
	parsers   []*function.Parser // Tried in turn.
	respell   bool               // Numbers need more than a parser.
	readsISO  bool
	scales    []uint8
	scratch   []byte
	undressed []byte
	rounded   vector.Vector
	refused   []refusal
}

// refusal is a value that does not convert.
type refusal struct {
	row    int
	reason string
}

func (s *Settings) newConverter(column format.Column) converter {
	kind := column.Type.Kind
	c := converter{Column: column, settings: s, respell: kind.IsNumeric() && (s.point != 0 || s.numberModel != nil)}
	models := s.timeModels(kind)
	if c.readsISO = models[0] == ""; kind == types.Date {
		kind = types.Timestamp // So that a fraction of a second is seen, and not dropped.
	}
	for _, model := range models {
		parser, _ := function.Env{Now: time.Now()}.NewParser(kind, model) // NewSettings has checked the models.
		c.parsers = append(c.parsers, parser)
	}
	return c
}

// convert returns texts itself or out. Refused values are NULL in it.
func (c *converter) convert(texts, out *vector.Vector, validUTF8 bool) (*vector.Vector, []refusal) {
	c.refused = c.refused[:0]
	if s := c.settings; s.blankAsNull || len(s.nulls) > 0 {
		for i := range texts.Spans {
			if s.isNull(texts.Text(i)) {
				texts.Spans[i] = 0
			}
		}
	}
	for i := 0; c.Required && i < len(texts.Spans); i++ {
		if texts.Spans[i].Len() == 0 {
			c.refused = append(c.refused, refusal{i, "there is no value, and the column is NOT NULL"})
		}
	}
	if c.Type.Kind.IsText() {
		c.checkTexts(texts, validUTF8)
		return texts, c.refused
	}
	if c.convertPlain(texts, out) {
		return c.fit(texts, out), c.refused
	}
	out.Reset(vector.FormOf(c.Type.Kind))
	for i := range texts.Spans {
		if text := texts.Text(i); !c.append(out, text) {
			out.AppendNull()
			if len(bytes.TrimSpace(text)) > 0 {
				c.refuse(i, text, "is not a "+c.Type.String())
			}
		}
	}
	return c.fit(texts, out), c.refused
}

func (s *Settings) isNull(text []byte) bool {
	return s.blankAsNull && len(bytes.TrimSpace(text)) == 0 || slices.Contains(s.nulls, mem.String(text))
}

func (c *converter) checkTexts(texts *vector.Vector, validUTF8 bool) {
	limit := c.Type.Length
	bounded := limit > 0 && (c.settings.truncate || c.settings.Loading)
	for i := 0; (bounded || !validUTF8) && i < len(texts.Spans); i++ {
		switch text := texts.Text(i); {
		case !validUTF8 && !utf8.Valid(text):
			texts.Spans[i], c.refused = 0, append(c.refused, refusal{i, Quote(text) + " is not UTF-8; " + CharacterSetHint})
		case !bounded || len(text) <= limit || utf8.RuneCount(text) <= limit:
		case c.settings.truncate:
			rest := text
			for range limit {
				_, size := utf8.DecodeRune(rest)
				rest = rest[size:]
			}
			texts.Spans[i] = vector.NewSpan(texts.Spans[i].Offset(), len(text)-len(rest))
		default:
			texts.Spans[i], c.refused = 0, append(c.refused, refusal{i, Quote(text) + " is too long for " + c.Type.String() + `; "truncatecol":true cuts it`})
		}
	}
	texts.MarkEmptyNull()
}

// CharacterSetHint is the way out for text that is not UTF-8.
const CharacterSetHint = `name the file's character set, as in "characterset":"WE8MSWIN1252"`

// append adds the text's value to out, or reports that it has none.
func (c *converter) append(out *vector.Vector, text []byte) bool {
	if c.settings.formatted && c.Type.Kind.IsNumeric() {
		plain, d, ok := undress(c.undressed[:0], text)
		if c.undressed = plain; ok && (d.currency == 0 || strings.ContainsRune(c.settings.currency, d.currency)) {
			text = plain
		}
	}
	if c.respell && len(text) > 0 {
		var ok bool
		if c.scratch, ok = c.settings.plainNumber(c.scratch[:0], text); !ok {
			return false
		}
		text = c.scratch
	}
	if c.settings.Exact && c.Type.Kind.IsNumeric() && !holdsExactly(c.Type.Kind, text) {
		return false
	}
	for _, parser := range c.parsers {
		if parser.Append(out, text) {
			return true
		}
	}
	// Inference makes NUMBER(1) of a boolean column, as it does in Parquet.
	truth, ok := parseBoolean(text)
	if ok = ok && c.Type.Kind == types.Number && (c.settings.Booleans || c.Type.Precision == 1); ok {
		out.AppendInt(int64(mem.Bit(truth)), 0)
	}
	return ok
}

func parseBoolean(text []byte) (truth, ok bool) {
	text = bytes.TrimSpace(text)
	truth = bytes.EqualFold(text, []byte("true"))
	return truth, truth || bytes.EqualFold(text, []byte("false"))
}

// holdsExactly reports whether a numeric kind keeps all that a number's text says. It does
// not for a code such as 007 or +4420, nor past its digits.
func holdsExactly(kind types.Kind, text []byte) bool {
	const floatDigits, floatWholeDigits = 17, 15
	if len(text) <= floatWholeDigits && (len(text) < 2 || text[0] > '0' || text[0] == '0' && text[1] == '.') {
		return true
	}
	text = bytes.TrimSpace(text)
	if len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		return false
	}
	if exponent := bytes.IndexAny(text, "eE"); exponent >= 0 {
		text = text[:exponent]
	}
	whole := bytes.IndexByte(text, '.') < 0
	if whole && len(text) > 7 && text[0] == '+' {
		return false
	}
	significant := bytes.Trim(text, "+-0.")
	switch digits := len(significant) - bytes.Count(significant, []byte(".")); {
	case kind == types.Number:
		return digits <= types.DecimalDigits
	case whole:
		return digits <= floatWholeDigits
	default:
		return digits <= floatDigits
	}
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// plainNumber respells a number that is in the table's notation. Group marks must be three
// digits apart, so that 1.5 is never taken for 15.
func (s *Settings) plainNumber(dst, text []byte) ([]byte, bool) {
	if s.numberModel != nil {
		d, ok := s.numberModel.Parse(text)
		return d.Append(dst), ok
	}
	text = bytes.TrimSpace(text)
	pointSeen := false
	for i, c := range text {
		switch c {
		case s.point:
			dst, pointSeen = append(dst, '.'), true
		case s.group:
			digits := len(text[i+1:]) - len(bytes.TrimLeft(text[i+1:], "0123456789"))
			if pointSeen || i == 0 || digits != 3 {
				return dst, false
			}
		case '.':
			return dst, false
		default:
			dst = append(dst, c)
		}
	}
	return dst, true
}

// fit rounds values to the decimals that the column declares, and refuses those too large for it.
func (c *converter) fit(texts, v *vector.Vector) *vector.Vector {
	t := c.Type
	sized := t.Kind == types.Number && t.Precision > 0
	if !sized && t.Kind != types.Date && t.Kind != types.Timestamp {
		return v
	}
	wholeDigits := t.Precision - t.Scale
	if v.Form == vector.Ints && v.Scale <= t.Scale && (!sized || allBelow(v.Ints, wholeDigits+v.Scale)) {
		return v
	}
	out := &c.rounded
	out.Reset(vector.Ints)
	for i := range v.Len() {
		value := v.Decimal(i)
		rounded := value.Round(t.Scale)
		switch {
		case v.IsNull(i):
		case sized && rounded.Abs().Cmp(types.NewDecimal(1, -wholeDigits)) >= 0:
			c.refuse(i, texts.Text(i), "is too large for "+t.String())
		case (t.Kind == types.Date || c.settings.Exact) && rounded.Cmp(value) != 0:
			c.refuse(i, texts.Text(i), "has more decimals than a "+t.String()+" holds")
		default:
			out.AppendDecimal(rounded)
			continue
		}
		out.AppendNull()
	}
	return out
}

// allBelow reports whether no integer has more than so many digits.
func allBelow(ints []int64, digits int) bool {
	if digits > vector.MaxScale {
		return true
	}
	limit := vector.Pow10(max(digits, 0))
	return !slices.ContainsFunc(ints, func(n int64) bool { return n >= limit || n <= -limit })
}

func (c *converter) refuse(row int, text []byte, fault string) {
	reason := Quote(text) + " " + fault
	switch kind := c.Type.Kind; {
	case strings.EqualFold(strings.TrimSpace(string(text)), c.Name):
		reason += `; if this line is a header, set "skipheaders":1`
	case IsMissing(strings.TrimSpace(string(text))):
		reason += `; if that stands for a missing value, name it in "nullif"`
	case c.settings.Exact:
		reason += "; the type was inferred from a sample of the rows, so " + InferenceHint
	case kind.IsNumeric() && isDressed(text):
		reason += `; "formattednumbers" and "currency" read numbers as a spreadsheet shows them`
	case kind == types.Date:
		reason += `; "dateformat" says how dates are written`
	case kind.IsDatetime():
		reason += `; "timestampformat" says how timestamps are written`
	case kind.IsNumeric() && bytes.ContainsAny(text, ",.") && strings.HasPrefix(fault, "is not"):
		reason += `; "numericcharacters" gives the decimal and group marks`
	}
	c.refused = append(c.refused, refusal{row, reason})
}

// Quote shows the start of a value in a message.
func Quote(text []byte) string { return fmt.Sprintf("%.60q", text) }
