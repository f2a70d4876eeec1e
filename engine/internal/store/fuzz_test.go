package store

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/store/disk/disktest"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// FuzzRecord gives a log any JSON, with right checksums so that the checks behind them are reached.
// The database must then be refused, or be safe to read and change.
func FuzzRecord(f *testing.F) {
	folder := disktest.New()
	c := open(f, folder)
	must(f, c.create())
	must(f, c.insert(bulk(0, 20)))
	must(f, c.change(func(key int64, _ string) bool { return key%3 > 0 }, contents{50: "a", 51: "b", 52: "c"}))
	must(f, c.change(func(key int64, _ string) bool { return key == 51 }, nil))
	c.EraseHistory()
	must(f, c.commit())
	log := *c.store.log
	log.end = headSize
	text, end, err := log.readRecord(c.store.log.end, true)
	must(f, err)
	start := end - int64(len(text))

	f.Add(text)
	for _, number := range regexp.MustCompile(`-?\d+`).FindAllIndex(text, -1) {
		for _, other := range []string{"-1", "0", "2", "131072", "9223372036854775807"} {
			f.Add(slices.Concat(text[:number[0]], []byte(other), text[number[1]:]))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		copied := folder.AfterPowerCut(rand.New(rand.NewPCG(1, 2)))
		opened, err := copied.Open(log.name, true)
		must(t, err)
		var head []byte
		for _, word := range []uint64{uint64(start - headSize - recordHeadSize), uint64(len(text)), 0, xxh3.Hash(text)} {
			head = binary.LittleEndian.AppendUint64(head, word)
		}
		_, _ = opened.WriteAt(withChecksum(head), headSize)
		_, _ = opened.WriteAt(text, start)
		must(t, (&logFile{file: &file{File: opened}}).writeHead(logHead{confirmed: start + int64(len(text))}))
		s, err := Open(copied, "db", mem.NewBudget(smallBudget))
		if err != nil {
			wantCode(t, err, damagedFile)
			return
		}
		defer s.Close()
		if err := exercise(client{s.Begin(), t.Context()}); sqlerr.Is(err, sqlerr.Internal) {
			t.Fatal(err)
		}
	})
}

// exercise reads each table, and deletes half of its rows.
func exercise(c client) error {
	defer c.Rollback()
	err := c.do(func() error {
		for id, t := range c.base.tables {
			if err := c.store.checkKeys(c.ctx, t, t.parts); err != nil {
				return err
			}
			w, _ := c.Write(c.ctx, id)
			last := len(t.Schema.Columns)
			err := t.eachBatch(c.ctx, t.parts, positionsUpTo(last+1), func(_ *cursor, b *vector.Batch) error {
				var first vector.Vector
				first.View(b.Clone().Columns[last], 0, (b.Rows+1)/2)
				return w.Delete(&first)
			})
			if err = cmp.Or(err, w.Finish()); err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(err, c.commit())
}
