package engine

import (
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const cannotOpen sqlerr.Code = 1157

// Settings are the switches of execution: workers, batch size, and the fast paths. None of
// them changes an answer.
type Settings = config.Settings

// Options says how to open a database. The zero value gives an empty, temporary one.
type Options struct {
	Dir         string // The folder of a durable database, which is created if need be.
	MemoryLimit int64  // Bytes; 0 for half of what the machine or container has.
	CacheDir    string // Where pinned files are kept; "" for LAKEBOOK_CACHE_DIR, or else the user's cache folder.
	Settings    Settings
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	*surroundings
	dir   string
	store *store.Store
	close sync.Once

	operations dbms.Operations
}

// surroundings is what databases that were opened from one another share.
type surroundings struct {
	settings Settings
	budget   *mem.Budget
	objects  *objstore.Client
	lake     *lake.Lake
	users    atomic.Int32
}

// Open opens a database. It reads no rows: those are loaded when a statement needs them.
func Open(options Options) (*DB, error) {
	s := &surroundings{settings: options.Settings, budget: mem.NewBudget(orDefaultLimit(options.MemoryLimit)), objects: objstore.New(objstore.Options{})}
	s.lake = lake.New(s.objects, s.budget, pin.Open(options.CacheDir))
	return s.open(options.Dir)
}

// OpenOther opens the database in dir, or a temporary one if dir is empty. It shares this
// one's endpoints, memory limit and Lake Cache.
func (db *DB) OpenOther(dir string) (*DB, error) { return db.open(dir) }

func (s *surroundings) open(dir string) (*DB, error) {
	db := &DB{surroundings: s, dir: dir}
	if dir == "" {
		db.store = store.Temporary(s.budget)
	} else if folder, err := disk.OS(dir); err != nil {
		return nil, sqlerr.New(cannotOpen, "cannot open the database in %s: %w", dir, err)
	} else if db.store, err = store.Open(folder, dir, s.budget); err != nil {
		return nil, sqlerr.From(err)
	}
	s.users.Add(1)
	return db, nil
}

// Close closes the database, once its sessions are closed. A temporary one is then gone.
func (db *DB) Close() error {
	db.close.Do(func() {
		db.store.Close()
		if db.users.Add(-1) == 0 {
			db.ClearCache()
			db.objects.Close()
		}
	})
	return nil
}

// Dir returns the folder of a durable database, and "" for a temporary one.
func (db *DB) Dir() string { return db.dir }

// Memory returns the bytes in use, caches included, and the limit.
func (db *DB) Memory() (used, limit int64) { return db.budget.Used(), db.budget.Limit() }

// SetMemoryLimit changes the limit; 0 restores the default.
func (db *DB) SetMemoryLimit(bytes int64) { db.budget.SetLimit(orDefaultLimit(bytes)) }

// orDefaultLimit leaves half of the memory alone, because Go's heap may double between collections.
func orDefaultLimit(bytes int64) int64 {
	if bytes > 0 {
		return bytes
	}
	return safeShare(memlimit.FromSystem, memlimit.FromCgroup)
}

func safeShare(machine, container memlimit.Provider) int64 {
	available, err := machine()
	if err != nil {
		available = 4 << 30
	}
	if allowed, err := container(); err == nil {
		available = min(available, allowed)
	}
	return int64(available / 2)
}

// CacheStats describes the Lake Cache.
type CacheStats struct {
	Bytes        int64
	Hits, Misses int64 // Column chunks.
}

// CacheStats returns the state of the Lake Cache.
func (db *DB) CacheStats() CacheStats {
	stats := db.lake.Cache().Stats()
	return CacheStats{Bytes: stats.Bytes, Hits: stats.Hits, Misses: stats.Misses}
}

// ClearCache empties the Lake Cache in memory. Settings.NoCache turns it off.
func (db *DB) ClearCache() { db.lake.Forget() }
