// Package install registers Lakebook's kernel with Jupyter, so that JupyterLab, VS Code,
// nbclient and papermill can start it. It needs no Python.
package install

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Name is the kernelspec's name, by which notebooks ask for the kernel.
const Name = "lakebook"

// Logo is the kernel's icon, as SVG.
//
//go:embed logo.svg
var Logo string

// Spec is the content of a kernelspec's kernel.json.
type Spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode,omitempty"`
	Env           map[string]string `json:"env,omitempty"`
	Metadata      map[string]any    `json:"metadata,omitempty"`
}

// NewSpec returns the kernelspec that starts the given lakebook executable.
func NewSpec(executable string) Spec {
	return Spec{
		Argv:          []string{executable, "kernel", "-f", "{connection_file}"},
		DisplayName:   "Lakebook SQL",
		Language:      "sql",
		InterruptMode: "message",
	}
}

// UserDataDir returns the directory where Jupyter looks for this user's kernels.
func UserDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find Jupyter's data directory (set JUPYTER_DATA_DIR): %w", err)
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming")), "jupyter"), nil
	default:
		return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), nil
	}
}

// PrefixDataDir returns Jupyter's data directory in an environment, such as a virtualenv.
func PrefixDataDir(prefix string) string { return filepath.Join(prefix, "share", "jupyter") }

// Write puts the kernelspec in a Jupyter data directory, replacing an earlier one, and
// returns the directory that holds it.
func (s Spec) Write(dataDir string) (string, error) {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(dataDir, "kernels", Name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("install the kernel: %w", err)
	}
	for name, content := range map[string]string{"kernel.json": string(text) + "\n", "logo-svg.svg": Logo} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return "", fmt.Errorf("install the kernel: %w", err)
		}
	}
	return dir, nil
}
