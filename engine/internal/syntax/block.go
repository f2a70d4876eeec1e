package syntax

const blockLimits = "A block can declare variables, assign to them and call the DBMS_* packages. Run SQL outside it."

func (p *parser) block() Statement {
	start, block := p.start(), &Block{}
	if p.accept("DECLARE") {
		for p.token().isName() && !p.sees("BEGIN") {
			block.Variables = append(block.Variables, p.variable())
		}
	}
	p.expect("BEGIN")
	if p.sees("TRANSACTION") || p.sees(";") || p.token().Kind == EndToken {
		p.unsupported("BEGIN as a statement", "A transaction starts with the first change, and ends with COMMIT or ROLLBACK.")
	}
	for p.token().Kind != EndToken && !p.sees("END") {
		block.Body = append(block.Body, p.step()...)
		p.endStep()
	}
	if !p.accept("END") {
		p.unexpected(invalidBlock, "the block has no END")
	}
	block.Place = p.from(start)
	return block
}

func (p *parser) endStep() {
	if !p.accept(";") {
		p.unexpected(invalidBlock, "PLS-00103: missing semicolon")
	}
}

func (p *parser) variable() Variable {
	switch word := p.token().keyword(); word {
	case "CURSOR", "TYPE", "SUBTYPE", "PROCEDURE", "FUNCTION", "PRAGMA":
		p.unsupported(word+" in a block", blockLimits)
	}
	v := Variable{Name: p.ident()}
	p.accept("CONSTANT")
	p.refuse("exceptions", "EXCEPTION")
	v.Type = p.dataType()
	p.accept("NOT", "NULL")
	if p.acceptOne(":=", "DEFAULT") != "" {
		v.Value = p.expr()
	}
	p.endStep()
	return v
}

// step reads one statement of a block. NULL gives none.
func (p *parser) step() []Statement {
	start := p.start()
	switch word := p.token().keyword(); word {
	case "NULL":
		p.next()
		return nil
	case "COMMIT", "ROLLBACK":
		return []Statement{p.endTransaction()}
	case "IF", "FOR", "FORALL", "WHILE", "LOOP", "CASE", "GOTO", "RAISE", "RETURN", "OPEN", "EXCEPTION", "EXECUTE",
		"IMMEDIATE", "BEGIN", "DECLARE", "SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE":
		p.unsupported(word+" in a block", blockLimits)
	}
	if !p.peek(1).is(":=") {
		return []Statement{p.procedureCall()}
	}
	t := p.token()
	assign := &Assign{ToBind: t.Kind == BindToken}
	if assign.ToBind {
		assign.Variable = Ident{Place: Place{t.Span}, Name: p.next().Text}
	} else {
		assign.Variable = p.ident()
	}
	assign.Value = p.exprAfter(":=")
	assign.Place = p.from(start)
	return []Statement{assign}
}
