package syntax

// tableElements reads column definitions and keys, separated by commas.
func (p *parser) tableElements(table *AddToTable, typed bool) {
	for more := true; more; more = p.accept(",") {
		if p.seesConstraint() {
			p.constraint(table, nil)
		} else {
			p.columnDef(table, typed)
		}
	}
}

func (p *parser) seesConstraint() bool {
	return p.sees("CONSTRAINT") || p.sees("PRIMARY", "KEY") || p.sees("UNIQUE") || p.sees("FOREIGN", "KEY") || p.sees("CHECK", "(")
}

func (p *parser) columnDef(table *AddToTable, typed bool) {
	var column ColumnDef
	if p.peek(1).isName() {
		column.Name = p.anyIdent() // Before a type, a reserved word can only be a name.
	} else {
		column.Name = p.ident()
	}
	if typed {
		p.refuse("virtual columns", "AS")
		column.Type = p.dataType()
	} else if p.token().isName() && !p.seesConstraint() {
		p.unexpected(typesInCTAS, "may not specify column datatypes in this CREATE TABLE")
	}
	p.columnOptions(table, column)
}

func (p *parser) modifyColumns() TableChange {
	var table AddToTable
	p.refuse("MODIFY CONSTRAINT", "CONSTRAINT")
	p.refuse("MODIFY PARTITION", "PARTITION")
	p.accept("COLUMN")
	wrapped := p.accept("(")
	for more := true; more; more = p.accept(",") {
		column := ColumnDef{Name: p.anyIdent()}
		p.refuse("changing a column's identity", "GENERATED")
		if !p.sees("DEFAULT") && !p.sees("NOT") && !p.sees("NULL") && !p.seesConstraint() {
			column.Type = p.dataType()
		}
		p.columnOptions(&table, column)
	}
	if wrapped {
		p.expect(")")
	}
	return (*ModifyColumns)(&table)
}

// columnOptions reads what follows a column's type, and adds the column to the table.
func (p *parser) columnOptions(table *AddToTable, column ColumnDef) {
	for {
		switch {
		case p.accept("DEFAULT"):
			column.OnNull = p.accept("ON", "NULL")
			column.NotNull = column.NotNull || column.OnNull
			start := p.start()
			column.Default = p.value()
			column.DefaultText = p.textFrom(start)
		case p.accept("GENERATED"):
			p.identity(&column)
		case p.sees("AS"):
			p.unsupported("virtual columns", "Put the expression in a view.")
		case p.seesConstraint() || p.sees("NOT") || p.sees("NULL") || p.sees("REFERENCES"):
			p.constraint(table, &column)
		default:
			table.Columns = append(table.Columns, column)
			return
		}
	}
}

// constraint reads one constraint on the table or, if it is not nil, on column.
func (p *parser) constraint(table *AddToTable, column *ColumnDef) {
	start, key := p.start(), Key{}
	if p.accept("CONSTRAINT") {
		key.Name = p.ident()
	}
	if p.sees("FOREIGN") || column != nil && p.sees("REFERENCES") {
		foreign := p.foreignKey(column)
		foreign.Place, foreign.Name = p.from(start), key.Name
		table.ForeignKeys = append(table.ForeignKeys, foreign)
		p.constraintState()
		return
	}
	if p.accept("CHECK") {
		p.expect("(")
		conditionStart := p.start()
		condition := p.expr()
		table.Checks = append(table.Checks, Check{key.Name, condition, p.textFrom(conditionStart)})
		p.expect(")")
		p.constraintState()
		return
	}
	if column != nil && (p.sees("NOT") || p.sees("NULL")) {
		column.NotNull = p.accept("NOT")
		column.Nullable = !column.NotNull
		p.expect("NULL")
		p.constraintState()
		return
	}
	if key.Primary = p.expectOne("PRIMARY", "UNIQUE") == "PRIMARY"; key.Primary {
		p.expect("KEY")
	}
	if column != nil {
		key.Columns = []Ident{column.Name}
	} else {
		key.Columns = listInParens(p, p.ident)
	}
	key.Place = p.from(start)
	table.Keys = append(table.Keys, key)
	p.constraintState()
}

func (p *parser) foreignKey(column *ColumnDef) (key ForeignKey) {
	if p.accept("FOREIGN", "KEY") || column == nil {
		key.Columns = listInParens(p, p.ident)
	} else {
		key.Columns = []Ident{column.Name}
	}
	p.expect("REFERENCES")
	key.Parent, key.ParentColumns = p.objectName(), p.optionalColumns()
	if p.sees("ON", "DELETE") {
		p.unsupported("ON DELETE", "Leave it out, and delete a row's children before the row.")
	}
	return key
}

func (p *parser) constraintState() {
	if p.accept("USING", "INDEX") {
		p.storageClauses(&CreateTable{})
	}
	p.accept("ENABLE")
	p.accept("VALIDATE")
	if p.sees("RELY") || p.sees("DISABLE") || p.sees("NOVALIDATE") || p.sees("DEFERRABLE") {
		p.unsupported(p.token().Text+" constraints", "Every constraint is enforced at once.")
	}
}
