package ipynb

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample() []byte { return must(os.ReadFile("testdata/written-by-nbformat.ipynb")) }

func TestNotebookSurvivesTheAPIByteForByte(t *testing.T) {
	book := must(Parse(sample()))
	if got := book.Cells()[2].Source(); got != "SELECT 1\nFROM dual\n" {
		t.Errorf("source is %q", got)
	}
	returned := must(Parse(must(json.Marshal(book))))
	for range 2 { // Encoding must leave the notebook as it was.
		if got := must(returned.Encode()); string(got) != string(sample()) {
			t.Fatalf("saved as:\n%s", got)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	withCell := func(cell string) string { return `{"nbformat":4,"metadata":{},"cells":[` + cell + `]}` }
	for text, want := range map[string]string{
		"":                       "empty",
		"\xff":                   "not UTF-8",
		"{\n<<<<<<< HEAD\n":      "line 2 is not JSON",
		`{"cells": [`:            "cut short",
		"[]":                     "not a JSON object",
		"{} {}":                  "text after",
		"{}":                     `no "nbformat"`,
		`{"nbformat":3}`:         "format 3",
		`{"nbformat":4}`:         `"cells" must be a list`,
		withCell("7"):            "cell 1: it is not an object",
		strings.Repeat("[", 1e6): "not JSON",
		withCell(`{"cell_type":"raw","metadata":{},"source":[1]}`):                                     `"source" must be text`,
		withCell(`{"cell_type":"code","metadata":{},"source":"","outputs":[{"output_type":"error"}]}`): `output 1: "ename"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestTrustIsNeverTakenFromTheFile(t *testing.T) {
	book := must(Parse([]byte(`{"nbformat":4,"metadata":{},"cells":[{"cell_type":"future","metadata":{"trusted":true}}]}`)))
	if metadata := book.Cells()[0].Metadata(); len(metadata) != 0 {
		t.Errorf("metadata is %v", metadata)
	}
}

func TestCellsGetIDsOnlyWhereTheFormatHasThem(t *testing.T) {
	old := must(Parse([]byte(`{"nbformat":4,"nbformat_minor":4,"metadata":{},"cells":[]}`)))
	old.InsertCode(0, "x")
	if old.Cells()[0]["id"] != nil || New().Cells()[0]["id"] == nil {
		t.Errorf("4.4 has %v and 4.5 has %v", old.Cells(), New().Cells())
	}
}

func TestWhateverParsesSavesStably(t *testing.T) {
	random, original := rand.New(rand.NewPCG(1, 2)), sample()
	for range 500 {
		data := slices.Clone(original)
		data[random.IntN(len(data))] = data[random.IntN(len(data))]
		if book, err := Parse(data); err == nil {
			once := must(book.Encode())
			if twice := must(must(Parse(once)).Encode()); string(once) != string(twice) {
				t.Fatalf("saved differently the second time:\n%s", data)
			}
		}
	}
}
