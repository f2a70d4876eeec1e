package engine

import (
	"cmp"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const undeclaredVariable sqlerr.Code = 6550

type variable struct {
	typ   types.Type
	value types.Value
}

// block runs an anonymous block. Each call in it stands or falls by itself, as DDL does.
func (st *statement) block(b *syntax.Block) error {
	routines := map[*syntax.Call]*dbms.Routine{}
	for _, step := range b.Body { // As a compiler would, it finds a misspelt name before anything runs.
		if call, ok := step.(*syntax.Call); ok {
			routine, err := dbms.Lookup(dotted(call.Name))
			if routines[call] = routine; err != nil {
				return sqlerr.Place(err, sqlerr.Span{Start: call.Span().Start, End: call.Name[len(call.Name)-1].Span().End})
			}
		}
	}
	st.variables = map[string]*variable{}
	for _, v := range b.Variables {
		if st.variables[v.Name.Name] = (&variable{typ: v.Type}); v.Value != nil {
			if err := st.assign(&syntax.Assign{Variable: v.Name, Value: v.Value}); err != nil {
				return err
			}
		}
	}
	for _, step := range b.Body {
		var err error
		switch step := step.(type) {
		case *syntax.Call:
			err = st.call(routines[step], step)
		case *syntax.Assign:
			err = st.assign(step)
		default:
			err = st.execute(step)
		}
		if err = cmp.Or(err, st.ctx.Err()); err != nil {
			return sqlerr.Place(err, step.Span())
		}
	}
	st.result.Message = "PL/SQL procedure successfully completed."
	return nil
}

func dotted(parts []syntax.Ident) string {
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = part.Name
	}
	return strings.Join(names, ".")
}

func (st *statement) assign(a *syntax.Assign) error {
	return st.atomically(func() (err error) {
		if a.ToBind {
			value, err := bind.Value(st.ctx, st.bindEnv(), a.Value)
			if err == nil {
				st.session.Bind(a.Variable.Name, value)
			}
			return err
		}
		v := st.variables[a.Variable.Name]
		if v == nil {
			return sqlerr.At(a.Variable.Span(), undeclaredVariable, "variable %s is not declared", a.Variable.Name)
		}
		v.value, err = bind.ValueAs(st.ctx, st.bindEnv(), a.Value, v.typ)
		return err
	})
}

func (st *statement) call(routine *dbms.Routine, call *syntax.Call) error {
	st.Catalog.Forget()
	run := st.atomically
	if routine.Commits {
		run = st.define
	}
	for position, arg := range call.Args {
		if routine.IsOut(position, arg.Name.Name) {
			st.giveBack(arg.Value, types.Value{}) // So a bind variable need not be set first.
		}
	}
	return run(func() error {
		args, err := bind.Arguments(st.ctx, st.bindEnv(), call.Args)
		if err != nil {
			if e := sqlerr.From(err); routine.Secret {
				return sqlerr.At(e.Span, e.Code, "an argument of %s cannot be evaluated", routine.Name).
					WithHint("Put text in single quotes, and set any bind variable first.")
			}
			return err
		}
		out, err := routine.Call(st.ctx, &st.Env, arguments(args))
		for position, value := range out {
			st.giveBack(call.Args[position].Value, value)
		}
		return err
	})
}

// giveBack sets the variable that is the argument of an OUT parameter.
func (st *statement) giveBack(argument syntax.Expr, value types.Value) {
	switch argument := argument.(type) {
	case *syntax.Bind:
		st.session.Bind(argument.Name, value)
	case *syntax.Name:
		if v := st.variables[dotted(argument.Parts)]; v != nil {
			v.value = value
		}
	}
}
