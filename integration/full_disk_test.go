//go:build integration

package integration

import (
	"os"
	"testing"
)

func TestFullDiskKeepsTheExportAndTheNotebook(t *testing.T) {
	u := newUser(t)
	const manyRows = "SELECT LEVEL n, RPAD(LEVEL, 200, '-') s FROM dual CONNECT BY LEVEL <= 5000"
	u.writeNotebook("in.ipynb", "%set unused=1", manyRows)
	for name, args := range map[string][]string{
		"out.csv":   {"sql", "-c", "%export out.csv --overwrite " + manyRows},
		"out.ipynb": {"run", "in.ipynb", "-o", "out.ipynb"},
	} {
		u.writeFile(name, []byte("as it was"))
		before, err := os.ReadDir(u.home)
		u.must(err)
		// A limit on the size of files makes writes fail as a full disk does, and needs no privilege.
		output, err := u.command("sh", append([]string{"-c", `ulimit -f 4 && exec "$@"`, "sh", lakebook}, args...)...).CombinedOutput()
		if u.contains(string(output[max(0, len(output)-2000):]), "file too large"); err == nil {
			t.Errorf("writing %s succeeded", name)
		}
		if after, err := os.ReadDir(u.home); err != nil || len(after) != len(before) || u.readFile(name) != "as it was" {
			t.Errorf("%s was changed, or the folder, which now holds %v (%v)", name, after, err)
		}
	}
}
