package syntax

import (
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/types"
)

// jsonArguments reads the arguments and clauses of the SQL/JSON functions.
func (p *parser) jsonArguments(c *Call) {
	c.JSON = &JSONOptions{}
	isObject := strings.HasPrefix(c.Name[0].Name, "JSON_OBJECT")
	p.refuse("JSON_OBJECT(*)", "*")
	for more := !p.sees(")"); more; more = p.accept(",") {
		if isObject {
			key, value := p.jsonMember()
			c.Args = append(c.Args, Arg{Value: key}, Arg{Value: p.formatJSON(value)})
		} else {
			c.Args = append(c.Args, Arg{Value: p.formatJSON(p.expr())})
		}
	}
	if p.sees("ORDER") {
		c.WithinGroup = p.orderBy()
	}
	p.jsonOptions(c.JSON)
}

// jsonMember reads [KEY] k VALUE v, k : v, or a column whose name is the key.
func (p *parser) jsonMember() (key, value Expr) {
	if after := p.peek(1); !after.is("VALUE") && !after.is(",") && !after.is(")") {
		p.accept("KEY")
	}
	key = p.value()
	if t := p.token(); t.Kind == BindToken { // In 'k':v the lexer saw the bind variable :v.
		p.tokens[p.at] = scan(p.text[:t.End], t.Start+1)
		return key, p.expr()
	}
	if p.acceptOne("VALUE", ":", "IS") != "" {
		return key, p.expr()
	}
	column, ok := key.(*Name)
	if !ok {
		p.missing("VALUE")
		return key, key
	}
	return &Literal{column.Place, TextLiteral, column.Parts[len(column.Parts)-1].Spelling}, column
}

// formatJSON reads FORMAT JSON, which says that the text e is JSON and is not to be quoted.
func (p *parser) formatJSON(e Expr) Expr {
	if !p.accept("FORMAT", "JSON") {
		return e
	}
	at := p.from(e.Span().Start)
	return newCall(at, "JSON_QUERY", e, &Literal{at, TextLiteral, "$"})
}

func (p *parser) jsonOptions(options *JSONOptions) {
	for {
		switch {
		case p.accept("RETURNING"):
			options.Returning = new(p.dataType())
		case p.accept("ABSENT", "ON", "NULL"):
			options.OnNull = "ABSENT"
		case p.accept("NULL", "ON", "NULL"):
			options.OnNull = "NULL"
		case p.sees("WITH") || p.sees("WITHOUT"):
			options.Wrapper = p.wrapper()
		case p.sees("PRETTY") || p.sees("ASCII") || p.sees("PASSING") || p.sees("TRUNCATE") || p.sees("STRICT"):
			p.unsupported(p.token().Text+" in a JSON function", "")
		default:
			fallback, ok := p.jsonFallback()
			if !ok {
				return
			}
			p.expect("ON")
			p.refuse("ON MISMATCH", "MISMATCH")
			if p.expectOne("ERROR", "EMPTY") == "ERROR" {
				options.OnError = fallback
			} else {
				options.OnEmpty = fallback
			}
		}
	}
}

func (p *parser) wrapper() Wrapper {
	wrapper := WithoutWrapper
	if p.next().Text == "WITH" {
		p.refuse("WITH UNIQUE KEYS", "UNIQUE")
		wrapper = WithWrapper
		if p.acceptOne("CONDITIONAL", "UNCONDITIONAL") == "CONDITIONAL" {
			wrapper = ConditionalWrapper
		}
	}
	p.accept("ARRAY")
	p.expect("WRAPPER")
	return wrapper
}

func (p *parser) jsonFallback() (fallback JSONFallback, ok bool) {
	switch at := (Place{p.token().Span}); {
	case p.accept("ERROR"):
		fallback.Raise = true
	case p.accept("DEFAULT"):
		fallback.Value = p.value()
	case p.sees("NULL") || p.sees("TRUE") || p.sees("FALSE"):
		fallback.Value = p.primary()
	case p.accept("EMPTY", "OBJECT"):
		fallback.Value = &Literal{at, TextLiteral, "{}"}
	case p.accept("EMPTY", "ARRAY") || p.accept("EMPTY"):
		fallback.Value = &Literal{at, TextLiteral, "[]"}
	default:
		return fallback, false
	}
	return fallback, true
}

func (p *parser) jsonTable() TableExpr {
	start, table := p.next().Start, &JSONTable{}
	p.expect("(")
	table.Input = p.expr()
	p.accept("FORMAT", "JSON")
	path := "$"
	if p.accept(",") {
		path = p.textLiteral()
	}
	var options JSONOptions
	p.jsonOptions(&options)
	table.OnError, table.Rows = options.OnError, p.jsonRows(path)
	p.expect(")")
	table.Place = p.from(start)
	return table
}

func (p *parser) jsonRows(path string) JSONRows {
	defer p.restoreDepth(p.depth)
	p.descend()
	start, rows := p.start(), JSONRows{Path: path}
	p.expect("COLUMNS")
	if p.sees("(") {
		rows.Columns = listInParens(p, p.jsonColumn)
	} else {
		rows.Columns = list(p, p.jsonColumn)
	}
	rows.Place = p.from(start)
	return rows
}

func (p *parser) jsonColumn() JSONColumn {
	if p.accept("NESTED", "PATH") || p.peek(1).Kind == TextToken && p.accept("NESTED") {
		return JSONColumn{Kind: JSONNestedColumns, Nested: new(p.jsonRows(p.textLiteral()))}
	}
	column := JSONColumn{Name: p.ident(), Type: types.Type{Kind: types.Varchar}}
	if p.accept("FOR", "ORDINALITY") {
		column.Kind = JSONOrdinalColumn
		return column
	}
	switch p.token().keyword() {
	case "JSON":
		column.Kind, column.Type = JSONQueryColumn, p.dataType()
	case ",", ")", "PATH", "EXISTS", "FORMAT", "DEFAULT", "NULL", "ERROR":
	default:
		column.Type = p.dataType()
	}
	if p.accept("EXISTS") {
		column.Kind = JSONExistsColumn
	} else if p.accept("FORMAT", "JSON") {
		column.Kind = JSONQueryColumn
	}
	p.jsonOptions(&column.Options)
	column.Path = "$." + strconv.Quote(column.Name.Spelling)
	if p.accept("PATH") {
		column.Path = p.textLiteral()
	}
	p.jsonOptions(&column.Options)
	return column
}
