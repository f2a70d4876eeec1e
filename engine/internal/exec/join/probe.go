package join

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// pairs is rows of the current left batch, ascending, each beside a right row.
type pairs struct {
	left  []uint16
	right []uint32
}

func (p *pairs) add(left uint16, right uint32) {
	p.left, p.right = append(p.left, left), append(p.right, right)
}

func (p *pairs) clear() { p.left, p.right = p.left[:0], p.right[:0] }

// Prober joins the left batches of one worker.
type Prober struct {
	*Join
	next   func(*vector.Batch) error
	finder *hashtab.Finder
	lookup source.Probe

	searchers [2]searcher // For the bounds.
	identity  []uint32

	left, right *vector.Batch
	keys        []*vector.Vector
	fetched     *vector.Batch // What the index last found.

	candidates, kept, padded pairs
	condition                eval.Selector
	tester                   *eval.Program
	forCondition, forTest    *assembler
	output                   *assembler

	marks        []uint32 // The truth, so far, of "this left row has a match".
	truth        *vector.Vector
	settled      int // Left rows before this have been output, if they had no match.
	rightMatched []bool
	keysMatched  []bool
}

// NewProber returns a prober for one worker, which passes its output to next.
func (j *Join) NewProber(next func(*vector.Batch) error) *Prober {
	p := &Prober{Join: j, next: next, keys: make([]*vector.Vector, len(j.LeftKeys)), truth: eval.TruthDictionary()}
	p.output = j.newAssembler(j.want)
	if len(j.conditions) > 0 {
		columns := plan.AddColumns(nil, j.conditions...)
		p.condition, p.forCondition = eval.CompileSelector(&plan.And{Terms: j.conditions}, columns, j.settings), j.newAssembler(columns)
	}
	if j.test != nil {
		columns := plan.AddColumns(nil, j.test)
		p.tester, p.forTest = eval.Compile([]plan.Expr{j.test}, columns, j.settings), j.newAssembler(columns)
	}
	switch {
	case j.table == nil:
		p.lookup, p.fetched = j.node.Index.NewProbe(j.indexedColumns), vector.NewBatch(len(j.RightColumns))
		p.hold(nil)
	case j.table.index != nil:
		p.finder = j.table.index.NewFinder()
		fallthrough
	default:
		p.right = j.table.rows
	}
	if j.KeepsRight() {
		p.rightMatched = make([]bool, j.table.rows.Rows)
		j.mu.Lock()
		defer j.mu.Unlock()
		j.probers = append(j.probers, p)
	}
	return p
}

// Push joins a batch of the left inputs.
func (p *Prober) Push(in *vector.Batch) (err error) {
	p.left, p.settled = in, 0
	for k, place := range p.LeftKeys {
		p.keys[k] = in.Columns[place]
	}
	if p.node.Kind != plan.Inner {
		p.marks = mem.ZeroExtend(p.marks[:0], in.Rows)
	}
	if p.lookup != nil {
		err = p.searchIndex()
	} else {
		err = p.searchTable()
	}
	if err != nil {
		return err
	}
	return p.finishBatch()
}

func (p *Prober) searchTable() error {
	t := p.table
	var rows vector.Selection
	var ids []uint32
	if p.finder != nil {
		rows, ids = p.finder.Find(p.keys, p.left.Rows)
	} else if t.rows.Rows > 0 {
		rows, ids = vector.All(p.left.Rows), make([]uint32, p.left.Rows)
	}
	switch {
	case p.testsRow():
		p.mark(rows)
		return p.searchUnknowns()
	case len(rows) == 0:
		return nil
	case p.asksOnlyExistence():
		p.mark(rows)
		return nil
	case t.sorted:
		return p.searchBounds(rows, ids)
	case t.byKey == nil:
		return p.consider(pairs{rows, ids})
	case t.starts == nil:
		p.candidates.right = mem.Resize(p.candidates.right, len(ids))
		vector.Pick(p.candidates.right, t.byKey, ids)
		return p.consider(pairs{rows, p.candidates.right})
	}
	return p.enumerate(rows, ids, t.starts, t.starts[1:])
}

// enumerate considers every row of each key found, a batch of pairs at a time.
func (p *Prober) enumerate(rows vector.Selection, ids, starts, ends []uint32) error {
	t, size, n := p.table, p.settings.BatchSize(), 0
	left, right := mem.Resize(p.candidates.left, size), mem.Resize(p.candidates.right, size)
	p.candidates = pairs{left, right}
	kind := p.node.Kind
	onceForEachKey := (kind == plan.RightSemi || kind == plan.RightAnti) && p.condition == nil
	for i, id := range ids {
		if onceForEachKey && p.isSpent(id) {
			continue
		}
		for matches := t.byKey[starts[id]:ends[id]]; len(matches) > 0; {
			taken := min(len(matches), size-n)
			fillPairs(left[n:n+taken], right[n:n+taken], rows[i], matches)
			if n, matches = n+taken, matches[taken:]; n < size {
				break
			}
			if err := p.consider(p.candidates); err != nil {
				return err
			}
			if n = 0; p.isDecided(rows[i]) {
				break
			}
		}
	}
	return p.consider(pairs{left[:n], right[:n]})
}

// fillPairs puts one left row beside each of the first matches.
func fillPairs(left []uint16, right []uint32, row uint16, matches []uint32) {
	const few = 16
	for i := range min(len(left), few) {
		left[i], right[i] = row, matches[i]
	}
	if len(left) > few {
		copy(right, matches)
		for filled := few; filled < len(left); filled *= 2 {
			copy(left[filled:], left[:filled])
		}
	}
}

// isSpent reports whether a key's rows have met a left row, and notes that they now have.
func (p *Prober) isSpent(id uint32) bool {
	p.keysMatched = mem.ZeroExtend(p.keysMatched, len(p.table.starts))
	spent := p.keysMatched[id]
	p.keysMatched[id] = true
	return spent
}

// isDecided reports whether further matches of a left row would change nothing.
func (p *Prober) isDecided(row uint16) bool {
	kind := p.node.Kind
	return (kind == plan.Semi || kind == plan.Anti || kind == plan.Mark) && (p.marks[row] == eval.True || p.keyIsTest && p.marks[row] == eval.Unknown)
}

func (p *Prober) searchIndex() error {
	figures := p.node.Right.Stats()
	figures.Starts.Add(int64(p.left.Rows))
	return p.lookup.Find(p.keys, func(rows []uint16, found *vector.Batch) error {
		figures.Rows.Add(int64(len(rows)))
		p.hold(found)
		p.candidates.right = mem.Resize(p.candidates.right, len(rows))
		for i := range rows {
			p.candidates.right[i] = uint32(i)
		}
		return p.consider(pairs{rows, p.candidates.right})
	})
}

// hold makes a copy of what an index found, followed by a row of NULLs, the right side.
func (p *Prober) hold(found *vector.Batch) {
	p.right = vector.NewBatch(len(p.RightColumns)) // They become dictionaries, so need new pointers.
	if found != nil {
		p.right.Rows = found.Rows
	}
	for i, column := range p.fetched.Columns {
		if column.Reset(vector.FormOf(p.RightColumns[i].Typ.Kind)); found != nil {
			column.Append(found.Columns[i])
		}
		column.AppendNull()
		p.right.Columns[i].View(column, 0, column.Len())
	}
}

// consider tests candidates against the other conditions, and accepts those that pass.
func (p *Prober) consider(c pairs) error {
	if len(c.left) == 0 {
		return nil
	}
	if p.condition != nil {
		keep, err := p.condition.Select(p.forCondition.assemble(p, c))
		if err != nil {
			return err
		}
		p.kept.left, p.kept.right = eval.Narrow(p.kept.left, c.left, keep), mem.Resize(p.kept.right, len(keep))
		vector.Pick(p.kept.right, c.right, keep)
		c = p.kept
	}
	if len(c.left) > 0 {
		if err := p.accept(c); err != nil {
			return err
		}
	}
	select { // One left batch can make any number of pairs.
	case <-p.ctx.Done():
		return p.ctx.Err()
	default:
		return nil
	}
}

// assembler builds a batch of some of both sides' columns for pairs of rows.
type assembler struct {
	left, right []int // Each column's place in its side, or -1; the mark is in neither.
	own         []vector.Vector
	out         vector.Batch
}

func (j *Join) newAssembler(columns []*plan.Column) *assembler {
	a := &assembler{own: make([]vector.Vector, len(columns))}
	a.out.Columns = make([]*vector.Vector, len(columns))
	for _, column := range columns {
		a.left, a.right = append(a.left, slices.Index(j.leftColumns, column)), append(a.right, slices.Index(j.RightColumns, column))
	}
	return a
}

func (a *assembler) assemble(p *Prober, c pairs) *vector.Batch {
	everyRowOnce := len(c.left) == p.left.Rows && mem.String(mem.Cast[byte](c.left)) == mem.String(mem.Cast[byte](vector.All(len(c.left))))
	for i := range a.own {
		switch a.out.Columns[i] = &a.own[i]; {
		case a.right[i] >= 0:
			a.own[i].ViewCodes(c.right, p.right.Columns[a.right[i]])
		case a.left[i] < 0:
			a.own[i].ViewCodes(p.marks, p.truth)
		case everyRowOnce:
			a.out.Columns[i] = p.left.Columns[a.left[i]]
		default:
			vector.Gather(&a.own[i], p.left.Columns[a.left[i]], c.left)
		}
	}
	a.out.Rows = len(c.left)
	return &a.out
}
