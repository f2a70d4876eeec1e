package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// linker finds, for one worker, the keys that repeat earlier ones. It trusts the tags at first, and
// checks afterwards in the keys' own order, where one side of each pair is no cache miss.
type linker struct {
	*merger
	slots []uint64

	byTable []repeats
	used    []int // Those of byTable that are not empty.
	check   verifier
}

// repeats is rows of a batch, each beside the number of a key that it should equal.
type repeats struct {
	rows vector.Selection
	ids  []uint32
}

// link notes the first occurrence of each key of a partition. If careful, it compares the keys.
func (l *linker) link(entries []uint64, careful bool) {
	l.slots = mem.ZeroExtend(l.slots[:0], 2<<bits.Len(uint(len(entries))))
	slots, probe := l.slots, taggedSlots{words: l.slots, regionMask: uint64(len(l.slots) - 1)}
	for _, entry := range entries {
		tag, position := entry>>32, uint32(entry)-1
		at := probe.seek(tag&probe.regionMask, tag)
		for careful && slots[at] != 0 && !l.equal(int(position), int(uint32(slots[at])-1)) {
			at = probe.seek(probe.after(at), tag)
		}
		if slots[at] != 0 || careful {
			l.earlier[position] = uint32(slots[at])
		}
		if slots[at] == 0 {
			slots[at] = entry
		}
	}
}

// locate returns the run that has a position, and the key's number in its table.
func (m *merger) locate(position int) (*Run, int) {
	at := m.runsAt[position>>runsAtShift]
	for int(at+1) < len(m.runs) && m.runs[at+1].position <= position {
		at++
	}
	run := &m.runs[at]
	return run, run.From + position - run.position
}

func (m *merger) equal(a, b int) bool {
	first, i := m.locate(a)
	second, j := m.locate(b)
	return sameKey(first.Table.Keys.Columns, i, second.Table.Keys.Columns, j)
}

// verify reports the places in a run of the keys that were linked to different ones.
func (l *linker) verify(run *Run, mistaken func(place int)) {
	for first, keys := range parts(run.Table.Keys, run.From, run.To) {
		from := first - run.From
		links := l.earlier[run.position+from:][:keys.Rows]
		l.sortByTable(links)
		for _, table := range l.used {
			r := &l.byTable[table]
			if !l.check.allMatch(keys.Columns, r.rows, l.tables[table].Keys.Columns, r.ids) {
				for _, row := range r.rows {
					if !l.equal(run.position+from+int(row), int(links[row]-1)) {
						mistaken(from + int(row))
					}
				}
			}
			r.rows, r.ids = r.rows[:0], r.ids[:0]
		}
	}
}

func (l *linker) sortByTable(links []uint32) {
	l.byTable, l.used = mem.ZeroExtend(l.byTable, len(l.tables)), l.used[:0]
	for row, link := range links {
		if link == 0 {
			continue
		}
		earlier, id := l.locate(int(link - 1))
		r := &l.byTable[earlier.table]
		if len(r.rows) == 0 {
			l.used = append(l.used, earlier.table)
		}
		r.rows, r.ids = append(r.rows, uint16(row)), append(r.ids, uint32(id))
	}
}
