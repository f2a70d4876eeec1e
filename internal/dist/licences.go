package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// uiLicences covers the browser's libraries and fonts, which the binary embeds.
const uiLicences = "notebook/ui/static/lib/LICENSES.txt"

// termsElsewhere names the file that has a module's terms, where that is not named as such files are.
var termsElsewhere = map[string]string{
	"github.com/JohnCGriffin/overflow": "README.md",
	"github.com/golang/freetype":       "licenses/ftl.txt", // Of the two that it offers.
}

const preface = `Lakebook contains the following work of others, each under its own terms. The source of
a Go module is what "go mod download" fetches for the path and version given.

This software is based in part on the work of the FreeType Team (https://freetype.org).
`

// listedPackage is what go list says of a package. Those of the standard library have no module.
type listedPackage struct {
	Dir    string
	Module *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// licences returns the licences and notices of all that others wrote in the platform's binary.
func (p platform) licences() ([]byte, error) {
	listing, err := p.goTool("list", "-deps", "-json=Dir,Module", ".")
	if err != nil {
		return nil, err
	}
	goRoot, err := p.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	titles := map[string]string{ // By path.
		filepath.Join(strings.TrimSpace(string(goRoot)), "LICENSE"): "The Go standard library",
		uiLicences: "The browser's libraries and fonts",
	}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		if listed.Module == nil || listed.Module.Main {
			continue
		}
		paths, err := noticesOf(listed.Dir, listed.Module.Dir)
		if name, ok := termsElsewhere[listed.Module.Path]; ok {
			paths = []string{filepath.Join(listed.Module.Dir, name)}
		} else if err != nil {
			return nil, err
		}
		for _, path := range paths {
			titles[path] = listed.Module.Path + " " + listed.Module.Version + ", " + filepath.ToSlash(path[len(listed.Module.Dir)+1:])
		}
	}
	text := []byte(preface)
	for _, path := range slices.SortedFunc(maps.Keys(titles), func(a, b string) int { return strings.Compare(titles[a], titles[b]) }) {
		terms, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("#", 80), titles[path], terms)
	}
	return text, nil
}

// noticesOf returns the files with a package's terms: those in its folder, and above it in its module.
func noticesOf(packageDir, moduleDir string) (paths []string, err error) {
	isNotice := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|unlicense)`).MatchString
	for dir := packageDir; len(dir) >= len(moduleDir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if isNotice(entry.Name()) && !entry.IsDir() && filepath.Ext(entry.Name()) != ".go" {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no licence", packageDir)
	}
	return paths, nil
}
