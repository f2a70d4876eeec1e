// Package datefmt writes and reads datetimes as text, by Oracle's format models or as ISO 8601.
//
// A Model is compiled once and is safe for concurrent use. Neither writing nor reading
// allocates, even when the text is wrong. Names are English, and weeks start on Sunday.
package datefmt

import (
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// The models that Oracle uses when none is given.
const (
	DefaultDate      = "DD-MON-RR"
	DefaultTimestamp = "DD-MON-RR HH.MI.SSXFF AM"
	DefaultZoned     = DefaultTimestamp + " TZR"
)

const badModel sqlerr.Code = 1821

// field is what an element of a model stands for.
type field uint8

const (
	literal field = iota
	century
	year
	nearYear // RR: two digits name the year nearest to today.
	isoYear
	era
	quarter
	month
	monthName
	romanMonth
	weekOfYear
	weekOfMonth
	isoWeek
	dayOfYear
	dayOfMonth
	dayOfWeek
	dayName
	julianDay
	hour12 // This field and those after it may be missing from the end of a text.
	hour24
	minute
	second
	secondOfDay
	fraction
	meridian
	zoneHour
	zoneMinute
	zoneRegion
	fieldCount
)

type letterCase uint8

const (
	upper letterCase = iota
	capitalized
	lower
)

type element struct {
	field   field
	width   int    // In digits or letters.
	text    string // Of a literal.
	letters letterCase
	compact bool // FM: no padding.
	exact   bool // FX: the text must match to the character.
	signed  bool
	dotted  bool // A.M. and B.C.
	ordinal bool
	spelled bool
}

// keywords lists a longer keyword before any that begins it.
var keywords = [...]struct {
	name string
	element
}{
	{"SYYYY", element{field: year, width: 4, signed: true}},
	{"SYEAR", element{field: year, width: 4, spelled: true}},
	{"YEAR", element{field: year, width: 4, spelled: true}},
	{"YYYY", element{field: year, width: 4}},
	{"YYY", element{field: year, width: 3}},
	{"YY", element{field: year, width: 2}},
	{"Y", element{field: year, width: 1}},
	{"RRRR", element{field: nearYear, width: 4}},
	{"RR", element{field: nearYear, width: 2}},
	{"RM", element{field: romanMonth, width: 4}},
	{"IYYY", element{field: isoYear, width: 4}},
	{"IYY", element{field: isoYear, width: 3}},
	{"IY", element{field: isoYear, width: 2}},
	{"IW", element{field: isoWeek, width: 2}},
	{"I", element{field: isoYear, width: 1}},
	{"SCC", element{field: century, width: 2, signed: true}},
	{"CC", element{field: century, width: 2}},
	{"Q", element{field: quarter, width: 1}},
	{"MONTH", element{field: monthName, width: 9}},
	{"MON", element{field: monthName, width: 3}},
	{"MM", element{field: month, width: 2}},
	{"MI", element{field: minute, width: 2}},
	{"WW", element{field: weekOfYear, width: 2}},
	{"W", element{field: weekOfMonth, width: 1}},
	{"DDD", element{field: dayOfYear, width: 3}},
	{"DD", element{field: dayOfMonth, width: 2}},
	{"DAY", element{field: dayName, width: 9}},
	{"DY", element{field: dayName, width: 3}},
	{"D", element{field: dayOfWeek, width: 1}},
	{"J", element{field: julianDay, width: 7}},
	{"HH24", element{field: hour24, width: 2}},
	{"HH12", element{field: hour12, width: 2}},
	{"HH", element{field: hour12, width: 2}},
	{"SSSSS", element{field: secondOfDay, width: 5}},
	{"SS", element{field: second, width: 2}},
	{"FF", element{field: fraction}},
	{"X", element{text: "."}},
	{"AM", element{field: meridian}},
	{"PM", element{field: meridian}},
	{"A.M.", element{field: meridian, dotted: true}},
	{"P.M.", element{field: meridian, dotted: true}},
	{"AD", element{field: era}},
	{"BC", element{field: era}},
	{"A.D.", element{field: era, dotted: true}},
	{"B.C.", element{field: era, dotted: true}},
	{"TZH", element{field: zoneHour, width: 2}},
	{"TZM", element{field: zoneMinute, width: 2}},
	{"TZR", element{field: zoneRegion}},
	{"TZD", element{field: zoneRegion}},
}

// shorthands stand for whole models.
var shorthands = [...]struct{ name, model string }{
	{"DL", "FMDay, Month DD, YYYY"},
	{"DS", "FMMM/DD/RRRR"},
	{"TS", "FMHH:FMMI:SS AM"},
}

// Model is a compiled format model, such as YYYY-MM-DD HH24:MI.
type Model struct {
	elements   []element
	fields     uint32 // A bit for each field that the model has.
	layout     *layout
	unreadable error // Why Parse cannot use the model.
}

// Compile compiles a format model. A plain FF writes fractionDigits digits.
func Compile(text string, fractionDigits int) (*Model, error) {
	m := &Model{}
	var compact, exact bool
	for rest := text; rest != ""; {
		var e element
		switch {
		case cutFold(&rest, "FM"):
			compact = !compact
			continue
		case cutFold(&rest, "FX"):
			exact = !exact
			continue
		case cutFold(&rest, "Y,YYY"):
			return nil, sqlerr.New(badModel, "date format Y,YYY is not supported").WithHint("Use YYYY.")
		case m.addShorthand(&rest):
			continue
		case rest[0] == '"':
			e.text, rest, _ = strings.Cut(rest[1:], `"`)
		case !isAlphanumeric(rest[0]):
			e.text, rest = rest[:1], rest[1:]
		case !cutElement(&rest, &e):
			return nil, sqlerr.New(badModel, "date format not recognized at '%s' in '%s'", rest, text).
				WithHint(`Use elements such as YYYY-MM-DD HH24:MI:SS, and put other letters in double quotes.`)
		}
		if e.field == fraction && e.width == 0 {
			e.width = fractionDigits
		}
		e.compact, e.exact = compact, exact
		m.add(e)
	}
	m.layout = newLayout(m)
	return m, nil
}

func (m *Model) addShorthand(rest *string) bool {
	for _, shorthand := range shorthands {
		if !hasPrefixFold(*rest, "DSP") && cutFold(rest, shorthand.name) {
			expansion, _ := Compile(shorthand.model, 0)
			for _, e := range expansion.elements {
				m.add(e)
			}
			return true
		}
	}
	return false
}

func (m *Model) add(e element) {
	switch {
	case e.field == literal:
	case e.spelled || e.ordinal || e.field.isOutputOnly():
		m.unreadable = OutputOnlyElement
	case m.has(e.field):
		m.unreadable = RepeatedElement
	}
	m.elements = append(m.elements, e)
	m.fields |= 1 << e.field
	if m.has(hour24) && m.has(meridian) {
		m.unreadable = MeridianWith24Hours
	}
}

func (f field) isOutputOnly() bool {
	return f == century || f == isoYear || f == quarter || f == weekOfYear || f == weekOfMonth || f == isoWeek
}

func (m *Model) has(f field) bool { return m.fields&(1<<f) != 0 }

// Resolution returns the seconds in the shortest period whose moments are all written alike: a
// day, an hour or a minute, and otherwise 0. It also says whether the date is left out.
func (m *Model) Resolution() (seconds int64, timeOnly bool) {
	const dateFields = 1<<hour12 - 1 - 1<<literal
	switch timeOnly = m.fields&dateFields == 0; {
	case m.has(second) || m.has(secondOfDay) || m.has(fraction):
		return 0, timeOnly
	case m.has(minute):
		return 60, timeOnly
	case m.has(hour12) || m.has(hour24) || m.has(meridian):
		return 3600, timeOnly
	}
	return types.SecondsPerDay, timeOnly
}

// cutElement takes a keyword and its suffixes from the front of rest.
func cutElement(rest *string, e *element) bool {
	for _, keyword := range keywords {
		written := *rest
		if !cutFold(rest, keyword.name) {
			continue
		}
		*e = keyword.element
		switch e.field {
		case fraction:
			if *rest != "" && '1' <= (*rest)[0] && (*rest)[0] <= '9' {
				e.width, *rest = int((*rest)[0]-'0'), (*rest)[1:]
			}
		case literal, monthName, dayName, romanMonth, meridian, era, zoneRegion:
		default:
			e.ordinal = cutFold(rest, "TH")
			e.spelled = cutFold(rest, "SP") || e.spelled
			e.ordinal = e.ordinal || cutFold(rest, "TH")
		}
		switch {
		case isLower(written[0]):
			e.letters = lower
		case len(written) > 1 && isLower(written[1]) && e.field != meridian && e.field != era:
			e.letters = capitalized
		}
		return true
	}
	return false
}

func cutFold(rest *string, prefix string) bool {
	found := hasPrefixFold(*rest, prefix)
	if found {
		*rest = (*rest)[len(prefix):]
	}
	return found
}

// hasPrefixFold ignores the case of ASCII letters. The prefix is in upper case.
func hasPrefixFold[T string | []byte](text T, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := text[i]; c != prefix[i] && (!isLower(c) || c-'a'+'A' != prefix[i]) {
			return false
		}
	}
	return true
}

func isLower(c byte) bool        { return c-'a' < 26 }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
