package render

import (
	"github.com/lakebook/lakebook/engine"
)

// part formats some rows of a large result apart from its encoder, so that several can at once.
type part interface {
	format(source rows)
	// appendTo does what the encoder's own rows would have. Parts take their turns in order.
	appendTo(out []byte) []byte
}

// piece is a batch on its way through a Printer.
type piece struct {
	printer *Printer
	batch   engine.Batch
	part    part
}

func (p *piece) Prepare() error {
	p.part.format(&p.batch)
	return nil
}

func (p *piece) Deliver() error {
	p.printer.out = p.part.appendTo(p.printer.out)
	return p.printer.flush()
}

type csvPart struct {
	whole *csvEncoder
	own   csvEncoder
	text  []byte
}

func (e *csvEncoder) newPart() part {
	return &csvPart{whole: e, own: csvEncoder{verbatim: e.verbatim, columns: e.columns}}
}

func (p *csvPart) format(source rows) { p.text = p.own.rows(p.text[:0], source) }

func (p *csvPart) appendTo(out []byte) []byte {
	p.whole.formulas, p.own.formulas = p.whole.formulas+p.own.formulas, 0
	return append(out, p.text...)
}

type jsonPart struct {
	own  jsonEncoder
	text []byte
}

func (e *jsonEncoder) newPart() part {
	return &jsonPart{own: jsonEncoder{columns: e.columns, anyRows: true}}
}

func (p *jsonPart) format(source rows)         { p.text = p.own.rows(p.text[:0], source) }
func (p *jsonPart) appendTo(out []byte) []byte { return append(out, p.text...) }

// tablePart spells and measures the cells. Only the whole grid knows how to pad them.
type tablePart struct {
	whole *grid
	page  page
}

func (e *tableEncoder) newPart() part { return &tablePart{whole: e.grid} }

func (p *tablePart) format(source rows) {
	p.page.clear()
	p.page.add(p.whole.columns, p.whole.listing, source)
}

func (p *tablePart) appendTo(out []byte) []byte { return p.whole.appendRows(out, &p.page) }
