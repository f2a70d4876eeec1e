package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/lakebook/lakebook/"

// layers lists the packages from the top down, by their names within the module or within
// engine/internal. A name covers the packages beneath it, unless they are listed too. A package may
// import those in lower layers, and those that its own name covers.
var layers = [][]string{
	{"."},
	{"internal", "integration", "bench", "docs"},
	{"kernel", "notebook", "notebooks"},
	{"magics"},
	{"render", "install", "kernel/wire", "notebook/atomicfile", "notebooks/samplelake"},
	{"engine"},
	{"dbms", "advise"},
	{"bind", "optimize", "exec", "explain", "catalog", "export", "trino"},
	{"eval"},
	{"plan", "lake", "store"},
	{"iceberg", "cache"},
	{"format"},
	{"function", "segment", "stats", "hashtab", "arrowconv", "spill"},
	{"source", "compute", "syntax"},
	{"vector"},
	{"engine/types", "objstore", "codec", "parallel", "internal/inorder"},
	{"simd"},
	{"mem", "config"},
	{"engine/sqlerr"},
}

// barred lists imports that the layers allow, but the design does not.
var barred = map[string][]string{
	// Queries see data only through package source.
	"bind":     {"lake", "store", "format", "objstore", "segment"},
	"optimize": {"lake", "store", "format", "objstore", "segment"},
	"exec":     {"lake", "store", "format", "objstore"},
	// No S3 credential can reach the accelerator.
	"trino": {"lake", "objstore"},
	// The server runs kernels as processes.
	"notebook": {"magics", "engine"},
	// The protocol knows no SQL.
	"kernel/wire": {"engine", "engine/sqlerr", "engine/types"},
}

// confined lists the only packages that may import some others.
var confined = map[string][]string{
	"unsafe":                       {"mem", "simd", "vector"},
	"github.com/aws/aws-sdk-go-v2": {"objstore"},
	"C":                            {},
}

// layerOf returns the listed name that covers a package's folder, and its layer, or -1.
func layerOf(dir string) (string, int) {
	name := strings.TrimPrefix(dir, "engine/internal/")
	for {
		if layer := slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) }); layer >= 0 {
			return name, layer
		}
		if name = path.Dir(name); name == "." {
			return dir, -1
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(file string, entry fs.DirEntry, err error) error {
		name := path.Base(file)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (name[0] == '.' || name == "node_modules" || name == "testdata" || strings.HasSuffix(name, "test")):
			return fs.SkipDir // Packages that serve tests may reach across.
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if fault := importFault(path.Dir(file), imported); fault != "" {
				t.Errorf("%s imports %s, but %s", file, imported, fault)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func importFault(dir, imported string) string {
	from, fromLayer := layerOf(dir)
	for prefix, allowed := range confined {
		if (imported == prefix || strings.HasPrefix(imported, prefix+"/")) && !slices.Contains(allowed, from) {
			return "that is only for " + strings.Join(allowed, ", ")
		}
	}
	ours, ok := strings.CutPrefix(imported, module)
	switch to, toLayer := layerOf(ours); {
	case !ok:
	case fromLayer < 0 || toLayer < 0:
		return "one of them is in no layer"
	case from != to && toLayer <= fromLayer:
		return "that is not in a lower layer"
	case slices.Contains(barred[from], to):
		return "the design bars that"
	}
	return ""
}
