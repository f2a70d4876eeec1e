package format

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Options is the format argument of DBMS_CLOUD, keyed in lower case. It holds what JSON holds.
// Oracle's manuals write booleans and numbers both bare and quoted, so the accessors take both.
type Options map[string]any

// ParseOptions reads a JSON object, whose keys may lack their quotes. Blank text has no options.
func ParseOptions(text string) (Options, error) {
	if strings.TrimSpace(text) == "" {
		return Options{}, nil
	}
	if !json.Valid([]byte(text)) {
		text = quoteKeys(text)
	}
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		return nil, sqlerr.New(sqlerr.BadFormatOption, "the format is not a JSON object: %w", err).
			WithHint(`Write it like {"type":"parquet"}, or with JSON_OBJECT.`)
	}
	return lowerKeys(object), nil
}

func quoteKeys(text string) string {
	stringOrKey := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\w+\s*:`)
	return stringOrKey.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return strconv.Quote(strings.TrimSpace(match[:len(match)-1])) + ":"
	})
}

func lowerKeys(object map[string]any) Options {
	options := make(Options, len(object))
	for key, value := range object {
		options[strings.ToLower(key)] = value
	}
	return options
}

// Has reports whether the option is given.
func (o Options) Has(name string) bool {
	_, ok := o[name]
	return ok
}

// Text returns an option as it was written, or fallback if it is absent.
func (o Options) Text(name, fallback string) string {
	switch value := o[name].(type) {
	case nil:
		return fallback
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// Choice returns an option that is one of the lower-case choices. The first is the default.
func (o Options) Choice(name string, choices ...string) (string, error) {
	value := strings.ToLower(o.Text(name, choices[0]))
	if !slices.Contains(choices, value) {
		return "", o.Invalid(name, "one of "+strings.Join(choices, ", "))
	}
	return value, nil
}

// Bool returns a boolean option, which is false if absent.
func (o Options) Bool(name string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(o.Text(name, "false")))
	if err != nil {
		return false, o.Invalid(name, "true or false")
	}
	return value, nil
}

// Count returns an option that is a whole number, or fallback if it is absent.
func (o Options) Count(name string, fallback int64) (int64, error) {
	if o[name] == nil {
		return fallback, nil
	}
	value, err := strconv.ParseInt(o.Text(name, ""), 10, 64)
	if err != nil || value < 0 {
		return 0, o.Invalid(name, "a whole number")
	}
	return value, nil
}

// List returns an option that is an array, which may be given as its JSON text. An object in
// it is an Options.
func (o Options) List(name string) ([]any, error) {
	items, ok := o.nested(name).([]any)
	if !ok && o[name] != nil {
		return nil, o.Invalid(name, "a JSON array")
	}
	items = slices.Clone(items)
	for i, item := range items {
		if object, ok := item.(map[string]any); ok {
			items[i] = lowerKeys(object)
		}
	}
	return items, nil
}

// Object returns an option that is an object, which may be given as its JSON text.
func (o Options) Object(name string) (Options, error) {
	object, ok := o.nested(name).(map[string]any)
	if !ok && o[name] != nil {
		return nil, o.Invalid(name, "a JSON object")
	}
	return lowerKeys(object), nil
}

func (o Options) nested(name string) any {
	value := o[name]
	if text, ok := value.(string); ok && json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}

// Allow refuses any option that is not among the known, and suggests the nearest.
func (o Options) Allow(known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !slices.Contains(known, name) {
			return sqlerr.New(sqlerr.BadFormatOption, "unknown format option %q", name).
				WithHint("The options here are %s.", strings.Join(slices.Sorted(slices.Values(known)), ", ")).
				Suggest(name, known)
		}
	}
	return nil
}

// Invalid is the error for an option whose value is not what was wanted.
func (o Options) Invalid(name, wanted string) error {
	return sqlerr.New(sqlerr.BadFormatOption, "format option %q is %q, but must be %s", name, o.Text(name, ""), wanted)
}
