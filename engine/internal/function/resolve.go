package function

import (
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const wrongArgumentCount sqlerr.Code = 909

// Env is what a statement's functions know of their surroundings.
type Env struct {
	Now         time.Time // The same for the whole statement.
	User        string
	Formats     Formats
	NoFastPaths bool // As in config.Settings.
}

// Call is the use of a function or an operator. The operators are + - * / || LIKE, IS NAN,
// IS INFINITE and IS JSON; + and - also take one argument.
type Call struct {
	Name    string
	Args    []types.Type
	Target  types.Type // Of CAST, VALIDATE_CONVERSION or a RETURNING clause.
	Default bool       // The last argument is the value of DEFAULT ... ON CONVERSION ERROR.
	JSON    JSONOptions
}

// Resolve finds the form of a function that suits a call. Kernels find out for themselves which
// arguments are constant. For an aggregate or analytic function the result has only names and
// types; the ordering key of PERCENTILE_CONT and PERCENTILE_DISC counts as their last argument.
func (e Env) Resolve(call Call) (*Scalar, error) {
	d := Lookup(call.Name)
	if d == nil || d.Class == SyntaxClass {
		return nil, Unknown(call.Name)
	}
	count := len(call.Args)
	if call.Default {
		if count--; !d.hasDefault {
			return nil, sqlerr.New(sqlerr.InvalidStatement, "%s does not take DEFAULT ... ON CONVERSION ERROR", d.Name)
		}
	}
	if !d.Accepts(count) {
		return nil, sqlerr.New(wrongArgumentCount, "invalid number of arguments for %s", d.Name).WithHint("Write %s.", d.Signature())
	}
	r := &request{Env: e, Call: call, declaration: d}
	r.scalar = Scalar{Name: d.Name, Volatile: d.volatile, Strict: !d.handlesNull, JSON: d.makesJSON}
	resolve := d.resolve
	if resolve == nil {
		resolve = func(r *request) error { return r.choose(d.forms...) }
	}
	if err := resolve(r); err != nil {
		return nil, err
	}
	return &r.scalar, nil
}

// request is a call on its way to being a Scalar.
type request struct {
	Env
	Call
	declaration *Declaration
	scalar      Scalar
}

// maker makes a kernel for a resolved request.
type maker func(*request) Kernel

// pure is the maker of a kernel that keeps no state.
func pure(kernel Kernel) maker { return func(*request) Kernel { return kernel } }

// Short names for the kinds, to keep each form on a line.
const (
	anything  = types.Null
	boolean   = types.Boolean
	number    = types.Number
	float     = types.BinaryFloat
	double    = types.BinaryDouble
	varchar   = types.Varchar
	raw       = types.Raw
	date      = types.Date // A TIMESTAMP is passed as it is: the kernel drops the fraction.
	timestamp = types.Timestamp
	zoned     = types.TimestampTZ
	yearMonth = types.IntervalYM
	daySecond = types.IntervalDS
)

// form is one overload of a function.
type form struct {
	params []types.Kind // A call may stop short of the last, or if variadic, repeat it.
	result types.Kind   // With anything, the type of the first argument.
	make   maker
}

func takes(params ...types.Kind) form { return form{params: params} }

func (f form) gives(result types.Kind, make maker) form {
	f.result, f.make = result, make
	return f
}

func (f form) param(i int) types.Kind { return f.params[min(i, len(f.params)-1)] }

// choose settles on the form that needs the least conversion of the arguments.
func (r *request) choose(forms ...form) error {
	best, least := form{}, impossible
	for _, f := range forms {
		if len(r.Args) > len(f.params) && !strings.Contains(r.declaration.Params, "...") {
			continue
		}
		cost := 0
		for i, arg := range r.Args {
			cost += conversionCost(arg.Kind, f.param(i))
		}
		if cost < least {
			best, least = f, cost
		}
	}
	if least == impossible {
		return r.mismatch()
	}
	args := make([]types.Type, len(r.Args))
	for i, arg := range r.Args {
		args[i] = passedAs(arg, best.param(i))
	}
	result := finest(best.result)
	if best.result == anything {
		result = args[0]
	}
	r.settle(args, result, best.make)
	return nil
}

func (r *request) settle(args []types.Type, result types.Type, make maker) {
	if r.scalar.Args, r.scalar.Result = args, result; make != nil {
		r.scalar.NewKernel = func() Kernel { return make(r) }
	}
}

// passedAs returns the type in which a kernel that wants a kind gets an argument.
func passedAs(arg types.Type, want types.Kind) types.Type {
	if want == anything || want == arg.Kind || want == date && arg.Kind == timestamp {
		return arg
	}
	return finest(want)
}

// finest returns the kind's type that loses no fraction of a second.
func finest(kind types.Kind) types.Type {
	if kind == timestamp || kind == zoned {
		return types.Type{Kind: kind, Scale: types.NanoScale}
	}
	return types.Of(kind)
}

func (r *request) mismatch() error {
	kinds := make([]string, len(r.Args))
	for i, arg := range r.Args {
		kinds[i] = arg.Kind.String()
	}
	err := sqlerr.New(sqlerr.InconsistentTypes, "inconsistent datatypes: %s does not apply to %s", r.Name, strings.Join(kinds, " and "))
	if r.declaration.Topic == "" {
		return err
	}
	return err.WithHint("Write %s.", r.declaration.Signature())
}

func (e Env) moment() types.Moment {
	return types.Moment{Seconds: e.Now.Unix(), Nanos: int32(e.Now.Nanosecond() / 1e3 * 1e3)}
}
