package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestWriteHonoursDataDirAndReplaces(t *testing.T) {
	root := t.TempDir()
	t.Setenv("JUPYTER_DATA_DIR", root)
	dataDir, err := UserDataDir()
	if err != nil {
		t.Fatal(err)
	}
	want := NewSpec("/new place/lakebook")
	for _, spec := range []Spec{NewSpec("/old/lakebook"), want} {
		if _, err := spec.Write(dataDir); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(filepath.Join(root, "kernels", "lakebook", "kernel.json"))
	if err != nil {
		t.Fatal(err)
	}
	var got Spec
	if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("installed %+v (%v), want %+v", got, err, want)
	}
}
