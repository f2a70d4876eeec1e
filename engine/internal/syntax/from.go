package syntax

func (p *parser) fromList() []TableExpr {
	defer p.restoreDepth(p.depth)
	return list(p, func() TableExpr {
		p.descend() // Each item is one more join.
		return p.joins()
	})
}

func (p *parser) joins() TableExpr {
	defer p.restoreDepth(p.depth)
	start := p.start()
	return p.joinsTo(start, p.tableWithSuffixes())
}

// joinsTo reads the joins that follow left.
func (p *parser) joinsTo(start int, left TableExpr) TableExpr {
	for {
		join, conditional := p.joinOperator()
		if join == nil {
			return left
		}
		p.descend()
		join.Left, join.Right = left, p.tableWithSuffixes()
		if conditional {
			join.Right = p.joinsTo(join.Right.Span().Start, join.Right) // a JOIN b JOIN c ON ... ON ...
			p.joinCondition(join)
		}
		join.Place = p.from(start)
		if left = join; p.seesPivot() {
			left = p.suffixes(start, join)
		}
	}
}

// joinOperator reads the words between two joined tables, and says whether ON or USING is due.
func (p *parser) joinOperator() (join *Join, conditional bool) {
	switch {
	case p.accept("CROSS", "APPLY"):
		return &Join{Apply: true}, false
	case p.accept("OUTER", "APPLY"):
		return &Join{Kind: LeftJoin, Apply: true}, false
	case p.accept("CROSS"):
		p.expect("JOIN")
		return &Join{}, false
	}
	natural, kind := p.accept("NATURAL"), InnerJoin
	switch p.acceptOne("INNER", "LEFT", "RIGHT", "FULL") {
	case "LEFT":
		kind = LeftJoin
	case "RIGHT":
		kind = RightJoin
	case "FULL":
		kind = FullJoin
	case "":
		if !natural && !p.sees("JOIN") {
			return nil, false
		}
	}
	if kind != InnerJoin {
		p.accept("OUTER")
	}
	p.expect("JOIN")
	return &Join{Kind: kind, Natural: natural}, !natural
}

func (p *parser) joinCondition(join *Join) {
	if p.expectOne("ON", "USING") == "ON" {
		join.On = p.expr()
	} else {
		join.Using = listInParens(p, p.ident)
	}
}

func (p *parser) tableWithSuffixes() TableExpr {
	defer p.restoreDepth(p.depth)
	p.descend()
	start := p.start()
	return p.suffixes(start, p.table())
}

// suffixes reads the aliases, PIVOTs and UNPIVOTs that follow a table.
func (p *parser) suffixes(start int, input TableExpr) TableExpr {
	for {
		if alias := p.tableAlias(); alias.Name != "" {
			columns := p.optionalColumns()
			if table, ok := input.(*Table); ok && table.Sample == nil {
				table.Sample = p.sample()
			}
			input = &Aliased{p.from(start), input, alias, columns}
		}
		p.refuse("MATCH_RECOGNIZE", "MATCH_RECOGNIZE")
		if p.accept("PARTITION", "BY") {
			by := oneOrList(p, p.value)
			return &Partitioned{p.from(start), input, by}
		}
		if !p.seesPivot() {
			return input
		}
		p.descend()
		if p.next().Text == "PIVOT" {
			input = p.pivot(start, input)
		} else {
			input = p.unpivot(start, input)
		}
	}
}

func (p *parser) seesPivot() bool {
	after := p.peek(1)
	return (p.sees("PIVOT") || p.sees("UNPIVOT")) && (after.is("(") || after.is("XML") || after.is("INCLUDE") || after.is("EXCLUDE"))
}

func (p *parser) tableAlias() Ident {
	if p.accept("AS") {
		return p.ident()
	}
	t := p.token()
	switch t.keyword() {
	case "JOIN", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "USING", "PARTITION", "MATCH_RECOGNIZE", "RETURNING":
		return Ident{}
	case "INNER", "OUTER": // Textbooks give these names to the tables of a correlated subquery.
		if p.peek(1).is("JOIN") || p.peek(1).is("APPLY") {
			return Ident{}
		}
	}
	isModelClause := t.is("MODEL") && (p.peek(2).is("BY") || p.peek(1).is("RETURN"))
	if !t.isName() || endsBlock(t) || p.seesPivot() || isModelClause || p.sees("LOG", "ERRORS") {
		return Ident{}
	}
	return p.bareAlias()
}

func (p *parser) table() TableExpr {
	start := p.start()
	lateral := (p.peek(1).is("(") || p.peek(1).is("JSON_TABLE")) && p.accept("LATERAL")
	switch {
	case p.sees("JSON_TABLE", "("):
		return p.jsonTable()
	case lateral || p.seesSubquery():
		query := inParens(p, p.query)
		return &Derived{p.from(start), query, lateral}
	case p.sees("("):
		return inParens(p, p.joins)
	case p.accept("TABLE", "("):
		call := p.procedureCall()
		p.expect(")")
		return &TableFunction{p.from(start), call}
	case p.sees("XMLTABLE", "(") || p.sees("EXTERNAL", "(") || p.sees("GRAPH_TABLE", "("):
		p.unsupported(p.token().Text, "")
	case p.peek(1).is("(") && p.token().isName() || p.peek(1).is(".") && p.peek(3).is("("):
		call := p.procedureCall()
		return &TableFunction{p.from(start), call}
	}
	return p.namedTable()
}

// procedureCall reads a call whose parentheses may be left out.
func (p *parser) procedureCall() *Call {
	start, name := p.start(), p.dottedName()
	if p.sees("(") {
		return p.call(start, name)
	}
	return &Call{Place: p.from(start), Name: name}
}

func (p *parser) namedTable() *Table {
	start, table := p.start(), &Table{Name: p.objectName()}
	p.refuse("PARTITION FOR", "PARTITION", "FOR")
	p.refuse("SUBPARTITION", "SUBPARTITION", "(")
	p.refuse("VERSIONS BETWEEN", "VERSIONS", "BETWEEN")
	if p.accept("PARTITION", "(") {
		table.Partition = p.ident()
		p.expect(")")
	}
	table.Sample = p.sample()
	if p.accept("AS", "OF") {
		p.refuse("AS OF SCN", "SCN")
		if p.expectOne("SNAPSHOT", "TIMESTAMP") == "SNAPSHOT" {
			table.AsOfSnapshot = p.value()
		} else {
			if p.token().Kind == TextToken {
				p.at-- // The keyword serves for the literal too.
			}
			table.AsOfTimestamp = p.value()
		}
	}
	if table.Sample == nil {
		table.Sample = p.sample()
	}
	table.Place = p.from(start)
	return table
}

func (p *parser) sample() *Sample {
	if !p.accept("SAMPLE", "(") && !p.accept("SAMPLE", "BLOCK", "(") {
		return nil
	}
	sample := &Sample{Percent: p.expr()}
	p.expect(")")
	if p.accept("SEED") {
		sample.Seed = inParens(p, p.expr)
	}
	return sample
}

func (p *parser) pivot(start int, input TableExpr) TableExpr {
	p.refuse("PIVOT XML", "XML")
	p.expect("(")
	pivot := &Pivot{Input: input, Aggregates: list(p, p.aliasedExpr)}
	p.expect("FOR")
	pivot.For = oneOrList(p, p.ident)
	p.expect("IN")
	if p.seesSubquery() || p.sees("(", "ANY") {
		p.unsupported("PIVOT over values that are not listed", "List the values: FOR column IN ('a', 'b').")
	}
	pivot.In = listInParens(p, p.aliasedExpr)
	p.expect(")")
	pivot.Place = p.from(start)
	return pivot
}

// aliasedExpr reads an item of a PIVOT, whose label is its text as written.
func (p *parser) aliasedExpr() SelectItem {
	start, item := p.start(), SelectItem{Expr: p.expr()}
	item.Label = p.textFrom(start)
	item.Alias = p.columnAlias()
	item.Place = p.from(start)
	return item
}

func (p *parser) unpivot(start int, input TableExpr) TableExpr {
	unpivot := &Unpivot{Input: input, IncludeNulls: p.accept("INCLUDE", "NULLS")}
	p.accept("EXCLUDE", "NULLS")
	p.expect("(")
	unpivot.Values = oneOrList(p, p.ident)
	p.expect("FOR")
	unpivot.For = oneOrList(p, p.ident)
	p.expect("IN")
	unpivot.In = listInParens(p, func() UnpivotItem {
		start, item := p.start(), UnpivotItem{Columns: oneOrList(p, p.ident)}
		if p.accept("AS") {
			item.Labels = Items(p.value())
		}
		item.Place = p.from(start)
		return item
	})
	p.expect(")")
	unpivot.Place = p.from(start)
	return unpivot
}
