package objstore

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// localWriter writes a hidden file beside the target, and gives it the target's name to commit.
type localWriter struct {
	ctx        context.Context
	key        string
	overwrite  bool
	temporary  string
	file       *os.File // Nil once staged.
	newFolders []string // Deepest first.
	ended      bool
}

func (localStore) Create(ctx context.Context, key string, overwrite bool) (Writer, error) {
	folder := filepath.Dir(key)
	w := &localWriter{ctx: ctx, key: key, overwrite: overwrite, temporary: filepath.Join(folder, ".lakebook-"+rand.Text())}
	old, err := os.Stat(key)
	switch {
	case err == nil && !old.Mode().IsRegular():
		return nil, sqlerr.New(writeFailed, "cannot write %s: it is a folder or a device", key).WithHint("Name a file.")
	case err == nil && !overwrite:
		return nil, exists(key)
	}
	for missing := folder; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		w.newFolders = append(w.newFolders, missing)
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm() // A private file stays private when it is replaced.
	}
	if err = os.MkdirAll(folder, 0o777); err == nil {
		w.file, err = os.OpenFile(w.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		w.Abort()
		return nil, w.failed(err)
	}
	return w, nil
}

func (w *localWriter) failed(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.New(writeFailed, "cannot write %s: %w", w.key, withoutPath(err)).
		WithHint("Check the folder's permissions and the free space.")
}

func (w *localWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.file.Write(p)
	return n, w.failed(err)
}

func (w *localWriter) Stage() error {
	if w.file == nil {
		return nil
	}
	if err := w.file.Sync(); err != nil {
		return w.failed(err)
	}
	file := w.file
	w.file = nil
	return w.failed(file.Close())
}

func (w *localWriter) Commit() error {
	if err := w.Stage(); err != nil {
		return err
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if !w.overwrite {
		// Unlike a rename, a link cannot replace a file.
		if err := os.Link(w.temporary, w.key); err == nil {
			w.ended = true
			return w.failed(os.Remove(w.temporary))
		}
		if _, err := os.Lstat(w.key); err == nil {
			return exists(w.key)
		}
		// The file system has no links.
	}
	err := os.Rename(w.temporary, w.key)
	w.ended = err == nil
	return w.failed(err)
}

func (w *localWriter) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	if w.file != nil {
		_ = w.file.Close()
	}
	_ = os.Remove(w.temporary)
	for _, folder := range w.newFolders {
		_ = os.Remove(folder) // It fails, as it should, if anything else is in it.
	}
}
