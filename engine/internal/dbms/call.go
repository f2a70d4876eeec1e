package dbms

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	wrongArguments sqlerr.Code = 6553
	badName        sqlerr.Code = 20016
)

// Argument is an argument's value, and its name unless it is positional.
type Argument struct {
	Name  string
	Value types.Value
	Span  sqlerr.Span
}

// Call is one call of a subprogram. Its methods take a parameter's name, as declared.
type Call struct {
	*Env
	Ctx context.Context

	routine *Routine
	args    []Argument
	given   map[string]int // The position of each parameter's argument.
	out     map[int]types.Value
}

type param struct {
	name     string
	optional bool
}

func (r *Routine) params() (params []param) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(r.Params, ",", " ")) {
		name, optional := strings.CutSuffix(word, "?")
		params = append(params, param{name, optional})
	}
	return params
}

// IsOut reports whether the argument with a name, or else at a position, only receives a value.
func (r *Routine) IsOut(position int, name string) bool {
	if params := r.params(); name == "" && position < len(params) {
		name = params[position].name
	}
	return strings.EqualFold(name, "operation_id")
}

func (r *Routine) match(env *Env, args []Argument) (*Call, error) {
	c := &Call{Env: env, routine: r, args: args, given: map[string]int{}, out: map[int]types.Value{}}
	params := r.params()
	var names []string
	for _, p := range params {
		names = append(names, p.name)
	}
	wrong := func(at sqlerr.Span, format string, args ...any) *sqlerr.Error {
		return sqlerr.At(at, wrongArguments, "wrong arguments in the call of "+r.Name+": "+format, args...).WithHint("It is %s.", r.Signature())
	}
	for i, arg := range args {
		name := strings.ToLower(arg.Name)
		switch {
		case name == "" && i >= len(names):
			return nil, wrong(arg.Span, "there are too many")
		case name == "" && i > 0 && args[i-1].Name != "":
			return nil, wrong(arg.Span, "one with no name follows one with a name")
		case name == "":
			name = names[i]
		case !slices.Contains(names, name):
			return nil, wrong(arg.Span, "it has no parameter %s", name).Suggest(name, names)
		}
		if _, twice := c.given[name]; twice {
			return nil, wrong(arg.Span, "%s is given twice", name)
		}
		c.given[name] = i
	}
	for _, p := range params {
		if !p.optional && !c.Has(p.name) {
			return nil, wrong(c.arg(p.name).Span, "%s is needed", p.name)
		}
	}
	return c, nil
}

func (c *Call) arg(param string) Argument {
	if position, ok := c.given[param]; ok {
		return c.args[position]
	}
	return Argument{}
}

// Has reports whether an argument is given, and is not NULL.
func (c *Call) Has(param string) bool { return !c.arg(param).Value.IsNull() }

// Text returns an argument as text, which is empty for NULL.
func (c *Call) Text(param string) string { return string(c.arg(param).Value.Append(nil)) }

// Number returns an argument that is a number, or fallback for NULL.
func (c *Call) Number(param string, fallback float64) (float64, error) {
	value, err := function.Env{}.ParseValue(types.BinaryDouble, c.Text(param))
	if err != nil || value.IsNull() {
		return fallback, c.blame(param, err)
	}
	return value.Float, nil
}

// Bool returns an argument that is TRUE or FALSE, or fallback for NULL.
func (c *Call) Bool(param string, fallback bool) (bool, error) {
	value, err := function.Env{}.ParseValue(types.Boolean, c.Text(param))
	if err != nil || value.IsNull() {
		return fallback, c.blame(param, err)
	}
	return value.IsTrue(), nil
}

// Name returns an argument that is a name, in upper case unless it is quoted; or "" for NULL.
func (c *Call) Name(param string) (string, error) {
	if !c.Has(param) {
		return "", nil
	}
	name, err := ParseName(c.Text(param))
	return name, c.blame(param, err)
}

// ParseName reads a name that is given as text. Its error does not quote the text, which may be
// a secret in the wrong place.
func ParseName(text string) (string, error) {
	name, err := syntax.ParseName(text)
	if err != nil {
		return "", sqlerr.New(badName, "this is not a valid name").
			WithHint("A name starts with a letter, and has only letters, digits, _, $ and #, unless it is in double quotes.")
	}
	return name.Name, nil
}

// Table returns the table that an argument names.
func (c *Call) Table(param string) (*catalog.Table, error) {
	name, err := c.Name(param)
	if err != nil {
		return nil, err
	}
	t, err := c.Catalog.Table(name)
	return t, c.blame(param, err)
}

// giveBack returns a value through a parameter, if it has an argument.
func (c *Call) giveBack(param string, value types.Value) {
	if position, ok := c.given[param]; ok {
		c.out[position] = value
	}
}

// blame places an error, which may be nil, at an argument.
func (c *Call) blame(param string, err error) error {
	if err == nil {
		return nil
	}
	placed := *sqlerr.From(err)
	placed.Span = c.arg(param).Span
	return &placed
}

// Refuse fails if any of the parameters, which Lakebook lacks, is given.
func (c *Call) Refuse(params ...string) error {
	for _, param := range params {
		if c.Has(param) {
			return sqlerr.At(c.arg(param).Span, sqlerr.Unimplemented, "%s of %s is not supported", param, c.routine.Name)
		}
	}
	return nil
}
