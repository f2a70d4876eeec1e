// Package disk is the seam between a database and the file system: the few calls on one folder
// that durability rests on. Tests put a disk that can crash behind it.
//
// Nothing written is durable until its file is synced, and no name until the folder is.
package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Folder holds a database's files.
type Folder interface {
	// Create makes a new file that only its owner can read.
	Create(name string) (File, error)
	Open(name string, writable bool) (File, error)
	Rename(from, to string) error
	Remove(name string) error
	List() ([]string, error)
	Sync() error
	// TryLock takes the named lock, which ends with its process. It returns nil if another holds it.
	TryLock(name string, shared bool) (io.Closer, error)
}

// File is an open file. It stays readable after it is removed.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Size() (int64, error)
	Truncate(size int64) error
	Sync() error
}

// OS returns the folder at path, which it creates if need be.
func OS(path string) (Folder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return osFolder(path), osFolder(path).make()
}

type osFolder string

func (f osFolder) make() error {
	if _, err := os.Stat(string(f)); !errors.Is(err, os.ErrNotExist) || filepath.Dir(string(f)) == string(f) {
		return err
	}
	parent := osFolder(filepath.Dir(string(f)))
	if err := parent.make(); err != nil {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return parent.Sync()
}

func (f osFolder) path(name string) string { return filepath.Join(string(f), name) }

func (f osFolder) Create(name string) (File, error) {
	return asFile(os.OpenFile(f.path(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600))
}

func (f osFolder) Open(name string, writable bool) (File, error) {
	if writable {
		return asFile(os.OpenFile(f.path(name), os.O_RDWR, 0))
	}
	return asFile(os.Open(f.path(name)))
}

func (f osFolder) Rename(from, to string) error { return os.Rename(f.path(from), f.path(to)) }

func (f osFolder) Remove(name string) error { return os.Remove(f.path(name)) }

func (f osFolder) List() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

func (f osFolder) Sync() error {
	if runtime.GOOS == "windows" { // It cannot sync a folder, and journals names by itself.
		return nil
	}
	folder, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func (f osFolder) TryLock(name string, shared bool) (io.Closer, error) {
	lock := flock.New(f.path(name))
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	if locked, err := try(); !locked {
		return nil, err
	}
	return lock, nil
}

type osFile struct{ *os.File }

func asFile(file *os.File, err error) (File, error) {
	if err != nil {
		return nil, err
	}
	return osFile{file}, nil
}

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Scratch returns a private file in the temporary folder, which is gone once it is closed.
func Scratch() (File, error) {
	file, err := os.CreateTemp("", "lakebook-table-")
	if err != nil {
		return nil, err
	}
	if os.Remove(file.Name()) == nil { // With no name, not even a crash leaves it behind.
		return osFile{file}, nil
	}
	return namedScratch{osFile{file}}, nil
}

// namedScratch is for systems that cannot remove an open file.
type namedScratch struct{ osFile }

func (f namedScratch) Close() error { return errors.Join(f.File.Close(), os.Remove(f.Name())) }
