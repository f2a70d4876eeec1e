// Command dist builds the release archives. It needs only Go, so any platform can build them all.
//
// Usage, in the module's root:
//
//	go run ./internal/dist FOLDER OS/ARCH...
//
// Each archive holds one folder, with a static binary, the manual and the licences. The same commit
// and the same Go give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: go run ./internal/dist FOLDER OS/ARCH...")
	}
	if err := release(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func release(folder string, platforms []string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, pair := range platforms {
		var p platform
		p.os, p.arch, _ = strings.Cut(pair, "/")
		files, err := p.contents()
		if err != nil {
			return fmt.Errorf("%s: %w", pair, err)
		}
		name, archive, err := p.pack(files)
		if err != nil {
			return fmt.Errorf("%s: %w", pair, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o644)
}

type platform struct{ os, arch string }

// goTool runs the go command for the platform, and returns what it prints.
func (p platform) goTool(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	command.Stderr = os.Stderr
	return command.Output()
}

// contents returns the files of the platform's archive, once its code has passed go vet.
func (p platform) contents() (files []file, err error) {
	scratch, err := os.MkdirTemp("", "lakebook-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	binary := file{name: "lakebook", mode: 0o755}
	if p.os == "windows" {
		binary.name += ".exe"
	}
	if _, err := p.goTool("vet", "-trimpath", "./..."); err != nil {
		return nil, err
	}
	if _, err := p.goTool("build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", filepath.Join(scratch, binary.name), "."); err != nil {
		return nil, err
	}
	if binary.data, err = os.ReadFile(filepath.Join(scratch, binary.name)); err != nil {
		return nil, err
	}
	licences, err := p.licences()
	if err != nil {
		return nil, err
	}
	files = []file{binary, {"THIRD-PARTY-LICENSES.txt", 0o644, licences}}
	manual, _ := filepath.Glob("docs/*.md") // It fails only for a malformed pattern.
	for _, name := range append(manual, "docs/screenshot.png", "README.md", "CHANGELOG.md", "LICENSE") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{filepath.ToSlash(name), 0o644, data})
	}
	return files, nil
}
