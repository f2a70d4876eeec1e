package engine

import (
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Settings are the switches of execution: workers, batch size, and the fast paths. None of
// them changes an answer.
type Settings = config.Settings

// Options says how to open a database. The zero value gives an empty, temporary one.
type Options struct {
	Dir         string // The folder of a durable database, which is created if need be.
	MemoryLimit int64  // Bytes; 0 for a safe share of the machine or container.
	Settings    Settings
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	dir      string
	settings Settings
	budget   *mem.Budget
}

// Open opens a database. It reads no rows: those are loaded when a statement needs them.
func Open(options Options) (*DB, error) {
	return &DB{dir: options.Dir, settings: options.Settings, budget: mem.NewBudget(options.MemoryLimit)}, nil
}

// OpenOther opens the database in dir, or a temporary one if dir is empty. It shares this
// one's endpoints, memory limit and Lake Cache.
func (db *DB) OpenOther(dir string) (*DB, error) {
	return &DB{dir: dir, settings: db.settings, budget: db.budget}, nil
}

// Close closes the database, once its sessions are closed. A temporary one is then gone.
func (db *DB) Close() error { return nil }

// Dir returns the folder of a durable database, and "" for a temporary one.
func (db *DB) Dir() string { return db.dir }

// Memory returns the bytes in use, caches included, and the limit.
func (db *DB) Memory() (used, limit int64) { return db.budget.Used(), db.budget.Limit() }

// SetMemoryLimit changes the limit; 0 restores the default.
func (db *DB) SetMemoryLimit(bytes int64) { db.budget.SetLimit(bytes) }

// CacheStats describes the Lake Cache.
type CacheStats struct {
	Bytes        int64
	Hits, Misses int64 // Column chunks.
}

// CacheStats returns the state of the Lake Cache.
func (db *DB) CacheStats() CacheStats { return CacheStats{} }

// ClearCache empties the Lake Cache. Settings.NoCache turns it off.
func (db *DB) ClearCache() {}

func notWired() error { return sqlerr.New(sqlerr.Unimplemented, "the engine cannot run statements yet") }
