package notebooks

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCopyRestoresWhatIsMissingAndKeepsEdits(t *testing.T) {
	const edited = "1-connecting.ipynb"
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, edited), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := CopyTo(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range All() {
		if name == edited {
			want = []byte("mine")
		}
		if got, err := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(got, want) {
			t.Errorf("%s holds %.20q (%v)", name, got, err)
		}
	}
}
