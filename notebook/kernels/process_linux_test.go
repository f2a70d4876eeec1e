package kernels_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/internal/kerneltest"
	"github.com/lakebook/lakebook/notebook/kernels"
)

func TestMain(m *testing.M) { kerneltest.Main(m) }

func TestSocketsArePrivateAndGoWithTheKernel(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	spec, _ := kerneltest.Specs().Find("")
	p, err := kernels.Launcher{}.Start(t.Context(), spec, "")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(temp + "/*/kernel.json")
	connection, _ := wire.ReadConnection(files[0])
	if info, err := os.Stat(filepath.Dir(connection.IP)); err != nil || connection.Transport != "ipc" || info.Mode().Perm() != 0o700 {
		t.Errorf("transport %s, folder %v, %v", connection.Transport, info, err)
	}
	p.Shutdown(false)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
