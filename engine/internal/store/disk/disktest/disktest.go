// Package disktest simulates a folder on a disk that can fail, or lose its power, at any step.
package disktest

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/store/disk"
)

// sector is the most that a disk writes all or nothing.
const sector = 512

// ErrFault is the error of a step that is made to fail.
var ErrFault = errors.New("no space left on device")

// Folder is a disk.Folder in memory. Every call that changes it is a step.
type Folder struct {
	mu       sync.Mutex
	names    map[string]*inode
	durable  map[string]*inode
	renames  []func(map[string]*inode) // The changes of name since the last sync.
	locks    map[string]int            // The number of sharers, or -1.
	steps    int
	syncs    int
	from, to int // The steps that fail.
}

type inode struct {
	data, durable []byte
	unsynced      []func([]byte) []byte
}

// New returns an empty folder.
func New() *Folder {
	return &Folder{names: map[string]*inode{}, durable: map[string]*inode{}, locks: map[string]int{}}
}

// Fail makes count steps fail, after the next skip have succeeded.
func (f *Folder) Fail(skip, count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.from, f.to = f.steps+skip, f.steps+skip+count
}

// Counts returns the number of steps so far, and how many of them were syncs.
func (f *Folder) Counts() (steps, syncs int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.steps, f.syncs
}

// AfterPowerCut returns what the disk might hold: all that was synced, and any of the sectors and
// names that were not.
func (f *Folder) AfterPowerCut(random *rand.Rand) *Folder {
	f.mu.Lock()
	defer f.mu.Unlock()
	survives := []float64{0, 0.5, 0.95, 1}[random.IntN(4)]
	names, after := maps.Clone(f.durable), New()
	for _, rename := range f.renames {
		if random.Float64() < survives {
			rename(names)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		data := slices.Clone(names[name].durable)
		for _, change := range names[name].unsynced {
			if random.Float64() < survives {
				data = change(data)
			}
		}
		after.names[name] = &inode{data: data, durable: slices.Clone(data)}
	}
	after.durable = maps.Clone(after.names)
	return after
}

// step runs a change, unless it is to fail.
func (f *Folder) step(change func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.steps++; f.steps > f.from && f.steps <= f.to {
		return ErrFault
	}
	return change()
}

func (f *Folder) rename(change func(map[string]*inode)) {
	change(f.names)
	f.renames = append(f.renames, change)
}

// Create implements disk.Folder.
func (f *Folder) Create(name string) (disk.File, error) {
	node := new(inode)
	return &file{folder: f, inode: node}, f.step(func() error {
		if f.names[name] != nil {
			return fs.ErrExist
		}
		f.rename(func(names map[string]*inode) { names[name] = node })
		return nil
	})
}

// Open implements disk.Folder.
func (f *Folder) Open(name string, _ bool) (disk.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.names[name] == nil {
		return nil, fs.ErrNotExist
	}
	return &file{folder: f, inode: f.names[name]}, nil
}

// Rename implements disk.Folder.
func (f *Folder) Rename(from, to string) error {
	return f.step(func() error {
		node := f.names[from]
		f.rename(func(names map[string]*inode) { delete(names, from); names[to] = node })
		return nil
	})
}

// Remove implements disk.Folder.
func (f *Folder) Remove(name string) error {
	return f.step(func() error {
		f.rename(func(names map[string]*inode) { delete(names, name) })
		return nil
	})
}

// List implements disk.Folder.
func (f *Folder) List() ([]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.names)), nil
}

// Sync implements disk.Folder.
func (f *Folder) Sync() error {
	return f.step(func() error {
		f.durable, f.renames = maps.Clone(f.names), nil
		f.syncs++
		return nil
	})
}

type closer func()

func (c closer) Close() error { c(); return nil }

// TryLock implements disk.Folder.
func (f *Folder) TryLock(name string, shared bool) (io.Closer, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	claim := -1
	if shared {
		claim = 1
	}
	if f.locks[name] < 0 || f.locks[name] > 0 && !shared {
		return nil, nil
	}
	f.locks[name] += claim
	return closer(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.locks[name] -= claim
	}), nil
}

type file struct {
	folder *Folder
	*inode
	closed bool
}

func (f *file) change(change func([]byte) []byte) {
	f.data = change(f.data)
	f.unsynced = append(f.unsynced, change)
}

func padded(data []byte, size int) []byte {
	return append(data, make([]byte, max(0, size-len(data)))...)
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	err := f.folder.step(func() error {
		for at, rest := int(offset), slices.Clone(p); len(rest) > 0; {
			start, piece := at, rest[:min(len(rest), sector-at%sector)]
			f.change(func(data []byte) []byte {
				data = padded(data, start+len(piece))
				copy(data[start:], piece)
				return data
			})
			at, rest = at+len(piece), rest[len(piece):]
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

func (f *file) Truncate(size int64) error {
	return f.folder.step(func() error {
		f.change(func(data []byte) []byte { return padded(data, int(size))[:size] })
		return nil
	})
}

func (f *file) Sync() error {
	return f.folder.step(func() error {
		for _, change := range f.unsynced {
			f.durable = change(f.durable)
		}
		f.unsynced = nil
		f.folder.syncs++
		return nil
	})
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	if f.closed {
		return 0, fs.ErrClosed
	}
	if n := copy(p, f.data[min(int(offset), len(f.data)):]); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

func (f *file) Size() (int64, error) {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	return int64(len(f.data)), nil
}

func (f *file) Close() error {
	f.folder.mu.Lock()
	defer f.folder.mu.Unlock()
	f.closed = true
	return nil
}
