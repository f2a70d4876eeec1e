package text

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

// Schema settles the guesses. Its Detected has the options that reading the values then needs.
// A decimal comma or an order of day and month is taken only when no other reading fits.
func (s *Settings) Schema(sample Sample) *format.Schema {
	schema, guesses := &format.Schema{Detected: format.Options{}}, sample.Guesses
	if !s.Options.Has("exactvalues") {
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
	for i, name := range UniqueNames(sample.Names) {
		t, guess := types.Of(types.Varchar), guesses[i]
		if guess.allows(usable) {
			t = typeOf(1 << bits.TrailingZeros16(uint16(usable&^guess.excluded)))
			s.noteNumbers(schema, name, guess)
		} else if why := guess.whyText(); why != "" {
			schema.Notes = append(schema.Notes, "Column "+name+" is read as text: "+why+".")
		}
		schema.Columns = append(schema.Columns, format.Column{Name: name, Type: t})
	}
	return schema
}

// noteNumbers says where numbers are not all that they seem, and sets the options that they need.
func (s *Settings) noteNumbers(schema *format.Schema, name string, g Guess) {
	if g.dressed != "" {
		schema.Detected["formattednumbers"] = true
		schema.Notes = append(schema.Notes, fmt.Sprintf(`Column %s is read as numbers, such as %s. "formattednumbers":false keeps its text.`, name, g.dressed))
	}
	if signs := schema.Detected.Text("currency", s.currency); g.currency != 0 && !strings.ContainsRune(signs, g.currency) {
		schema.Detected["currency"] = signs + string(g.currency)
	}
	if g.serials == g.typed && regexp.MustCompile(`(?i)dat[eu]|time|day|(^|[ _])(at|on)$`).MatchString(name) {
		schema.Notes = append(schema.Notes, "Column "+name+" is read as numbers. If they are a spreadsheet's dates, add them to DATE '1899-12-30'.")
	}
}

// whyText explains a column that looks as if it should have had another type, and would
// otherwise sort as text with no warning.
func (g Guess) whyText() string {
	switch {
	case g.allows(asDayFirst | asMonthFirst):
		return `its dates could have the day or the month first. Say which, as in "dateformat":"DD/MM/YYYY"`
	case g.allows(asGroupedNumber | asCommaNumber):
		return `its commas could mark decimals or thousands. Say which, with "numericcharacters":",." or ".,"`
	case g.odd == "" && g.dressed == "":
		return ""
	case g.odd == "":
		return g.dressed + ` may not be a number. To read it as one, declare the columns and set "formattednumbers":true`
	case g.untyped == 0:
		return g.odd + " is in another currency than " + g.dressed
	case g.quoted == g.untyped:
		return "it has numbers in quotes, such as " + g.odd + ". To compute with them, declare it as NUMBER or use TO_NUMBER"
	case g.odd[1] != '0' && g.typed >= 3*g.untyped, g.typed > 0 && IsMissing(strings.Trim(g.odd, `"`)):
		return g.odd + ` is unlike its other values. If that stands for a missing value, name it in "nullif"`
	case regexp.MustCompile(`^"\d\d?-\pL{3}-\d\d [\d.]+ [AP]M"`).MatchString(g.odd):
		return g.odd + ` could be a time in several ways. Say which, as in "timestampformat":"DD-MON-RR HH.MI.SS.FF AM"`
	case regexp.MustCompile(`^"\d\d?[ ./-]\pL{3}[ ./-]\d\d[ "]`).MatchString(g.odd):
		return g.odd + ` could be a date in several ways. Say which, as in "dateformat":"DD-MON-RR"`
	case regexp.MustCompile(`^"\d\d?[ ./-]\d\d?[ ./-]\d\d[ "]`).MatchString(g.odd):
		return g.odd + ` could be a date in several ways. Say which, as in "dateformat":"DD/MM/RR"`
	case isMeasure(strings.Trim(g.odd, `"`)):
		return g.odd + ` is not a plain number. To compute with it, use TO_NUMBER(REGEXP_SUBSTR(column, '-?[0-9.]+'))`
	}
	return ""
}

// IsMissing reports whether a text is one of those that programs and people write for no value.
func IsMissing(text string) bool {
	isError := strings.HasPrefix(text, "#") && strings.ContainsAny(text, "!?") // A spreadsheet's, such as #DIV/0!.
	return isError || slices.Contains([]string{"na", "n/a", "#n/a", "n.a.", "null", "none", "nil", `\n`, "-", "--", "?", "."}, strings.ToLower(text))
}

// isMeasure reports whether a text is a number with a unit, a percent sign or a bound, as in 12 kg and <0.5.
func isMeasure(text string) bool {
	number := strings.TrimLeft(text, "<>~≤≥ -")
	unit := strings.TrimLeft(number, "0123456789.,")
	isUnit := utf8.RuneCountInString(unit) <= 5 && strings.IndexAny(unit, " %°$€£¥") == 0 && !strings.ContainsFunc(unit, unicode.IsDigit)
	return unit != number && (isUnit || unit == "" && len(number) < len(strings.TrimLeft(text, "-")))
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
