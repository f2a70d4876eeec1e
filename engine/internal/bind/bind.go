package bind

import (
	"cmp"
	"context"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Limits on one statement, beside the parser's.
const (
	maxColumns      = 4096
	maxGroupKeys    = 1000
	maxAggregates   = 4096
	maxGroupingSets = 4096
	maxWithQueries  = 1000
	maxJoins        = 255
	maxViewDepth    = 64
	maxWork         = 2 * syntax.MaxTokens // Expressions and columns, once everything is expanded.
)

// Env is what a statement is bound against.
type Env struct {
	Catalog   Catalog
	Binds     map[string]types.Value // By their names in upper case.
	Functions function.Env
}

// Query binds a query.
func Query(ctx context.Context, env Env, q *syntax.Query) (*plan.Query, error) {
	b := &binder{ctx: ctx, env: env}
	r, err := b.query(q, nil)
	if err != nil {
		return nil, err
	}
	return b.result(r), nil
}

// Value evaluates an expression that reads no table.
func Value(ctx context.Context, env Env, e syntax.Expr) (types.Value, error) {
	return ValueAs(ctx, env, e, types.Type{})
}

// ValueAs is Value, made to fit type t as it would be in a column.
func ValueAs(ctx context.Context, env Env, e syntax.Expr, t types.Type) (types.Value, error) {
	return (&binder{ctx: ctx, env: env}).valueAs(e, t)
}

// Arguments evaluates the arguments of a procedure.
func Arguments(ctx context.Context, env Env, args []syntax.Arg) ([]Argument, error) {
	return (&binder{ctx: ctx, env: env}).arguments(args)
}

// binder binds one statement.
type binder struct {
	ctx   context.Context
	env   Env
	hints []plan.Hint
	views []string    // Those being expanded, outermost first.
	cause sqlerr.Span // While stored text is being bound, what in the statement brought it in.
	work  int

	sequences sequenceUses
}

func (b *binder) result(r *relation) *plan.Query {
	if b.sequences.draws() {
		b.hints = append(b.hints, plan.Hint{Name: "NO_PARALLEL"}) // The last hint wins.
	}
	q := &plan.Query{Root: r.node, Columns: r.columns(), Names: make([]string, len(r.fields)), Hints: b.hints}
	for i, f := range r.fields {
		q.Names[i] = f.name
	}
	return q
}

func (b *binder) addHints(hints []syntax.Hint) {
	for _, hint := range hints {
		b.hints = append(b.hints, plan.Hint{Name: hint.Name, Args: hint.Args})
	}
}

// spend counts work, and fails once there has been too much, or the statement is cancelled.
func (b *binder) spend(work int, at sqlerr.Span) error {
	const checkEvery = 256
	before := b.work
	if b.work += work; b.work > maxWork {
		return sqlerr.At(at, tooComplex, "the statement is too complex: it expands to more than %d terms", maxWork).
			WithHint("Compute part of it first, in a WITH clause or a table.")
	}
	if before/checkEvery != b.work/checkEvery {
		return b.ctx.Err()
	}
	return nil
}

// inStoredText runs bind, which works on a view's or a default's text. Places in that text
// would mean nothing to the user, so errors, now or at run time, are given the place at.
func (b *binder) inStoredText(at sqlerr.Span, stored string, bind func() error) error {
	if b.cause == (sqlerr.Span{}) {
		b.cause = at
		defer func() { b.cause = sqlerr.Span{} }()
	}
	const bytesPerTerm = 16
	err := b.spend(len(stored)/bytesPerTerm, at)
	if err == nil {
		err = bind()
	}
	if err == nil {
		return nil
	}
	placed := *sqlerr.From(err)
	placed.Span = at
	return &placed
}

// place is where to report an error that the text at a span causes at run time.
func (b *binder) place(at sqlerr.Span) sqlerr.Span { return cmp.Or(b.cause, at) }

// constantAs binds an expression that reads no table, and makes it fit t unless that is the zero Type.
func (b *binder) constantAs(e syntax.Expr, t types.Type) (plan.Expr, error) {
	bound, err := b.constantClause().expr(e)
	if err != nil || t.Kind == types.Null {
		return bound, err
	}
	return b.store(bound, t, "VALUE", e.Span())
}

func (b *binder) valueAs(e syntax.Expr, t types.Type) (types.Value, error) {
	bound, err := b.constantAs(e, t)
	if err != nil {
		return types.Value{}, err
	}
	value, err := eval.Constant(bound)
	return value, sqlerr.Place(err, e.Span())
}

// constantClause is for expressions that can use neither columns nor subqueries.
func (b *binder) constantClause() *clause {
	return &clause{binder: b, name: "a constant expression", scope: &scope{}}
}

func (b *binder) arguments(args []syntax.Arg) ([]Argument, error) {
	return mapAll(args, func(arg syntax.Arg) (Argument, error) {
		value, err := b.valueAs(arg.Value, types.Type{})
		at := arg.Value.Span()
		if arg.Name.Name != "" {
			at.Start = arg.Name.At.Start
		}
		return Argument{Name: arg.Name.Name, Value: value, Span: at}, err
	})
}
