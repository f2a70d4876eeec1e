// Package contents is the folder of files that the server shows, in the shapes
// of Jupyter's contents API.
//
// Every access goes through an os.Root, so neither ".." nor a symbolic link
// leads outside. Names that start with a dot do not exist for any operation.
// Paths are slash-separated and relative, and errors name no other path.
package contents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// MaxFileSize is the largest file that is read or saved as a model.
const MaxFileSize = 256 << 20

// Errors of this package match one of these, or fs.ErrNotExist, fs.ErrExist or fs.ErrPermission.
var (
	ErrInvalid = errors.New("invalid request")
	ErrChanged = errors.New("changed on disk")
)

// Store is one folder. It is safe for concurrent use.
type Store struct {
	root *os.Root
	// writing makes a check, and the change that rests on it, one step.
	writing sync.Mutex
}

// Open opens the folder dir.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Store{root: root}, nil
}

// Close releases the folder.
func (s *Store) Close() error { return s.root.Close() }

// Dir returns the operating system's path of the nearest existing folder at or above name.
func (s *Store) Dir(name string) string {
	name, err := clean(name)
	if err != nil {
		return s.root.Name()
	}
	for ; name != "."; name = filepath.Dir(name) {
		if info, err := s.root.Stat(name); err == nil && info.IsDir() {
			break
		}
	}
	return filepath.Join(s.root.Name(), name)
}

// OpenFile opens a regular file for reading, whatever its size.
func (s *Store) OpenFile(name string) (*os.File, fs.FileInfo, error) {
	name, info, err := s.find(name)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		return nil, nil, refuse(ErrInvalid, "%s is a folder", name)
	}
	file, err := s.root.Open(name)
	return file, info, describe(name, err)
}

// find returns the clean name of a file or folder. Pipes and devices, which
// could block a reader for ever, are not found.
func (s *Store) find(name string) (string, fs.FileInfo, error) {
	name, err := clean(name)
	if err != nil {
		return "", nil, err
	}
	info, err := s.root.Stat(name)
	if errors.Is(err, fs.ErrPermission) {
		return "", nil, describe(name, err)
	}
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return "", nil, describe(name, fs.ErrNotExist)
	}
	return name, info, nil
}

// clean turns an API path into a name inside the root, which is ".".
func clean(name string) (string, error) {
	name = strings.Trim(name, "/")
	if name == "" {
		return ".", nil
	}
	if _, err := filepath.Localize(name); err != nil || strings.Contains(name, `\`) {
		return "", refuse(fs.ErrNotExist, "%q is not a path inside the served folder", name)
	}
	if strings.Contains("/"+name, "/.") {
		return "", refuse(fs.ErrNotExist, "%s is hidden: names that start with a dot are not served", name)
	}
	return name, nil
}

type refusal struct {
	kind    error
	message string
}

func (r *refusal) Error() string { return r.message }
func (r *refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return &refusal{kind, fmt.Sprintf(format, args...)}
}

// describe restates an error of the operating system without its paths.
func describe(name string, err error) error {
	var onPath *fs.PathError
	var onLink *os.LinkError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &onPath):
		err = onPath.Err
	case errors.As(err, &onLink):
		err = onLink.Err
	}
	// os.Root does not export this error.
	if err.Error() == "path escapes from parent" {
		return refuse(fs.ErrNotExist, "%s leads outside the served folder", name)
	}
	return fmt.Errorf("%s: %w", name, err)
}
