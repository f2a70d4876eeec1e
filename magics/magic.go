package magics

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

const (
	badOption   sqlerr.Code = 922
	notBound    sqlerr.Code = 1008
	checkFailed sqlerr.Code = 20000
	fileFailed  sqlerr.Code = 29283
)

// magic describes one magic.
type magic struct {
	name     string
	usage    string // Its arguments, less the options.
	summary  string
	example  string
	min, max int // How many arguments it has.
	takes    takes
	verbatim bool // It reads call.raw, and has no options.

	guarded bool // Someone may wrongly give it a secret, so arguments that do not parse are never repeated.

	// define declares the options, and returns what runs once they are parsed.
	define func(options *pflag.FlagSet) action
}

type action func(*call) (render.Answer, error)

// takes is what follows a magic's arguments, on their line or the next.
type takes uint8

const (
	nothing takes = iota
	statement
	tableOrQuery // A query, unless there is an argument.
	anyStep      // A statement or another magic.
)

// all lists the magics in the order of %help.
func all() []magic {
	return []magic{
		sampleLakeMagic(), credentialMagic(), endpointMagic(), lsMagic(), schemaMagic(),
		createExternalMagic(), ctasMagic(), tablesMagic(), describeMagic(),
		profileMagic(), adviseMagic(), plotMagic(), exportMagic(), explainMagic(), timingMagic(),
		assertMagic(), expectErrorMagic(),
		setMagic(), rowsMagic(), databaseMagic(), memoryMagic(), cacheMagic(), acceleratorMagic(), helpMagic(),
	}
}

func lookup(name string) *magic {
	magics := all()
	if i := slices.IndexFunc(magics, func(m magic) bool { return strings.EqualFold(m.name, name) }); i >= 0 {
		return &magics[i]
	}
	return nil
}

// withoutOptions defines a magic that has none.
func withoutOptions(run action) func(*pflag.FlagSet) action {
	return func(*pflag.FlagSet) action { return run }
}

func (m *magic) prepare() (*pflag.FlagSet, action) {
	options := pflag.NewFlagSet(m.name, pflag.ContinueOnError)
	options.SortFlags = false
	options.SetOutput(io.Discard)
	options.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	})
	return options, m.define(options)
}

func (c *call) runMagic(step source) (render.Answer, error) {
	h := parseHead(step.text)
	if h.magic == nil {
		return render.Answer{}, step.place(unknownMagic(h.name))
	}
	options, run := h.magic.prepare()
	c.raw, c.args = strings.TrimSpace(step.text[h.name.span.End:h.end]), nil
	c.body = source{text: strings.TrimLeft(step.text[h.rest:], " \t\r\n")}
	c.body.offset = step.offset + len(step.text) - len(c.body.text)

	err := c.parseArguments(h, options)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return render.Answer{Message: h.magic.help()}, nil
	case err != nil:
		return render.Answer{}, step.place(sqlerr.Place(err, sqlerr.Span{End: h.end}))
	}
	return run(c)
}

func unknownMagic(name word) *sqlerr.Error {
	var names []string
	for _, m := range all() {
		names = append(names, "%"+m.name)
	}
	err := sqlerr.At(name.span, sqlerr.InvalidStatement, "unknown magic %%%s", name.text)
	switch name.text {
	case "sql":
		return err.WithHint("Cells are SQL already: leave it out.")
	case "time", "timeit":
		return err.WithHint("%%timing on shows what each statement takes.")
	}
	return err.WithHint("%%help lists the magics.").Suggest("%"+name.text, names)
}

func (c *call) parseArguments(h head, options *pflag.FlagSet) error {
	m := h.magic
	if m.verbatim && c.raw != "--help" {
		return nil
	}
	var words []string
	for _, w := range h.words {
		if w.unclosed {
			return sqlerr.At(w.span, badOption, "a quote is not closed").
				WithHint("To go on with a magic's arguments on the next line, close the quote and end the line with \\.")
		}
		text, err := c.substitute(w)
		if err != nil {
			return err
		}
		words = append(words, text)
	}
	err := options.Parse(words)
	if c.args = options.Args(); m.takes == statement && len(c.args) > m.min && strings.EqualFold(c.args[len(c.args)-1], "AS") {
		c.args = c.args[:len(c.args)-1]
	}
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return err
	case err != nil && m.guarded:
		err = errors.New("an option is wrong; note that none takes the secret itself")
	case err != nil:
	case len(c.args) < m.min:
		err = errors.New("an argument is missing")
	case len(c.args) > m.max:
		err = errors.New("too many arguments; quote one that holds spaces")
	case h.takesBody && c.body.text == "":
		err = errors.New("a statement must follow it")
	default:
		return nil
	}
	return sqlerr.New(badOption, "%%%s: %v", m.name, err).WithHint("Usage: %s", m.synopsis())
}

func message(format string, args ...any) (render.Answer, error) {
	return render.Answer{Message: fmt.Sprintf(format, args...)}, nil
}
