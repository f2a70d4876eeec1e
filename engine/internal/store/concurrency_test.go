package store

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/internal/store/disk/disktest"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// twoProcesses opens one database twice, with rows 1 and 2 in its table.
func twoProcesses(t *testing.T) (a, b client) {
	folder := disktest.New()
	a, b = open(t, folder), open(t, folder)
	must(t, a.create())
	must(t, a.insert(contents{1: "one", 2: "two"}))
	must(t, a.commit())
	return a, b
}

func TestLaterOfTwoConflictingWritersFails(t *testing.T) {
	update := func(c client) error { return c.update(1, "changed") }
	insert := func(c client) error { return c.insert(contents{3: "new"}) }
	truncate := func(c client) error { return c.do(func() error { c.Truncate(c.id()); return nil }) }
	for name, pair := range map[string][2]func(client) error{
		"same row": {update, update}, "same key": {insert, insert}, "dropped": {client.drop, insert},
		"truncated": {truncate, update}, "altered after a change": {insert, truncate}, "same entry": {client.drop, client.drop},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := twoProcesses(t)
			must(t, pair[0](a))
			must(t, pair[1](b))
			must(t, a.commit())
			want, err := a.read()
			must(t, err)
			_, err = b.read()
			must(t, err)
			wantCode(t, b.commit(), cannotSerialize)
			b.want(t, want)
		})
	}
}

func TestWritersOfOtherRowsBothCommitAcrossRewrites(t *testing.T) {
	a, b := twoProcesses(t)
	must(t, b.update(2, "mine"))
	a.want(t, contents{1: "one", 2: "two"})
	want := contents{1: "one", 2: "mine"}
	for key := int64(10); key < 40; key++ { // Enough for the segment with row 2 to be merged, and the log replaced.
		want[key] = "theirs"
		must(t, a.insert(contents{key: "theirs"}))
		a.EraseHistory()
		must(t, a.commit())
	}
	b.want(t, want)
	must(t, b.commit())
	a.want(t, want)
}

func TestSnapshotOutlivesItsFiles(t *testing.T) {
	a, b := twoProcesses(t)
	must(t, a.insert(bulk(10, 1000)))
	must(t, a.commit())
	rows := 0
	must(t, b.do(func() error {
		must(t, a.drop())
		a.EraseHistory()
		must(t, a.commit())
		return b.each(func(int64, string, int64) { rows++ })
	}))
	if b.want(t, nil); rows != 1002 {
		t.Errorf("the snapshot has %d rows, want 1002", rows)
	}
}

func TestOpenTransactionKeepsItsFilesFromASweep(t *testing.T) {
	a, _ := twoProcesses(t)
	want := bulk(10, 1000)
	must(t, a.insert(want))
	open(t, a.store.folder)
	must(t, a.commit())
	want[1], want[2] = "one", "two"
	open(t, a.store.folder).want(t, want)
}

func TestRacingCountersLoseNoCommit(t *testing.T) {
	const writers, increments = 4, 25
	folder, err := disk.OS(t.TempDir())
	must(t, err)
	first := open(t, folder)
	defer first.close()
	must(t, first.create())
	must(t, first.insert(contents{0: "0"}))
	must(t, first.commit())
	var group errgroup.Group
	for range writers {
		c := open(t, folder)
		defer c.close()
		group.Go(func() error {
			for done := 0; done < increments; {
				rows, err := c.read()
				if err == nil { // If the counter has moved on, this deletes nothing, and breaks the key.
					seen := rows[0]
					err = c.change(func(_ int64, value string) bool { return value == seen }, contents{0: seen + "+"})
				}
				if done%10 == 0 {
					c.EraseHistory()
				}
				if err == nil {
					err = c.commit()
				}
				if err == nil {
					done++
				} else if !sqlerr.Is(err, cannotSerialize) && !sqlerr.Is(err, sqlerr.UniqueViolated) {
					return err
				}
			}
			return nil
		})
	}
	must(t, group.Wait())
	first.want(t, contents{0: "0" + strings.Repeat("+", writers*increments)})
}

// TestRandomChangesMatchAModel has a budget too small for the table, so blocks come and go.
func TestRandomChangesMatchAModel(t *testing.T) {
	for name, c := range map[string]client{"durable": open(t, disktest.New()), "temporary": {Temporary(mem.NewBudget(smallBudget)).Begin(), t.Context()}} {
		random := rand.New(rand.NewPCG(7, 8))
		must(t, c.create())
		must(t, c.commit())
		committed, model := contents{}, contents{}
		for step := range 120 {
			modulus, rows := 1+random.Int64N(40), bulk(random.Int64N(30_000), 1<<random.IntN(11))
			doomed := func(key int64, _ string) bool { return step%3 == 0 && key%modulus == 1 }
			next := maps.Clone(model)
			maps.DeleteFunc(next, doomed)
			kept := len(next)
			maps.Copy(next, rows)
			if err := c.change(doomed, rows); len(next) < kept+len(rows) {
				wantCode(t, err, sqlerr.UniqueViolated)
			} else {
				must(t, err)
				model = next
			}
			switch random.IntN(10) {
			case 0:
				c.Rollback()
				model = committed
			case 1, 2:
				must(t, c.commit())
				committed = model
				c.want(t, model)
			}
		}
		budget := c.store.pool.budget
		if c.close(); budget.Used() != 0 || len(c.store.pool.scratch) != 0 {
			t.Errorf("%s: closing leaves %d bytes and %d scratch files", name, budget.Used(), len(c.store.pool.scratch))
		}
	}
}
