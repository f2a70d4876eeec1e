// Package atomicfile replaces a file so that a reader, a crash or a full disk
// finds either all of the old content or all of the new.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

const maxLinks = 16

// Write replaces name, a slash-separated path inside root. An existing file
// keeps its permissions, and a symbolic link is written through.
func Write(root *os.Root, name string, data []byte) error {
	name, old, err := resolve(root, name)
	if err != nil {
		return err
	}
	// Renaming would succeed over a read-only file, which its owner meant to protect.
	if old != nil && (!old.Mode().IsRegular() || old.Mode()&0o200 == 0) {
		return &fs.PathError{Op: "write", Path: name, Err: fs.ErrPermission}
	}
	draft := path.Join(path.Dir(name), ".~"+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file, old, data), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // The first error is the one worth reporting.
	}
	return err
}

// WritePath is Write for a path of the operating system.
func WritePath(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	return errors.Join(Write(root, filepath.Base(name), data), root.Close())
}

func fill(file *os.File, old fs.FileInfo, data []byte) error {
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// resolve follows links to the file to replace. Its info is nil if it does not exist yet.
func resolve(root *os.Root, name string) (string, fs.FileInfo, error) {
	for range maxLinks {
		info, err := root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return name, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return name, info, err
		}
		target, err := root.Readlink(name)
		if err != nil {
			return "", nil, err
		}
		if filepath.IsAbs(target) {
			break
		}
		name = path.Join(path.Dir(name), filepath.ToSlash(target))
	}
	return "", nil, &fs.PathError{Op: "follow link", Path: name, Err: fs.ErrPermission}
}
