// Package pin is the Lake Cache on disk: copies of the files, or of the parts of them, that the
// user has pinned. They outlive the process, and several processes may use them at once.
//
// A copy belongs to one version of one object, and is served only after the store has confirmed,
// with the reader's own credential, that this version is still there. A copy appears whole or not
// at all. Each block has a checksum, and one that is damaged is read from the store instead, so
// nothing here can change an answer. Nothing is evicted: what would pass the cap is refused.
//
//	pinned/          for its owner only
//	  lock  limit
//	  <table>/       table.json, and a <file>.copy for each file
package pin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	cacheFull  sqlerr.Code = 1536
	fileFailed sqlerr.Code = 29283

	defaultLimit = 10 << 30
	stateName    = "table.json"
	copySuffix   = ".copy"
	partSuffix   = ".part"
)

// Disk is the cache's folder.
type Disk struct{ dir string }

// Open returns the cache in dir or, for "", in LAKEBOOK_CACHE_DIR or the user's cache folder. It
// touches nothing.
func Open(dir string) Disk {
	if dir == "" {
		dir = os.Getenv("LAKEBOOK_CACHE_DIR")
	}
	if dir == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return Disk{}
		}
		dir = filepath.Join(caches, "lakebook")
	}
	return Disk{filepath.Join(dir, "pinned")}
}

// isPrivate reports whether the folder exists, and only its owner can have written in it.
func (d Disk) isPrivate() bool {
	info, err := os.Stat(d.dir)
	return err == nil && (info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows")
}

// change runs an edit while no other process makes one.
func (d Disk) change(ctx context.Context, edit func() error) error {
	if d.dir == "" {
		return sqlerr.New(fileFailed, "this user has no cache folder").WithHint("Name one in LAKEBOOK_CACHE_DIR.")
	}
	if err := errors.Join(os.MkdirAll(d.dir, 0o700), os.Chmod(d.dir, 0o700)); err != nil {
		return d.explain(err)
	}
	lock := flock.New(filepath.Join(d.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return d.explain(err)
	}
	defer func() { _ = lock.Close() }()
	return d.explain(edit())
}

func (d Disk) explain(err error) error {
	_, isKnown := errors.AsType[*sqlerr.Error](err)
	if err == nil || isKnown || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return sqlerr.New(fileFailed, "cannot change the cache in %s: %w", d.dir, err).
		WithHint("Make room there, or name another folder in LAKEBOOK_CACHE_DIR.")
}

// Limit returns the most bytes that the copies may take.
func (d Disk) Limit() int64 {
	var limit int64
	if !d.isPrivate() || readJSON(filepath.Join(d.dir, "limit"), &limit) != nil {
		return defaultLimit
	}
	return limit
}

// SetLimit changes the limit for every process. It refuses one below what is pinned.
func (d Disk) SetLimit(ctx context.Context, bytes int64) error {
	return d.change(ctx, func() error {
		if used := d.used(); used > bytes {
			return sqlerr.New(cacheFull, "the cache on disk holds %d bytes, which is more than %d", used, bytes).WithHint("Unpin some tables first.")
		}
		return writeJSON(filepath.Join(d.dir, "limit"), bytes)
	})
}

func (d Disk) used() (bytes int64) {
	for _, t := range d.Tables() {
		bytes += t.Bytes()
	}
	return bytes
}

// Table is the cache of one table, which need not exist.
type Table struct {
	State
	Exists bool

	disk Disk
	dir  string
}

// State is what is recorded of a table's cache.
type State struct {
	Name, Location string
	Disabled       bool      `json:",omitempty"`
	Refreshed      time.Time `json:",omitzero"`
}

// Table returns the cache of the table with a name and a location, in whichever database.
func (d Disk) Table(name, location string) *Table {
	location = objstore.Redact(location)
	t := d.table(digest(name, location))
	t.Name, t.Location = name, location
	return t
}

func (d Disk) table(folder string) *Table {
	t := &Table{disk: d, dir: filepath.Join(d.dir, folder)}
	t.Exists = d.isPrivate() && readJSON(filepath.Join(t.dir, stateName), &t.State) == nil
	return t
}

// Tables returns the caches that exist.
func (d Disk) Tables() (tables []*Table) {
	entries, _ := os.ReadDir(d.dir) // What cannot be listed cannot be served either.
	for _, entry := range entries {
		if t := d.table(entry.Name()); t.Exists {
			tables = append(tables, t)
		}
	}
	return tables
}

// ID tells the caches of tables with one name apart.
func (t *Table) ID() string { return filepath.Base(t.dir) }

// Bytes returns what the table's copies take.
func (t *Table) Bytes() (bytes int64) {
	for _, info := range t.files(copySuffix) {
		bytes += info.Size()
	}
	return bytes
}

func (t *Table) files(suffix string) (found []fs.FileInfo) {
	entries, _ := os.ReadDir(t.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), suffix) {
			found = append(found, info)
		}
	}
	return found
}

// Save records the state, and so creates the cache if need be.
func (t *Table) Save(ctx context.Context) error { return t.disk.change(ctx, t.save) }

func (t *Table) save() error {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return err
	}
	t.Exists = true
	return writeJSON(filepath.Join(t.dir, stateName), t.State)
}

// Drop removes the cache and its copies.
func (t *Table) Drop(ctx context.Context) error {
	return t.disk.change(ctx, func() error { return os.RemoveAll(t.dir) })
}

// Remove deletes the copies that are picked, and any that are damaged. It returns how many.
func (t *Table) Remove(ctx context.Context, picks func(*Copy) bool) (removed int, err error) {
	err = t.disk.change(ctx, func() error {
		for _, info := range t.files(copySuffix) {
			path := filepath.Join(t.dir, info.Name())
			if held := readCopy(path); held == nil || picks(held) {
				if err := os.Remove(path); err != nil {
					return err
				}
				removed++
			}
		}
		return nil
	})
	return removed, err
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON(path string, value any) error {
	return replace(path, func(file *os.File) error { return json.NewEncoder(file).Encode(value) })
}

// replace makes a file appear at once. It is not synced: what a crash spoils fails its checks.
func replace(path string, write func(*os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "*"+partSuffix)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
