package text

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Candidates is a set of the readings that a column's values allow, in order of preference.
type Candidates uint16

const (
	asBoolean Candidates = 1 << iota
	asNumber
	asDouble
	asDate
	asTimestamp
	asNanoTimestamp
	asGroupedNumber // These last four need an option, which holds for every column.
	asCommaNumber
	asDayFirst
	asMonthFirst

	// Anything is what a column with no values allows.
	Anything = asMonthFirst<<1 - 1
	// Moments is what a JSON string may be, besides text.
	Moments = asDate | asTimestamp | asNanoTimestamp | asDayFirst | asMonthFirst
	// Literals is what a JSON value outside quotes may be.
	Literals = asBoolean | asNumber | asDouble
)

// Guess is what is known of a column's type. It only ever widens, and ends at text.
type Guess struct {
	excluded Candidates
	seen     bool

	// How many of the values, each taken alone, have a type other than text, and how many do not.
	typed, untyped int
	odd            string // The first that does not.
}

// IsText reports whether no other type is left, or there was no value to go by.
func (g Guess) IsText() bool { return !g.seen || g.excluded == Anything }

func (g Guess) allows(c Candidates) bool { return g.seen && g.excluded&c != c }

// Guesser infers types. It tries each value with the converter that would read it.
type Guesser struct {
	settings   *Settings
	converters map[Candidates]*converter
	possible   Candidates
	reader     *datefmt.Reader
	scratch    vector.Vector
}

// NewGuesser returns a guesser for values in the notations that the options give.
func (s *Settings) NewGuesser() *Guesser {
	g := &Guesser{settings: s, reader: datefmt.NewReader(types.Moment{}),
		converters: map[Candidates]*converter{}, possible: asBoolean | asDate | asTimestamp | asNanoTimestamp}
	add := func(candidate Candidates, kind types.Kind, change func(*Settings)) {
		variant := *s
		variant.Exact, variant.Booleans = true, false
		change(&variant)
		c := variant.newConverter(format.Column{Type: types.Of(kind)})
		if len(c.parsers) > 1 {
			c.parsers = c.parsers[1:] // ISO 8601 is judged apart, and strictly.
		}
		g.converters[candidate] = &c
		g.possible |= candidate
	}
	same := func(*Settings) {}
	add(asNumber, types.Number, same)
	add(asDouble, types.BinaryDouble, same)
	if s.point == 0 && s.numberModel == nil {
		add(asGroupedNumber, types.Number, func(v *Settings) { v.point, v.group = '.', ',' })
		add(asCommaNumber, types.Number, func(v *Settings) { v.point, v.group = ',', '.' })
	}
	if s.timeFormats[types.Timestamp] != "" {
		add(asTimestamp, types.Timestamp, same)
	}
	if s.timeFormats[types.Date] != "" {
		add(asDate, types.Date, same)
		return g
	}
	for _, order := range []Candidates{asDayFirst, asMonthFirst} {
		add(order, types.Date, func(v *Settings) { v.timeFormats = map[types.Kind]string{types.Date: dateModel(order)} })
	}
	return g
}

func dateModel(order Candidates) string {
	if order == asDayFirst {
		return "DD/MM/YYYY HH24:MI:SS"
	}
	return "MM/DD/YYYY HH24:MI:SS"
}

// Observe widens a guess to hold a value, which may be read only in the allowed ways.
func (g *Guesser) Observe(guess *Guess, text []byte, allowed Candidates) {
	const enough = 100
	if guess.excluded == Anything && guess.typed+guess.untyped >= enough || g.settings.isNull(text) {
		return
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return
	}
	allowed &= g.possible
	readings := g.readings(text, allowed&^guess.excluded)
	if guess.seen, guess.excluded = true, Anything&^readings; readings != 0 || g.readings(text, allowed) != 0 {
		guess.typed++
	} else if guess.untyped++; guess.odd == "" {
		guess.odd = Quote(text)
	}
}

// readings returns those of the candidates that fit a value.
func (g *Guesser) readings(text []byte, candidates Candidates) (fitting Candidates) {
	if len(text) < 10 && text[0] != '0' && len(bytes.TrimLeft(text, "0123456789")) == 0 {
		fitting = candidates & (asNumber | asDouble | asGroupedNumber | asCommaNumber) // It is one in any notation.
	}
	for left := candidates &^ fitting; left != 0; left &= left - 1 {
		if candidate := left & -left; g.fits(candidate, text) {
			fitting |= candidate
		}
	}
	return fitting
}

// plainMoment reads the dates that have only one meaning: the year first, or a month's name
// and a whole year.
func (g *Guesser) plainMoment(text []byte) (types.Moment, bool) {
	if moment, ok := datefmt.ParseISO(text); ok || len(text) < len("1-Jan-2000") {
		return moment, ok
	}
	yearFirst, afterDay := text[4] == '/' && isDigit(text[3]), bytes.TrimLeft(text, "0123456789")
	if !yearFirst && (len(afterDay) < len("-Jan-2000") || isDigit(afterDay[1]) || len(bytes.TrimLeft(afterDay[5:9], "0123456789")) > 0) {
		return types.Moment{}, false
	}
	moment, err := g.reader.Read(text, nil)
	return moment, err == nil
}

func (g *Guesser) fits(candidate Candidates, text []byte) bool {
	switch candidate {
	case asBoolean:
		_, ok := parseBoolean(text)
		return ok
	case asDate, asTimestamp, asNanoTimestamp:
		if moment, ok := g.plainMoment(text); ok {
			return candidate == asNanoTimestamp || candidate == asTimestamp && moment.Nanos%1000 == 0 || bytes.IndexByte(text, ':') < 0
		}
	case asDayFirst, asMonthFirst:
		day, _, _ := bytes.Cut(text, []byte(" "))
		if year := len(day) - 4; year < 4 || year > 6 || !strings.ContainsRune("/.-", rune(day[year-1])) {
			return false
		}
	}
	c := g.converters[candidate]
	if c == nil {
		return false
	}
	g.scratch.Reset(vector.FormOf(c.Type.Kind))
	return c.append(&g.scratch, text)
}

// Schema settles the guesses. Its Detected has the options that reading the values then needs.
// A decimal comma or an order of day and month is taken only when no other reading fits.
func (g *Guesser) Schema(names []string, guesses []Guess) *format.Schema {
	schema := &format.Schema{Detected: format.Options{}}
	if !g.settings.Options.Has("exactvalues") {
		schema.Detected["exactvalues"] = true
	}
	only := func(reading, rivals Candidates) bool {
		return slices.ContainsFunc(guesses, func(x Guess) bool { return x.allows(reading) && !x.allows(rivals) })
	}
	usable := asGroupedNumber - 1
	switch point, comma := only(asGroupedNumber|asDouble, asCommaNumber), only(asCommaNumber, asGroupedNumber); {
	case comma && !point:
		usable = usable&^(asNumber|asDouble) | asCommaNumber
		schema.Detected["numericcharacters"] = ",."
	case point && !comma && only(asGroupedNumber, asNumber):
		usable |= asGroupedNumber
		schema.Detected["numericcharacters"] = ".,"
	}
	for order, rival := range map[Candidates]Candidates{asDayFirst: asMonthFirst, asMonthFirst: asDayFirst} {
		if only(order, rival) && !only(rival, order) {
			usable |= order
			schema.Detected["dateformat"] = dateModel(order)
		}
	}
	for i, name := range UniqueNames(names) {
		t := types.Of(types.Varchar)
		if guesses[i].allows(usable) {
			t = typeOf(1 << bits.TrailingZeros16(uint16(usable&^guesses[i].excluded)))
		} else if !guesses[i].seen && g.settings.InfersFromAll() {
			t = types.Type{} // Another file may tell.
		} else if why := guesses[i].whyText(); why != "" {
			schema.Notes = append(schema.Notes, "Column "+name+" is read as text: "+why+".")
		}
		schema.Columns = append(schema.Columns, format.Column{Name: name, Type: t})
	}
	return schema
}

// whyText explains a column that looks as if it should have had another type, and would
// otherwise sort as text with no warning.
func (g Guess) whyText() string {
	switch {
	case g.allows(asDayFirst | asMonthFirst):
		return `its dates could have the day or the month first. Say which, as in "dateformat":"DD/MM/YYYY"`
	case g.allows(asGroupedNumber | asCommaNumber):
		return `its commas could mark decimals or thousands. Say which, with "numericcharacters":",." or ".,"`
	case g.odd != "" && g.typed >= 3*g.untyped && g.odd[1] != '0':
		return g.odd + ` is unlike its other values. If that stands for a missing value, name it in "nullif"`
	case isDecoratedNumber(g.odd):
		return g.odd + ` is not a plain number. To compute with it, use TO_NUMBER with a format such as '$999,999.99' or '9999.99PR'`
	}
	return ""
}

// isDecoratedNumber reports whether a quoted value is a number with a currency, a percent sign or an accountant's minus.
func isDecoratedNumber(quoted string) bool {
	const plain = `"0123456789.,`
	marks := strings.Trim(quoted, plain)
	core := strings.Trim(quoted, `"$€£¥%()<>−- `)
	return marks != "" && core != "" && strings.Trim(core, plain) == ""
}

func typeOf(reading Candidates) types.Type {
	switch reading {
	case asBoolean:
		return types.Of(types.Boolean)
	case asNumber, asGroupedNumber, asCommaNumber:
		return types.Of(types.Number)
	case asDouble:
		return types.Of(types.BinaryDouble)
	case asTimestamp:
		return types.Of(types.Timestamp)
	case asNanoTimestamp:
		return types.Type{Kind: types.Timestamp, Scale: types.NanoScale}
	}
	return types.Of(types.Date)
}

// UniqueNames makes column names of a header's texts: C3 for a blank third one, and ID_2 for a second ID.
func UniqueNames(texts []string) []string {
	names, uses := make([]string, len(texts)), map[string]int{}
	for i, text := range texts {
		base := strings.TrimSpace(strings.ToValidUTF8(text, string(utf8.RuneError)))
		if base == "" {
			base = "C" + strconv.Itoa(i+1)
		}
		name := base
		for uses[strings.ToUpper(name)] > 0 {
			uses[strings.ToUpper(base)]++
			name = base + "_" + strconv.Itoa(uses[strings.ToUpper(base)])
		}
		names[i], uses[strings.ToUpper(name)] = name, 1
	}
	return names
}
