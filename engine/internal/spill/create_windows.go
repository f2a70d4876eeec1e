package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createUnnamed cannot remove an open file's name on Windows, but has the system delete the
// file with its last handle.
func createUnnamed() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "lakebook-spill-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
