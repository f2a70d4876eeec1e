package render

import (
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/internal/inorder"
)

// Format is a way for a Printer to write answers.
type Format string

// The formats.
const (
	TableFormat    Format = "table"
	CSVFormat      Format = "csv"      // No text in it can be taken for a formula.
	VerbatimFormat Format = "verbatim" // CSV with all text as it is.
	JSONFormat     Format = "json"     // One line for each answer.
)

// Rows are held back until there are this many bytes of them, so that all but a very large
// result is written whole or not at all.
const heldBytes = 1 << 20

// encoder appends one answer in some format. A result is begin, rows any number of times,
// and end; finish or fail comes last, with or without a result before it.
type encoder interface {
	begin(out []byte, table *Table, message string) []byte
	rows(out []byte, source rows) []byte
	newPart() part // For more rows of a result that has had some.
	end(out []byte, more bool) []byte
	finish(out []byte, a Answer) (stdout []byte, stderr string)
	fail(out []byte, f *Failure, hadResult bool) (stdout []byte, stderr string)
}

// Printer writes answers to a terminal or a pipe, streaming their rows in constant memory.
// Nothing stays buffered once an answer is complete.
type Printer struct {
	stdout, stderr io.Writer
	encoder        encoder
	out            []byte
	begun, written bool                  // About the current result.
	line           *inorder.Line[*piece] // Once it has proved large. While it runs, it alone uses out.
}

// NewPrinter returns a printer of the given format.
func NewPrinter(format Format, stdout, stderr io.Writer) (*Printer, error) {
	p := &Printer{stdout: stdout, stderr: stderr}
	switch format {
	case TableFormat:
		p.encoder = &tableEncoder{}
	case CSVFormat, VerbatimFormat:
		p.encoder = &csvEncoder{verbatim: format == VerbatimFormat}
	case JSONFormat:
		p.encoder = &jsonEncoder{}
	default:
		return nil, fmt.Errorf("unknown format %q: use table, csv, verbatim or json", format)
	}
	return p, nil
}

// Rows is an [engine.RowFunc] for the rows of the next answer.
func (p *Printer) Rows(batch *engine.Batch) error {
	if p.line != nil {
		next := p.line.Take()
		batch.CopyTo(&next.batch)
		return p.line.Submit(next)
	}
	if !p.begun {
		p.out, p.begun = p.encoder.begin(p.out, &Table{Columns: batch.Columns()}, ""), true
	}
	p.out = p.encoder.rows(p.out, batch)
	if len(p.out) < heldBytes {
		return nil
	}
	p.written = true
	p.line = inorder.New(2*runtime.GOMAXPROCS(0), func() *piece { return &piece{printer: p, part: p.encoder.newPart()} })
	return p.flush()
}

// catchUp waits for the rows that are still being written.
func (p *Printer) catchUp() error {
	line := p.line
	if p.line = nil; line == nil {
		return nil
	}
	return line.Wait()
}

// Answer completes the answer. Its table holds whatever rows did not go to Rows.
func (p *Printer) Answer(a Answer) error {
	if err := p.catchUp(); err != nil {
		return err
	}
	if a.Table != nil {
		if !p.begun {
			p.out = p.encoder.begin(p.out, a.Table, a.Message)
		}
		p.out = p.encoder.end(p.encoder.rows(p.out, a.Table), a.Table.More)
	}
	return p.complete(p.encoder.finish(p.out, a))
}

// Fail completes the answer with an error, and drops its rows unless some are written already.
func (p *Printer) Fail(f *Failure) error {
	if err := p.catchUp(); err != nil {
		return err
	}
	if p.written {
		return p.complete(p.encoder.fail(p.out, f, true))
	}
	return p.complete(p.encoder.fail(p.out[:0], f, false))
}

func (p *Printer) complete(stdout []byte, stderr string) error {
	p.out, p.begun, p.written = stdout, false, false
	if err := p.flush(); err != nil || stderr == "" {
		return err
	}
	_, err := io.WriteString(p.stderr, stderr)
	return err
}

func (p *Printer) flush() error {
	_, err := p.stdout.Write(p.out)
	p.out = p.out[:0]
	return err
}

// remarks returns, in whole lines, all of an answer but its table.
func remarks(a Answer) string {
	a.Table = nil
	var out strings.Builder
	for _, line := range a.Output {
		out.WriteString(printableLines(line) + "\n")
	}
	for _, text := range []string{a.Text(), a.Timing} {
		if text != "" {
			out.WriteString(text + "\n")
		}
	}
	return out.String()
}

// tableEncoder writes answers for people to read.
type tableEncoder struct {
	grid *grid
	own  part
}

func (e *tableEncoder) begin(out []byte, table *Table, message string) []byte {
	e.grid = newGrid(table)
	e.own = e.newPart()
	return append(out, remarks(Answer{Message: message})...)
}

func (e *tableEncoder) rows(out []byte, source rows) []byte {
	e.own.format(source)
	return e.own.appendTo(out)
}

func (e *tableEncoder) end(out []byte, more bool) []byte {
	return e.grid.appendFooter(e.grid.appendPage(out), more)
}

func (e *tableEncoder) finish(out []byte, a Answer) ([]byte, string) {
	if a.Table != nil {
		a.Message = "" // It is above the table.
	}
	if out = append(out, remarks(a)...); len(out) > 0 {
		out = append(out, '\n')
	}
	return out, ""
}

func (e *tableEncoder) fail(out []byte, f *Failure, _ bool) ([]byte, string) {
	return out, f.Error() + "\n"
}
