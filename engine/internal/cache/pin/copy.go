package pin

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// A copy holds some of its object's aligned blocks. Numbers are little-endian:
//
//	header's length (8) | its checksum (8) | header, as JSON | each block: bytes, checksum (8)
//
// A block's checksum is seeded with the header's, so it fits no other copy.
const (
	blockBytes     = 64 << 10
	checksumBytes  = 8
	preambleBytes  = 16
	maxHeaderBytes = 16 << 20

	blocksPerRequest = 64
	filesAtOnce      = 8
)

// Copy describes what is pinned of one version of a file.
type Copy struct {
	URI, Store string
	objstore.Object
	Columns []string   `json:",omitempty"` // Nil for the whole file.
	Runs    [][2]int64 // Ranges [from, to) of block numbers, ascending.

	path      string
	seed      uint64
	dataStart int64
}

// Covers reports whether the columns are all pinned.
func (c *Copy) Covers(columns []string) bool {
	return c.Columns == nil || !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(c.Columns, name) })
}

// Bytes returns how many of the object's bytes the copy holds.
func (c *Copy) Bytes() (bytes int64) {
	for _, run := range c.Runs {
		bytes += min(run[1]*blockBytes, c.Size) - run[0]*blockBytes
	}
	return bytes
}

// place returns where a block lies in the copy.
func (c *Copy) place(block int64) (offset int64, ok bool) {
	var before int64
	for _, run := range c.Runs {
		if block >= run[0] && block < run[1] {
			return c.dataStart + (before+block-run[0])*(blockBytes+checksumBytes), true
		}
		before += run[1] - run[0]
	}
	return 0, false
}

// readCopy returns nil if there is no sound copy at path.
func readCopy(path string) *Copy {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var preamble [preambleBytes]byte
	_, err = file.ReadAt(preamble[:], 0)
	length := binary.LittleEndian.Uint64(preamble[:])
	if err != nil || length > maxHeaderBytes {
		return nil
	}
	header := make([]byte, length)
	c := &Copy{path: path, seed: binary.LittleEndian.Uint64(preamble[8:]), dataStart: preambleBytes + int64(length)}
	if _, err := file.ReadAt(header, preambleBytes); err != nil || xxh3.Hash(header) != c.seed || json.Unmarshal(header, c) != nil {
		return nil
	}
	return c
}

func (t *Table) pathOf(store objstore.Store, key string) string {
	return filepath.Join(t.dir, digest(store.ID(), key)+copySuffix)
}

// Find returns the copy of an object's version, or nil.
func (t *Table) Find(store objstore.Store, object objstore.Object) *Copy {
	if c := readCopy(t.pathOf(store, object.Key)); c != nil && c.Version == object.Version && c.Size == object.Size {
		return c
	}
	return nil
}

// Copies returns the table's copies.
func (t *Table) Copies() (copies []*Copy) {
	for _, info := range t.files(copySuffix) {
		if c := readCopy(filepath.Join(t.dir, info.Name())); c != nil {
			copies = append(copies, c)
		}
	}
	return copies
}

// Wanted is a file to pin.
type Wanted struct {
	Store objstore.Store
	objstore.Object
	Columns []string // Nil for the whole file.
	Ranges  []format.Range
}

func (w *Wanted) plan() *Copy {
	c := &Copy{URI: objstore.Redact(w.Store.URI(w.Key)), Store: digest(w.Store.ID()), Object: w.Object, Columns: w.Columns}
	var runs [][2]int64
	for _, r := range w.Ranges {
		if from, to := max(r.Offset, 0), min(r.End(), w.Size); from < to {
			runs = append(runs, [2]int64{from / blockBytes, (to + blockBytes - 1) / blockBytes})
		}
	}
	slices.SortFunc(runs, func(a, b [2]int64) int { return int(a[0] - b[0]) })
	for _, run := range runs {
		if last := len(c.Runs) - 1; last >= 0 && run[0] <= c.Runs[last][1] {
			c.Runs[last][1] = max(c.Runs[last][1], run[1])
		} else {
			c.Runs = append(c.Runs, run)
		}
	}
	return c
}

// IsOf reports whether the copy is of a store's object.
func (c *Copy) IsOf(store objstore.Store, object objstore.Object) bool {
	return c.Key == object.Key && c.Version == object.Version && c.Store == digest(store.ID())
}

// Add copies files, in place of any copies of them, and tells done of each. If they would pass the
// limit it copies none. It returns their bytes.
func (t *Table) Add(ctx context.Context, files []Wanted, done func()) (bytes int64, err error) {
	err = t.disk.change(ctx, func() error {
		copies, headers := make([]*Copy, len(files)), make([][]byte, len(files))
		used, limit := t.disk.used(), t.disk.Limit()
		var growth int64
		for i := range files {
			c := files[i].plan()
			if headers[i], err = json.Marshal(c); err != nil {
				return err
			}
			c.path, copies[i], bytes = t.pathOf(files[i].Store, c.Key), c, bytes+c.Bytes()
			growth += preambleBytes + int64(len(headers[i])) + c.Bytes() + (c.Bytes()+blockBytes-1)/blockBytes*checksumBytes
			if old, err := os.Stat(c.path); err == nil {
				growth -= old.Size()
			}
		}
		if used+growth > limit {
			return sqlerr.New(cacheFull, "pinning that takes %d bytes, and the cache on disk has %d of its %d free", growth, max(limit-used, 0), limit).
				WithHint("Pin fewer columns or partitions, unpin another table, or raise the limit with %%cache limit SIZE.")
		}
		for _, abandoned := range t.files(partSuffix) { // Left by a process that was killed.
			_ = os.Remove(filepath.Join(t.dir, abandoned.Name()))
		}
		t.Refreshed = time.Now().UTC()
		if err := t.save(); err != nil {
			return err
		}
		return parallel.For(ctx, filesAtOnce, len(files), func(_, i int) error {
			defer done()
			return replace(copies[i].path, func(file *os.File) error { return copies[i].write(ctx, file, headers[i], files[i].Store) })
		})
	})
	return bytes, err
}

func (c *Copy) write(ctx context.Context, file *os.File, header []byte, from objstore.Store) error {
	c.seed = xxh3.Hash(header)
	out := append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), c.seed), header...)
	buffer := make([]byte, min(blocksPerRequest*blockBytes, c.Size))
	for _, run := range c.Runs {
		for block := run[0]; block < run[1]; {
			data := buffer[:min(int64(len(buffer)), min(run[1]*blockBytes, c.Size)-block*blockBytes)]
			if err := from.ReadAt(ctx, c.Object, data, block*blockBytes); err != nil {
				return err
			}
			for part := range slices.Chunk(data, blockBytes) {
				out = binary.LittleEndian.AppendUint64(append(out, part...), c.checksum(block, part))
				block++
			}
			if _, err := file.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	return nil
}

func (c *Copy) checksum(block int64, data []byte) uint64 {
	return xxh3.HashSeed(data, c.seed+uint64(block))
}
