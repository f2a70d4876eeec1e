// Package kernels starts Jupyter kernels as child processes and shares each
// among the front ends attached to it.
//
// A Process is one run of a kernel. A Kernel outlasts its processes: it
// restarts one that dies, routes replies to whoever asked, and keeps messages
// for a front end that is away. No process outlives the one that started it.
package kernels

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/install"
)

// ErrNoSpec is returned for the name of a kernel that is not installed.
var ErrNoSpec = errors.New("no such kernel")

// Spec is a kernel that can be started.
type Spec struct {
	install.Spec
	Name string `json:"-"`
	Dir  string `json:"-"` // Holds kernel.json and the logos. Empty for the built-in kernel.
}

// Specs finds kernelspecs. It looks afresh each time, so a new one needs no restart.
type Specs struct {
	// Executable is the lakebook binary. It is the "lakebook" kernel, whatever is installed.
	Executable string
	// DataDirs are Jupyter's data directories, most preferred first.
	DataDirs []string
}

// InstalledSpecs finds this executable's own kernel and those that Jupyter would find.
func InstalledSpecs() (Specs, error) {
	executable, err := os.Executable()
	if err != nil {
		return Specs{}, err
	}
	dirs := filepath.SplitList(os.Getenv("JUPYTER_PATH"))
	for _, prefix := range []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")} {
		if prefix != "" {
			dirs = append(dirs, install.PrefixDataDir(prefix))
		}
	}
	if user, err := install.UserDataDir(); err == nil {
		dirs = append(dirs, user)
	}
	return Specs{executable, append(dirs, systemDataDirs()...)}, nil
}

// All returns the kernelspecs by name. One whose kernel.json is damaged is left out.
func (s Specs) All() map[string]Spec {
	all := map[string]Spec{}
	for _, dataDir := range slices.Backward(s.DataDirs) {
		entries, _ := os.ReadDir(filepath.Join(dataDir, "kernels")) // Most data directories do not exist.
		for _, entry := range entries {
			spec := Spec{Name: strings.ToLower(entry.Name()), Dir: filepath.Join(dataDir, "kernels", entry.Name())}
			text, err := os.ReadFile(filepath.Join(spec.Dir, "kernel.json"))
			if err == nil && json.Unmarshal(text, &spec.Spec) == nil && len(spec.Argv) > 0 {
				all[spec.Name] = spec
			}
		}
	}
	all[install.Name] = Spec{Spec: install.NewSpec(s.Executable), Name: install.Name}
	return all
}

// Find returns the kernelspec called name, or Lakebook's for "".
func (s Specs) Find(name string) (Spec, error) {
	if name == "" {
		name = install.Name
	}
	all := s.All()
	spec, ok := all[strings.ToLower(name)]
	if !ok {
		installed := strings.Join(slices.Sorted(maps.Keys(all)), ", ")
		return Spec{}, fmt.Errorf("%w %q; those installed are %s", ErrNoSpec, name, installed)
	}
	return spec, nil
}
