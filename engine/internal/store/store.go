package store

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	commitLock  = "commit.lock"
	loadingLock = "loading.lock"
	// lockPatience is how long a commit waits for another process's to end.
	lockPatience = time.Minute
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	folder  disk.Folder // Nil for a temporary database.
	path    string      // Of the folder, for messages.
	pool    *pool
	indexes keyIndexes
	serials atomic.Uint64

	current atomic.Pointer[state]
	turn    chan struct{} // Holds a token while this process commits.
	logMu   sync.Mutex    // Guards log and files, and is held to change current.
	log     *logFile
	files   map[string]*file // The .seg files that current uses.

	pinMu   sync.Mutex
	pins    int     // Statements and transactions under way,
	retired []*file // and the files to close once there are none.
}

// Temporary returns an empty database that lasts until it is closed.
func Temporary(budget *mem.Budget) *Store {
	s := &Store{pool: &pool{budget: budget}, turn: make(chan struct{}, 1), files: map[string]*file{}}
	s.current.Store(emptyState())
	budget.OnPressure(s.pool.evict)
	budget.OnPressure(s.indexes.evict)
	return s
}

// Open opens the database in a folder, or makes one there. Path names the folder in messages.
func Open(folder disk.Folder, path string, budget *mem.Budget) (*Store, error) {
	s := Temporary(budget)
	s.folder, s.path = folder, path
	if err := s.open(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) open() error {
	if _, err := s.snapshot(); err != nil {
		return err
	}
	if untidy, err := s.needsRecovery(); err != nil || !untidy {
		return err
	}
	return s.exclusively(context.Background(), func(*state) error { s.sweep(); return nil })
}

// Close closes the database, whose transactions must have ended.
func (s *Store) Close() {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	s.publish(emptyState())
	if s.log != nil {
		s.retire(s.log.file)
	}
	s.pin()
	s.unpin()
}

// snapshot returns the newest commit.
func (s *Store) snapshot() (*state, error) {
	// If this process is committing, it has caught up and no other can commit.
	if s.folder != nil && s.logMu.TryLock() {
		defer s.logMu.Unlock()
		if err := s.catchUp(); err != nil {
			return nil, err
		}
	}
	return s.current.Load(), nil
}

// exclusively calls commit with the newest state, while nobody else can commit.
func (s *Store) exclusively(ctx context.Context, commit func(*state) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.folder != nil {
		lock, err := s.waitForLock(ctx, commitLock, false)
		if err != nil {
			return err
		}
		defer release(lock)
	}
	s.logMu.Lock()
	defer s.logMu.Unlock()
	if s.folder != nil {
		if err := s.recover(); err != nil {
			return err
		}
	}
	return commit(s.current.Load())
}

func (s *Store) waitForLock(ctx context.Context, name string, shared bool) (io.Closer, error) {
	const pause = 500 * time.Microsecond
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); time.Sleep(pause) {
		if lock, err := s.folder.TryLock(name, shared); lock != nil || err != nil {
			return lock, writeError(err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return nil, sqlerr.New(busy, "resource busy: another process has been committing to %s for %v", s.path, lockPatience).
		WithHint("It may be suspended. Resume or end it, and try again.")
}

// release closes a lock, or a file that is no longer needed, where a failure loses nothing.
func release(c io.Closer) { _ = c.Close() }

// publish makes next the current state, and lets go of what only the old one had. It returns the
// names of the .seg files among that.
func (s *Store) publish(next *state) (unused []string) {
	old := s.current.Swap(next)
	for id, t := range old.tables {
		after := next.tables[id]
		if after == t {
			continue
		}
		kept := map[*rowGroup]bool{}
		if after != nil {
			for _, p := range after.parts {
				kept[p.rowGroup] = true
			}
		}
		for _, p := range t.parts {
			if !kept[p.rowGroup] {
				s.pool.forget(p.rowGroup)
			}
		}
	}
	files := map[string]*file{}
	for g := range next.groups {
		if g.home != nil {
			files[g.home.name] = g.home
		}
	}
	for name, f := range s.files {
		if files[name] == nil {
			s.retire(f)
			unused = append(unused, name)
		}
	}
	s.files = files
	return unused
}

// pin keeps open every file that a snapshot taken after it may read, even one that is removed.
func (s *Store) pin() {
	s.pinMu.Lock()
	defer s.pinMu.Unlock()
	s.pins++
}

func (s *Store) unpin() {
	s.pinMu.Lock()
	defer s.pinMu.Unlock()
	if s.pins--; s.pins == 0 {
		for _, f := range append(s.retired, s.pool.unusedScratch()...) {
			release(f)
		}
		s.retired = nil
		s.indexes.keepOnly(s.current.Load())
	}
}

func (s *Store) retire(f *file) {
	s.pinMu.Lock()
	defer s.pinMu.Unlock()
	s.retired = append(s.retired, f)
}
