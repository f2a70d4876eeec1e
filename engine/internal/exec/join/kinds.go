package join

import (
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// accept does what the kind of join does with pairs that match.
func (p *Prober) accept(c pairs) error {
	if p.rightMatched != nil {
		for _, row := range c.right {
			p.rightMatched[row] = true
		}
	}
	switch p.node.Kind {
	case plan.Inner, plan.RightOuter:
		return p.emit(c)
	case plan.Single:
		for _, row := range c.left {
			if p.marks[row] == eval.True {
				return sqlerr.At(p.node.Span, sqlerr.TooManyRows, "single-row subquery returns more than one row").
					WithHint("Use IN, an aggregate such as MAX, or a condition that leaves one row.")
			}
			p.marks[row] = eval.True
		}
		return p.emitPadded(c, int(c.left[len(c.left)-1]))
	case plan.LeftOuter, plan.FullOuter:
		return p.emitPadded(c, int(c.left[len(c.left)-1]))
	case plan.Semi, plan.Anti, plan.Mark:
		if p.tester != nil {
			return p.markByTest(c)
		}
		p.mark(c.left)
	}
	return nil
}

func (p *Prober) mark(rows vector.Selection) {
	for _, row := range rows {
		p.marks[row] = eval.True
	}
}

func (p *Prober) markByTest(c pairs) error {
	out, err := p.tester.Run(p.forTest.assemble(p, c))
	if err != nil {
		return err
	}
	for i, row := range c.left {
		switch outcomes, at := out.Columns[0].Locate(i); {
		case p.marks[row] == eval.True:
		case outcomes.IsNull(at):
			p.marks[row] = eval.Unknown
		case outcomes.Ints[at] != 0:
			p.marks[row] = eval.True
		}
	}
	return nil
}

// finishBatch outputs what had to wait for all the left batch's matches.
func (p *Prober) finishBatch() error {
	switch kind := p.node.Kind; {
	case p.padsRight():
		return p.emitPadded(pairs{}, p.left.Rows)
	case kind == plan.Mark:
		p.markUnknowns()
		return p.emit(pairs{left: vector.All(p.left.Rows)})
	case kind == plan.Semi || kind == plan.Anti:
		rows, n, want := mem.Resize(p.kept.left, p.left.Rows), 0, uint32(mem.Bit(kind == plan.Semi))
		for row, mark := range p.marks {
			rows[n] = uint16(row)
			n += mem.Bit(mark == want)
		}
		p.kept.left = rows
		return p.emit(pairs{left: rows[:n]})
	}
	return nil
}

// emitPadded outputs matches, and in their places among them the unmatched left rows before end.
func (p *Prober) emitPadded(c pairs, end int) error {
	nulls, out := uint32(p.right.Rows), &p.padded
	out.clear()
	for i, row := range c.left {
		for ; p.settled < int(row); p.settled++ {
			out.add(uint16(p.settled), nulls)
		}
		out.add(row, c.right[i])
		p.settled = int(row) + 1
	}
	for ; p.settled < end; p.settled++ {
		out.add(uint16(p.settled), nulls)
	}
	for from, size := 0, p.settings.BatchSize(); from < len(out.left); from += size {
		to := min(len(out.left), from+size)
		if err := p.emit(pairs{out.left[from:to], out.right[from:to]}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Prober) emit(c pairs) error {
	if len(c.left) == 0 {
		return nil
	}
	return p.next(p.output.assemble(p, c))
}
