// Package notebooks embeds the walkthroughs. Each runs from top to bottom on the
// sample lake, and holds the outputs that it gives; `make notebooks` refreshes them.
package notebooks

import (
	"embed"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/lakebook/lakebook/notebook/atomicfile"
)

//go:embed *.ipynb
var files embed.FS

// All yields each walkthrough's file name and content, in the order to read them.
func All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		entries, _ := files.ReadDir(".") // Embedded files are always readable.
		for _, entry := range entries {
			if data, _ := files.ReadFile(entry.Name()); !yield(entry.Name(), data) {
				return
			}
		}
	}
}

// CopyTo writes to dir those walkthroughs that it lacks. It never replaces a file.
func CopyTo(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, data := range All() {
		path := filepath.Join(dir, name)
		_, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = atomicfile.WritePath(path, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
