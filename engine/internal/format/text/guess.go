package text

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/mem"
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

	numbers = asNumber | asDouble | asGroupedNumber | asCommaNumber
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

	// How many of the values, each taken alone, have a type other than text, and how many do not.
	typed, untyped int
	odd            string // The first that does not.
	quoted         int    // Of those that do not, the numbers in JSON strings.

	dressed     string // The first number that is not written plainly.
	currency    rune
	accountants int // Values that are negative by brackets, or by a minus at the end.
	serials     int // Values that a spreadsheet would show as a date of our time.
}

// HasValues reports whether there was anything to go by.
func (g Guess) HasValues() bool { return g.typed+g.untyped > 0 }

// IsText reports whether no other type is left, or there was no value to go by.
func (g Guess) IsText() bool { return !g.allows(Anything) }

// IsNumber reports whether the values may be numbers.
func (g Guess) IsNumber() bool { return g.allows(numbers) }

// allows reports whether any of the readings fits. Brackets on every value are no sign of numbers.
func (g Guess) allows(c Candidates) bool { return g.typed > g.accountants && g.excluded&c != c }

// Add widens a guess to hold the values of another.
func (g *Guess) Add(other Guess) {
	g.excluded |= other.excluded
	g.typed, g.untyped, g.quoted = g.typed+other.typed, g.untyped+other.untyped, g.quoted+other.quoted
	g.accountants, g.serials = g.accountants+other.accountants, g.serials+other.serials
	g.odd, g.dressed = cmp.Or(g.odd, other.odd), cmp.Or(g.dressed, other.dressed)
	if g.currency = cmp.Or(g.currency, other.currency); other.currency != 0 && other.currency != g.currency {
		g.excluded, g.odd = Anything, cmp.Or(g.odd, other.dressed) // Their sum would mean nothing.
	}
}

// Guesser infers types. It tries each value with the converter that would read it.
type Guesser struct {
	settings    *Settings
	converters  map[Candidates]*converter
	possible    Candidates
	reader      *datefmt.Reader
	namesMonth  *regexp.Regexp
	monthModels []*datefmt.Model
	scratch     vector.Vector
	undresses   bool
	undressed   []byte
}

// NewGuesser returns a guesser for values in the notations that the options give.
func (s *Settings) NewGuesser() *Guesser {
	g := &Guesser{settings: s, reader: datefmt.NewReader(types.Moment{}),
		converters: map[Candidates]*converter{}, possible: asBoolean | asDate | asTimestamp | asNanoTimestamp}
	g.undresses = s.numberModel == nil && (s.formatted || !s.Options.Has("formattednumbers"))
	g.namesMonth = regexp.MustCompile(`^(?i)([a-z]{3,9}\.?[ -]\d\d?|\d\d?[ /-][a-z]{3,9}),?[ /-]\d{4}( |$)`)
	for _, text := range namedMonthModels() {
		model, _ := datefmt.Compile(text, types.NanoScale) // They are valid.
		g.monthModels = append(g.monthModels, model)
	}
	add := func(candidate Candidates, kind types.Kind, change func(*Settings)) {
		variant := *s
		variant.Exact, variant.Booleans, variant.formatted = true, false, false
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
	if readings := g.readings(text, allowed&^guess.excluded); readings != 0 || g.readings(text, allowed) != 0 {
		guess.excluded, guess.typed = Anything&^readings, guess.typed+1
		guess.serials += mem.Bit(isSerialDate(text))
		return
	}
	guess.Add(g.judgeOdd(text, allowed))
}

// judgeOdd returns the guess for a value that is of no type as it stands.
func (g *Guesser) judgeOdd(text []byte, allowed Candidates) Guess {
	plain, d, ok := undress(g.undressed[:0], text)
	if g.undressed = plain; ok && g.undresses {
		if readings := g.readings(plain, allowed&numbers); readings != 0 {
			return Guess{excluded: Anything &^ readings, typed: 1, dressed: Quote(text), currency: d.currency, accountants: mem.Bit(d.accountant)}
		}
	}
	return Guess{excluded: Anything, untyped: 1, odd: Quote(text), quoted: mem.Bit(g.fits(asNumber, text))}
}

// isSerialDate reports whether a value is 30,000 to 49,999: as days since 1900, from 1982 to 2036.
func isSerialDate(text []byte) bool {
	return len(text) >= 5 && (text[0] == '3' || text[0] == '4') && len(text)-len(bytes.TrimLeft(text, "0123456789")) == 5
}

// readings returns those of the candidates that fit a value.
func (g *Guesser) readings(text []byte, candidates Candidates) (fitting Candidates) {
	if len(text) < 10 && text[0] != '0' && len(bytes.TrimLeft(text, "0123456789")) == 0 {
		fitting = candidates & numbers // It is one in any notation.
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
	var models []*datefmt.Model
	if text[4] == '/' && isDigit(text[3]) {
		models = []*datefmt.Model{nil}
	} else if g.namesMonth.Match(text) {
		models = g.monthModels
	}
	for _, model := range models {
		if moment, err := g.reader.Read(text, model); err == nil {
			return moment, true
		}
	}
	return types.Moment{}, false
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
