package function

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/function/numfmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	invalidHex     sqlerr.Code = 1465
	invalidBoolean sqlerr.Code = 61800
	badNLS         sqlerr.Code = 12702
)

// Parser reads values of one kind from text. Each goroutine needs its own.
type Parser struct {
	kind    types.Kind
	format  string
	numbers *numfmt.Model
	dates   *datefmt.Model
	orISO   bool // The model is the session's, beside which ISO 8601 is still taken.
	reader  *datefmt.Reader
	fault   error // Why the last datetime or interval was refused.
	buffer  []byte
}

// NewParser returns a parser that reads by a format model. With none, it takes numbers in any
// plain notation, and datetimes as ISO 8601 or DD-MON-RR. A datetime that has an offset and is
// not wanted WITH TIME ZONE is read as its time in UTC.
func (e Env) NewParser(kind types.Kind, format string) (*Parser, error) {
	return e.newParser(kind, format, "")
}

func (e Env) newParser(kind types.Kind, format, nls string) (*Parser, error) {
	p := &Parser{kind: kind, format: format, reader: datefmt.NewReader(e.moment())}
	locale, err := parseNLS(nls)
	switch {
	case format == "" || err != nil:
	case kind.IsNumeric():
		p.numbers, err = numfmt.Compile(format, locale)
	case kind.IsDatetime():
		p.dates, err = datefmt.Compile(format, types.NanoScale)
	}
	return p, err
}

// Append adds the value of a text to out, where empty text is NULL. If the text is not a value it
// adds nothing, and returns false. It does not allocate in either case.
func (p *Parser) Append(out *vector.Vector, text []byte) bool {
	switch {
	case len(text) == 0:
		out.AppendNull()
	case p.kind == number:
		return p.appendNumber(out, text)
	case p.kind.IsFloat():
		return p.appendFloat(out, text)
	case p.kind.IsDatetime():
		return p.appendDatetime(out, text)
	case p.kind.IsInterval():
		return p.appendInterval(out, text)
	case p.kind == boolean:
		return appendBoolean(out, text)
	case p.kind == raw:
		return p.appendRaw(out, text)
	default:
		out.AppendText(text)
	}
	return true
}

// refusal returns the error for the text that Append has just refused.
func (p *Parser) refusal(text []byte) *sqlerr.Error {
	const longestShown = 60
	shown := "'" + string(text[:skipCharacters(text, longestShown)])
	if len(shown) <= len(text) {
		shown += "..."
	}
	if shown += "'"; p.format != "" {
		shown += " with format '" + p.format + "'"
	}
	fault, isFault := errors.AsType[datefmt.Fault](p.fault)
	switch {
	case isFault && p.format == "" && p.kind.IsDatetime():
		return sqlerr.New(sqlerr.Code(fault), "%s: %s", fault, shown).
			WithHint("Write it as YYYY-MM-DD HH24:MI:SS, or give its format, as in TO_DATE(text, 'DD/MM/YYYY').")
	case isFault:
		return sqlerr.New(sqlerr.Code(fault), "%s: %s", fault, shown)
	case p.kind == boolean:
		return sqlerr.New(invalidBoolean, "invalid boolean literal: %s", shown)
	case p.kind == raw:
		return sqlerr.New(invalidHex, "invalid hex number: %s", shown)
	}
	if d, ok := types.ScanDecimal(text); ok && d.Overflows() {
		return sqlerr.From(overflow())
	}
	return sqlerr.New(sqlerr.InvalidNumber, "invalid number: %s", shown).
		WithHint("TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.")
}

// ParseValue reads one value, such as a literal or a folder's name, as a Parser with no format does.
func (e Env) ParseValue(kind types.Kind, text string) (types.Value, error) {
	p, _ := e.NewParser(kind, "") // Only a format can be wrong.
	out := vector.New(kind)
	if !p.Append(out, []byte(text)) {
		return types.Value{}, p.refusal([]byte(text))
	}
	return out.Value(0, kind), nil
}

func (p *Parser) appendNumber(out *vector.Vector, text []byte) (ok bool) {
	var d types.Decimal
	if p.numbers != nil {
		d, ok = p.numbers.Parse(text)
	} else if n, scale, plain := numfmt.ParseScaled(text); plain && scale <= out.Scale && len(text)+out.Scale-scale <= vector.MaxScale {
		out.AppendInt(n*vector.Pow10(out.Scale-scale), out.Scale)
		return true
	} else {
		d, ok = numfmt.Parse(text)
	}
	if ok {
		out.AppendDecimal(d)
	}
	return ok
}

func (p *Parser) appendFloat(out *vector.Vector, text []byte) (ok bool) {
	var f float64
	if p.numbers != nil {
		d, parsed := p.numbers.Parse(text)
		f, ok = d.Float64(), parsed
	} else {
		f, ok = numfmt.ParseFloat(text)
	}
	if p.kind == float {
		f = float64(float32(f))
	}
	if ok {
		out.AppendFloat(f)
	}
	return ok
}

func (p *Parser) appendDatetime(out *vector.Vector, text []byte) bool {
	var m types.Moment
	if m, p.fault = p.reader.Read(text, p.dates); p.fault != nil {
		var isISO bool
		if m, isISO = datefmt.ParseISO(text); !isISO || !p.orISO {
			return false
		}
	}
	if p.kind != zoned {
		m.Offset = 0
	}
	if p.kind == date {
		m.Nanos = 0
	}
	appendMoment(out, m)
	return true
}

func (p *Parser) appendInterval(out *vector.Vector, text []byte) bool {
	parse := datefmt.ParseDaySecond
	if p.kind == yearMonth {
		parse = datefmt.ParseYearMonth
	}
	var d types.Decimal
	if d, p.fault = parse(text); p.fault == nil {
		out.AppendDecimal(d)
	}
	return p.fault == nil
}

func appendBoolean(out *vector.Vector, text []byte) bool {
	text = bytes.TrimSpace(text)
	for i, word := range [...]string{"false", "true", "0", "1", "f", "t", "n", "y", "no", "yes", "off", "on"} {
		if len(text) == len(word) && bytes.EqualFold(text, []byte(word)) {
			out.AppendInt(int64(i%2), 0)
			return true
		}
	}
	return false
}

func (p *Parser) appendRaw(out *vector.Vector, text []byte) bool {
	if len(text)%2 == 1 {
		p.buffer = append(append(p.buffer[:0], '0'), text...)
		text = p.buffer
	}
	decoded, err := hex.AppendDecode(out.Bytes, text)
	return err == nil && endText(out, decoded) == nil
}

// parseNLS reads settings such as NLS_NUMERIC_CHARACTERS = ',.' NLS_CURRENCY = 'kr'.
func parseNLS(settings string) (numfmt.Locale, error) {
	locale := numfmt.American()
	for rest := strings.TrimSpace(settings); rest != ""; rest = strings.TrimSpace(rest) {
		name, value, _ := strings.Cut(rest, "=")
		end := " "
		if value = strings.TrimSpace(value); strings.HasPrefix(value, "'") || strings.HasPrefix(value, `"`) {
			end, value = value[:1], value[1:]
		}
		value, rest, _ = strings.Cut(value, end)
		switch name = strings.ToUpper(strings.TrimSpace(name)); {
		case name == "NLS_NUMERIC_CHARACTERS" && len(value) == 2 && value[0] != value[1] && isASCII([]byte(value)):
			locale.Point, locale.Group = value[0], value[1]
		case name == "NLS_CURRENCY":
			locale.Currency = value
		case name == "NLS_DATE_LANGUAGE" && (strings.EqualFold(value, "AMERICAN") || strings.EqualFold(value, "ENGLISH")):
		default:
			return locale, sqlerr.New(badNLS, "NLS parameter %s = '%s' is not supported", name, value).
				WithHint("The settings are NLS_NUMERIC_CHARACTERS, NLS_CURRENCY and NLS_DATE_LANGUAGE = ENGLISH.")
		}
	}
	return locale, nil
}

// parser makes the kernel that reads text [, format [, nls]] [, default] as a kind.
func parser(kind types.Kind) maker {
	return func(r *request) Kernel {
		parsers := r.parsers(kind)
		return func(args columns, rows int, out *vector.Vector) error {
			var fallback *vector.Vector
			if r.Default {
				args, fallback = args[:len(args)-1], args[len(args)-1]
			}
			if kind == number && len(args) == 1 && !r.NoFastPaths && readIntegers(args[0], out) {
				return nil
			}
			out.Reset(vector.FormOf(kind))
			return parsers.runs(args[1:], rows, func(p *Parser, from, to int) error {
				return appendRows(args, from, to, out, func(i int) error {
					switch text := args[0].Text(i); {
					case p.Append(out, text):
					case fallback == nil:
						return p.refusal(text)
					case isNull(fallback, i) || fallback.Form != vector.Texts:
						out.AppendRow(fallback, i)
					case !p.Append(out, fallback.Text(i)):
						return p.refusal(fallback.Text(i))
					}
					return nil
				})
			})
		}
	}
}

func (e Env) parsers(kind types.Kind) *compiler[*Parser] {
	return &compiler[*Parser]{compile: func(texts []string) (*Parser, error) {
		if texts[0] != "" || !kind.IsDatetime() {
			return e.newParser(kind, texts[0], texts[1])
		}
		p, err := e.newParser(kind, *e.Formats.of(kind), texts[1])
		p.orISO = true
		return p, err
	}}
}

// validator makes the kernel of VALIDATE_CONVERSION.
func validator(r *request) Kernel {
	parsers, parsed := r.parsers(r.Target.Kind), &vector.Vector{}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Ints)
		parsed.Reset(vector.FormOf(r.Target.Kind))
		return parsers.runs(args[1:], rows, func(p *Parser, from, to int) error {
			return appendRows(args[1:], from, to, out, func(i int) error {
				appendBool(out, p.Append(parsed, textOr(args, 0, i, "")))
				return nil
			})
		})
	}
}
