package bind

import (
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (c *clause) variable(e *syntax.Bind) (plan.Expr, error) {
	value, ok := c.env.Binds[e.Name]
	if !ok {
		return nil, sqlerr.At(e.At, unboundVariable, "not all variables bound: :%s has no value", e.Name).
			WithHint("Give it one with %%set %s=VALUE.", strings.ToLower(e.Name))
	}
	return constant(value), nil
}

func (c *clause) named(e *syntax.Name) (plan.Expr, error) {
	if e.OuterJoin {
		return c.optionalColumn(e)
	}
	if bound, err := c.nameInQuery(e); bound != nil || err != nil {
		return bound, err
	}
	if bound, err := c.sequenceValue(e); bound != nil || err != nil {
		return bound, err
	}
	name := dotted(e.Parts)
	if value, ok := c.env.Catalog.Value(name); ok {
		return constant(value), nil
	}
	if d := function.Lookup(name); d != nil && (d.Bare || len(e.Parts) > 1) && !e.Parts[0].Quoted {
		return c.apply(e.At, name)
	}
	if bound, err := c.jsonMember(e); bound != nil || err != nil {
		return bound, err
	}
	return nil, c.unknownName(e)
}

// nameInQuery finds a pseudocolumn, a column or an alias, or returns nil.
func (c *clause) nameInQuery(e *syntax.Name) (plan.Expr, error) {
	name, bare := bareName(e)
	if bare && !name.Quoted && c.block != nil {
		if column, err := c.pseudoColumn(name); column != nil || err != nil {
			return column, err
		}
	}
	if bare && c.allows(preferAliases) {
		if bound, err := c.alias(name); bound != nil || err != nil {
			return bound, err
		}
	}
	if column, err := c.column(e.Parts, e.At); column != nil || err != nil || !bare || !c.allows(allowAliases) {
		return column, err
	}
	return c.alias(name)
}

// column finds the innermost column with a name, or returns nil.
func (c *clause) column(parts []syntax.Ident, at sqlerr.Span) (plan.Expr, error) {
	const mostParts, fieldsPerTerm = 3, 256
	table, name := splitName(parts)
	for s := c.scope; s != nil && len(parts) <= mostParts; s = s.outer {
		if err := c.spend(len(s.fields)/fieldsPerTerm, at); err != nil {
			return nil, err
		}
		if f, err := s.find(table, name, at); err != nil {
			return nil, err
		} else if f != nil {
			return f.column, nil
		}
	}
	return nil, nil
}

// alias binds anew the item of the select list that has the alias, or returns nil.
func (c *clause) alias(name syntax.Ident) (plan.Expr, error) {
	it, err := c.block.aliased(name)
	if it == nil {
		return nil, err
	}
	return c.without(allowAliases | preferAliases).expr(it.written)
}

func (c *clause) pseudoColumn(name syntax.Ident) (plan.Expr, error) {
	k := c.block
	switch {
	case name.Name == "ROWNUM" && c.allows(inConnectBy):
		return k.hierarchy.rowNumber(name.At)
	case name.Name == "ROWNUM":
		if k.rownum == nil {
			k.rownum = numberColumn(name.Name)
		}
		return k.rownum, nil
	case k.hierarchy != nil:
		return k.hierarchy.pseudoColumn(c, name)
	}
	return nil, nil
}

func (c *clause) unknownName(e *syntax.Name) error {
	name, bare := bareName(e)
	others := []string{"ROWNUM", "SYSDATE", "SYSTIMESTAMP"}
	switch {
	case !bare || name.Quoted:
	case name.Name == "ROWNUM":
		return sqlerr.At(e.At, pseudoColumnNotAllowed, "ROWNUM is not allowed in %s", c.name)
	case name.Name == "LEVEL" || strings.HasPrefix(name.Name, "CONNECT_BY_IS"):
		return needsHierarchy(e.At, name.Name)
	}
	if bare && c.block != nil {
		for _, it := range c.block.items {
			if it.alias && it.name == name.Name {
				return sqlerr.At(e.At, sqlerr.InvalidIdentifier, "%s: invalid identifier", quoted(e.Parts)).
					WithHint("An alias of the select list cannot be used in %s. Repeat the expression, or use an inline view.", c.name)
			}
			if it.alias && c.allows(allowAliases) {
				others = append(others, it.name)
			}
		}
	}
	return c.scope.unknown(e.Parts, e.At, others)
}

func (c *clause) optionalColumn(e *syntax.Name) (plan.Expr, error) {
	if !c.allows(allowOuterJoin) {
		return nil, sqlerr.At(e.At, outerJoinNotAllowed, "outer join operator (+) is not allowed here").
			WithHint("It belongs in WHERE. LEFT JOIN has no such limit.")
	}
	column, err := c.column(e.Parts, e.At)
	if column == nil && err == nil {
		err = c.unknownName(e)
	}
	*c.optional = append(*c.optional, column)
	return column, err
}

// jsonMember binds the dot notation table.column.member, or returns nil. It gives a scalar as
// text, and anything else as JSON.
func (c *clause) jsonMember(e *syntax.Name) (plan.Expr, error) {
	if len(e.Parts) < 3 {
		return nil, nil
	}
	document, err := c.column(e.Parts[:2], e.At)
	if document == nil || !document.Type().Kind.IsText() {
		return nil, err
	}
	path := "$"
	for _, member := range e.Parts[2:] {
		path += "." + strconv.Quote(member.Spelling)
	}
	l := c.lowering(e.At)
	scalar := l.call("JSON_VALUE", document, text(path))
	wrapped := function.Call{Name: "JSON_QUERY", JSON: function.JSONOptions{Wrapper: function.ConditionalWrapper}}
	return choose(isNotNull(scalar), scalar, l.resolve(wrapped, document, text(path))), l.err
}
