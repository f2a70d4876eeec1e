package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/internal/store/disk/disktest"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// workload is transactions that between them take every path to the disk.
var workload = []func(client) error{
	client.create,
	func(c client) error { return c.insert(contents{1: "a", 2: "b"}) },
	func(c client) error { return c.insert(bulk(100, 700)) },
	func(c client) error { return c.update(2, "c") },
	func(c client) error { c.EraseHistory(); return c.update(1, "d") },
	func(c client) error {
		return c.change(func(k int64, _ string) bool { return k >= 100 && k%8 != 0 }, contents{3: "e"})
	},
	client.drop,
	client.create,
}

// rehearse returns the table after each number of commits, and the steps that the workload takes.
func rehearse(t *testing.T) (states []contents, steps int) {
	folder := disktest.New()
	c := open(t, folder)
	states = append(states, nil)
	for _, transaction := range workload {
		must(t, transaction(c))
		must(t, c.commit())
		rows, err := c.read()
		must(t, err)
		states = append(states, rows)
	}
	steps, _ = folder.Counts()
	return states, steps
}

// runUntilFault returns the number of commits that were acknowledged.
func runUntilFault(t *testing.T, folder disk.Folder) (acknowledged int) {
	s, err := Open(folder, "db", mem.NewBudget(smallBudget))
	if err != nil {
		return 0
	}
	c := client{s.Begin(), t.Context()}
	defer c.close()
	for _, transaction := range workload {
		if transaction(c) != nil || c.commit() != nil {
			break
		}
		acknowledged++
	}
	return acknowledged
}

func TestCrashAtEveryStep(t *testing.T) {
	states, steps := rehearse(t)
	random := rand.New(rand.NewPCG(1, 2))
	for step := range steps + 1 {
		folder := disktest.New()
		folder.Fail(step, math.MaxInt32)
		acknowledged := runUntilFault(t, folder)
		folder.Fail(0, 0)
		var outcomes []*disktest.Folder
		for range 6 {
			outcomes = append(outcomes, folder.AfterPowerCut(random))
		}
		for _, after := range append(outcomes, folder) { // The last is a killed process: its writes all survive.
			c := open(t, after)
			rows, err := c.read()
			if err != nil || !slices.ContainsFunc(states[acknowledged:min(acknowledged+2, len(states))], rows.equal) {
				t.Fatalf("crash at step %d, after %d commits: %d rows, %v", step, acknowledged, len(rows), err)
			}
			if strays := c.store.strays(); len(strays) > 0 {
				t.Fatalf("crash at step %d leaves %v", step, strays)
			}
			if rows == nil {
				rows = contents{}
				must(t, c.create())
			}
			rows[-1] = "later"
			must(t, c.insert(contents{-1: "later"}))
			must(t, c.commit())
			open(t, after.AfterPowerCut(random)).want(t, rows)
		}
	}
}

func TestFullDiskFailsOnlyTheStatement(t *testing.T) {
	states, steps := rehearse(t)
	random := rand.New(rand.NewPCG(3, 4))
	for step := range steps {
		folder := disktest.New()
		c := open(t, folder)
		folder.Fail(step, 1)
		for done, transaction := range workload {
			err := transaction(c)
			if err == nil {
				err = c.commit()
			}
			if err != nil {
				wantCode(t, err, cannotWrite)
				c.Rollback()
				c.want(t, states[done])
				open(t, folder.AfterPowerCut(random)).want(t, states[done])
				must(t, transaction(c))
				must(t, c.commit())
			}
			c.want(t, states[done+1])
			open(t, folder.AfterPowerCut(random)).want(t, states[done+1])
		}
	}
}

func TestSmallCommitTakesOneSyncAndLeavesTheTableAlone(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.create())
	must(t, c.insert(bulk(0, 3000)))
	must(t, c.commit())
	c.close()
	_, syncsBefore := folder.Counts()
	_, before := filesIn(t, folder)
	c = open(t, folder)
	if used := c.store.pool.budget.Used(); used != 0 {
		t.Errorf("opening loaded %d bytes", used)
	}
	must(t, c.update(7, "changed"))
	must(t, c.commit())
	_, syncs := folder.Counts()
	if _, after := filesIn(t, folder); syncs-syncsBefore != 1 || after-before > 1024 {
		t.Errorf("the commit took %d syncs and %d bytes", syncs-syncsBefore, after-before)
	}
}

func TestDeadRowsAreReclaimed(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.create())
	want := bulk(0, 3000)
	must(t, c.insert(want))
	must(t, c.commit())
	_, full := filesIn(t, folder)
	doomed := func(key int64, _ string) bool { return key%10 != 0 }
	must(t, c.change(doomed, nil))
	must(t, c.commit())
	maps.DeleteFunc(want, doomed)
	if _, bytes := filesIn(t, folder); bytes > full/5 {
		t.Errorf("a tenth of the rows takes %d bytes of %d", bytes, full)
	}
	for i := range 2500 {
		want[0] = fmt.Sprint(i)
		must(t, c.update(0, want[0]))
		must(t, c.commit())
	}
	if records := c.store.log.records; records > 1100 {
		t.Errorf("the log has grown to %d records", records)
	}
	open(t, folder).want(t, want)
	must(t, c.drop())
	must(t, c.commit())
	if names, _ := filesIn(t, folder); len(names) != 1 || c.store.pool.budget.Used() != 0 {
		t.Errorf("with no table there are still %v and %d bytes of memory", names, c.store.pool.budget.Used())
	}
}

func edit(t *testing.T, folder disk.Folder, name string, change func(data []byte)) {
	f, err := folder.Open(name, true)
	must(t, err)
	size, _ := f.Size()
	data := make([]byte, size)
	_, err = f.ReadAt(data, 0)
	must(t, err)
	change(data)
	_, err = f.WriteAt(data, 0)
	must(t, err)
}

func TestDamageIsCaughtAndNamed(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.create())
	must(t, c.insert(bulk(0, 400)))
	must(t, c.insert(contents{-1: "in the log"}))
	must(t, c.commit())
	must(t, c.store.log.Sync())
	random := rand.New(rand.NewPCG(5, 6))
	names, _ := filesIn(t, folder)
	for _, name := range slices.Repeat(names, 150) {
		copied := folder.AfterPowerCut(random)
		edit(t, copied, name, func(data []byte) { data[random.IntN(len(data))] ^= 1 << random.IntN(8) })
		s, err := Open(copied, "db", mem.NewBudget(smallBudget))
		if err == nil {
			_, err = client{s.Begin(), t.Context()}.read()
		}
		if !sqlerr.Is(err, damagedFile) && !sqlerr.Is(err, newerFormat) || !strings.Contains(err.Error(), name) {
			t.Fatalf("a flipped bit in %s gives %v", name, err)
		}
	}
}

func TestMissingFileFailsOnlyItsTable(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.create())
	must(t, c.insert(bulk(0, 400)))
	must(t, c.commit())
	c.store.remove(slices.Collect(maps.Keys(c.store.files))...)
	c = open(t, folder)
	_, err := c.read()
	wantCode(t, err, damagedFile)
	must(t, c.drop())
	must(t, c.commit())
}

func TestLostLogIsNotTakenForANewDatabase(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.create())
	must(t, c.insert(bulk(0, 400)))
	must(t, c.commit())
	must(t, folder.Remove(logName(1)))
	_, err := Open(folder, "db", mem.NewBudget(smallBudget))
	wantCode(t, err, damagedFile)
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	folder := disktest.New()
	open(t, folder).close()
	edit(t, folder, logName(1), func(data []byte) { binary.LittleEndian.PutUint32(data[8:], FormatVersion+1) })
	before, _ := folder.Counts()
	_, err := Open(folder, "db", mem.NewBudget(smallBudget))
	wantCode(t, err, newerFormat)
	if steps, _ := folder.Counts(); steps != before {
		t.Errorf("the refusal took %d steps on the disk", steps-before)
	}
}

func TestErasedEntryLeavesNoTrace(t *testing.T) {
	folder := disktest.New()
	c := open(t, folder)
	must(t, c.do(func() error { return c.Put("secret", "swordfish") }))
	must(t, c.commit())
	must(t, c.do(func() error { c.Remove("secret"); c.EraseHistory(); return nil }))
	must(t, c.commit())
	names, _ := filesIn(t, folder)
	for _, name := range names {
		edit(t, folder, name, func(data []byte) {
			if bytes.Contains(data, []byte("swordfish")) {
				t.Errorf("%s still holds the secret", name)
			}
		})
	}
}
