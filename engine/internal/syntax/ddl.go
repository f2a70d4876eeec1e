package syntax

import "strconv"

const maxDegree = 4096

func (p *parser) create() Statement {
	start := p.next().Start
	replace := p.accept("OR", "REPLACE")
	p.acceptOne("FORCE", "NOFORCE") // Tools write these before VIEW. Its query must be valid all the same.
	p.acceptOne("EDITIONABLE", "NONEDITIONABLE")
	switch {
	case p.accept("TABLE"):
		return p.createTable(start, replace)
	case p.accept("VIEW"):
		return p.createView(start, replace)
	case !replace && (p.sees("INDEX") || p.sees("UNIQUE", "INDEX") || p.sees("BITMAP", "INDEX")):
		return p.createIndex(start)
	case !replace && p.accept("SEQUENCE"):
		return p.createSequence(start)
	}
	p.refuseObject("CREATE")
	p.unexpected(invalidCreate, "invalid CREATE command", "TABLE", "VIEW", "INDEX", "SEQUENCE")
	return nil
}

// refuseObject fails if a kind of object that only Oracle has comes next.
func (p *parser) refuseObject(verb string) {
	switch word := p.token().keyword(); word {
	case "MATERIALIZED":
		p.unsupported(verb+" MATERIALIZED VIEW", "Store a query's result with CREATE TABLE AS SELECT.")
	case "GLOBAL", "PRIVATE", "TEMPORARY", "TEMP":
		p.unsupported("temporary tables", "Without %database, every table lasts only as long as the session.")
	case "SEQUENCE", "SYNONYM", "PUBLIC", "USER", "ROLE", "DIRECTORY", "TABLESPACE", "DATABASE", "SCHEMA", "SYSTEM",
		"DOMAIN", "CLUSTER", "CONTEXT", "PROFILE", "PLUGGABLE", "VIEW", "INDEX",
		"PROCEDURE", "FUNCTION", "PACKAGE", "TRIGGER", "TYPE":
		p.unsupported(verb+" "+word, "")
	}
}

func (p *parser) createTable(start int, replace bool) Statement {
	c := &CreateTable{OrReplace: replace, IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.objectName()}
	if p.sees("(") {
		var table AddToTable
		typed := !p.closesBeforeQuery()
		p.next()
		p.tableElements(&table, typed)
		p.expect(")")
		c.Columns, c.Constraints = table.Columns, table.Constraints
	}
	p.storageClauses(c)
	if p.accept("AS") {
		c.As = p.query()
	} else if len(c.Columns) == 0 {
		p.unexpected(invalidOption, "missing a column list or AS SELECT")
	}
	c.Place = p.from(start)
	return c
}

// closesBeforeQuery reports whether AS follows the parentheses that come next.
func (p *parser) closesBeforeQuery() bool {
	for i := p.closer(p.at); i < len(p.tokens); i++ {
		if p.tokens[i].is("AS") && !p.tokens[i-1].is("STORE") {
			return true
		}
	}
	return false
}

// storageClauses reads the clauses that say how a table or index is stored. Those that mean
// nothing to columnar segments, and change no answer, are skipped.
func (p *parser) storageClauses(c *CreateTable) {
	for {
		switch word := p.token().keyword(); word {
		case "ROW", "COLUMN":
			p.expect(word, "STORE")
		case "COMPRESS":
			c.Compress = p.compression()
		case "PARALLEL", "NOPARALLEL":
			c.Parallel = p.parallel()
		case "NOCOMPRESS", "LOGGING", "NOLOGGING", "CACHE", "NOCACHE", "INMEMORY", "ONLINE", "LOCAL":
			p.next()
		case "PCTFREE", "PCTUSED", "INITRANS", "MAXTRANS", "TABLESPACE":
			p.next()
			p.next()
		case "SEGMENT":
			p.expect("SEGMENT", "CREATION")
			p.expectOne("IMMEDIATE", "DEFERRED")
		case "STORAGE":
			p.next()
			p.skipParentheses()
		case "COMPUTE":
			p.expect("COMPUTE", "STATISTICS")
		case "LOB":
			p.next()
			p.skipParentheses()
			p.expect("STORE", "AS")
			if p.acceptOne("SECUREFILE", "BASICFILE"); p.sees("(") {
				p.skipParentheses()
			}
		case "ORGANIZATION":
			if !p.accept("ORGANIZATION", "HEAP") {
				p.unsupported("ORGANIZATION "+p.peek(1).keyword(), "For files, use DBMS_CLOUD.CREATE_EXTERNAL_TABLE or %create_external.")
			}
		case "PARTITION":
			p.unsupported("partitioned internal tables", "Leave the clause out: scans skip segments by their bounds.")
		default:
			return
		}
	}
}

func (p *parser) skipParentheses() {
	p.at = p.closer(p.at)
	p.expect(")")
}

func (p *parser) compression() string {
	p.expect("COMPRESS")
	if !p.accept("FOR") {
		if p.acceptOne("BASIC", "ADVANCED") == "ADVANCED" {
			return "ADVANCED"
		}
		return "BASIC"
	}
	use := p.expectOne("OLTP", "QUERY", "ARCHIVE")
	switch level := p.acceptOne("LOW", "HIGH"); {
	case use == "OLTP":
		return "ADVANCED"
	case level != "":
		return use + " " + level
	case use == "QUERY":
		return "QUERY HIGH"
	}
	return "ARCHIVE LOW"
}

func (p *parser) parallel() *Parallel {
	if p.next().Text == "NOPARALLEL" {
		return &Parallel{Degree: 1}
	}
	parallel, wrapped := &Parallel{}, p.accept("(", "DEGREE")
	if p.token().Kind == NumberToken {
		parallel.Degree = p.integer(1, maxDegree, invalidDegree, "the degree of parallelism")
	}
	if wrapped {
		p.expect(")")
	}
	return parallel
}

func (p *parser) createView(start int, replace bool) Statement {
	c := &CreateView{OrReplace: replace, IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.objectName()}
	c.Columns = p.optionalColumns()
	p.expect("AS")
	queryStart := p.start()
	c.Query = p.query()
	c.Text = p.textFrom(queryStart)
	p.accept("WITH", "READ", "ONLY")
	p.refuse("WITH CHECK OPTION", "WITH", "CHECK")
	c.Place = p.from(start)
	return c
}

func (p *parser) createIndex(start int) Statement {
	c := &CreateIndex{Unique: p.acceptOne("UNIQUE", "BITMAP") == "UNIQUE"}
	p.expect("INDEX")
	c.IfNotExists, c.Name = p.accept("IF", "NOT", "EXISTS"), p.objectName()
	p.expect("ON")
	c.Table = p.objectName()
	c.Columns = listInParens(p, func() Ident {
		column := p.ident()
		p.refuse("function-based indexes", "(")
		p.acceptOne("ASC", "DESC")
		return column
	})
	p.storageClauses(&CreateTable{})
	c.Place = p.from(start)
	return c
}

func (p *parser) drop() Statement {
	start, d := p.next().Start, &Drop{Kind: p.acceptOne("TABLE", "VIEW", "INDEX", "SEQUENCE")}
	if d.Kind == "" {
		p.refuseObject("DROP")
		p.unexpected(invalidDrop, "invalid DROP option", "TABLE", "VIEW", "INDEX", "SEQUENCE")
	}
	d.IfExists, d.Name = p.accept("IF", "EXISTS"), p.objectName()
	d.Cascade = p.accept("CASCADE", "CONSTRAINTS")
	p.accept("PURGE")
	d.Place = p.from(start)
	return d
}

func (p *parser) comment() Statement {
	start, c := p.next().Start, &Comment{}
	p.expect("ON")
	onColumn := p.expectOne("TABLE", "COLUMN") == "COLUMN"
	if onColumn && p.peek(1).is(".") && !p.peek(3).is(".") { // With no schema, the table's name is one word.
		table := p.ident()
		c.Table = ObjectName{Place: table.Place, Name: table.Name}
	} else {
		c.Table = p.objectName()
	}
	if onColumn {
		p.expect(".")
		c.Column = p.anyIdent()
	}
	p.expect("IS")
	c.Text, c.Place = p.textLiteral(), p.from(start)
	return c
}

func (p *parser) truncate() Statement {
	start := p.next().Start
	p.accept("TABLE")
	name := p.objectName()
	if p.acceptOne("DROP", "REUSE") != "" {
		p.expect("STORAGE")
	}
	return &Truncate{p.from(start), name}
}

func (p *parser) rename() Statement {
	start, name := p.next().Start, p.objectName()
	p.expect("TO")
	change := &RenameTable{p.ident()}
	return &AlterTable{p.from(start), name, change}
}

func (p *parser) alter() Statement {
	start := p.next().Start
	p.refuseObject("ALTER")
	if p.expectOne("TABLE", "SESSION") == "SESSION" {
		settings := p.settings()
		return &AlterSession{p.from(start), settings}
	}
	name, change := p.objectName(), p.tableChange()
	return &AlterTable{p.from(start), name, change}
}

func (p *parser) tableChange() TableChange {
	p.refuse("ADD PARTITION", "ADD", "PARTITION")
	switch word := p.token().keyword(); {
	case word == "PARALLEL" || word == "NOPARALLEL":
		return p.parallel()
	case p.accept("ADD"):
		add := &AddToTable{}
		p.accept("COLUMN")
		wrapped := p.accept("(")
		p.tableElements(add, true)
		if wrapped {
			p.expect(")")
		}
		return add
	case p.accept("MODIFY"):
		return p.modifyColumns()
	case p.accept("DROP", "PRIMARY", "KEY"):
		return &DropKey{}
	case p.accept("DROP", "CONSTRAINT"):
		return &DropKey{p.ident()}
	case p.sees("DROP", "(") && p.accept("DROP") || p.accept("DROP", "COLUMN"):
		columns := oneOrList(p, p.ident)
		p.refuse("CASCADE CONSTRAINTS on a column", "CASCADE")
		return &DropColumns{columns}
	case p.accept("RENAME", "TO"):
		return &RenameTable{p.ident()}
	case p.accept("RENAME", "COLUMN"):
		from := p.ident()
		p.expect("TO")
		return &RenameColumn{from, p.ident()}
	case word == "DROP" || word == "RENAME":
		p.next()
		p.refuse(word+" PARTITION", "PARTITION")
		p.refuse(word+" CONSTRAINT", "CONSTRAINT")
		p.missing("COLUMN")
	case word == "MOVE" || word == "ENABLE" || word == "DISABLE" || word == "SET" ||
		word == "INMEMORY" || word == "COMPRESS" || word == "READ" || word == "REJECT" || word == "LOCATION":
		p.unsupported("ALTER TABLE "+word, "Make the table again with CREATE OR REPLACE TABLE.")
	}
	p.unexpected(invalidAlterTable, "invalid ALTER TABLE option", "ADD", "MODIFY", "DROP", "RENAME", "PARALLEL", "NOPARALLEL")
	return nil
}

func (p *parser) settings() []Setting {
	start := p.start()
	if verb := p.expectOne("SET", "ENABLE", "DISABLE", "FORCE"); verb != "SET" {
		p.expect("PARALLEL")
		name := "PARALLEL_" + p.expectOne("QUERY", "DML", "DDL")
		if verb == "FORCE" {
			verb = "ENABLE"
			if p.accept("PARALLEL") {
				verb = strconv.Itoa(p.integer(1, maxDegree, invalidDegree, "the degree of parallelism"))
			}
		}
		return []Setting{{Ident{Place: p.from(start), Name: name}, verb}}
	}
	var settings []Setting
	for more := true; more; more = p.accept(",") || p.token().isName() {
		name := p.ident()
		p.expect("=")
		if kind := p.token().Kind; kind == SymbolToken || kind == BindToken || kind == EndToken {
			p.unexpected(invalidOption, "missing a value for "+name.Name)
		}
		settings = append(settings, Setting{name, p.next().Text})
	}
	return settings
}
