package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"strings"
	"testing"
)

func TestLicencesCoverWhatTheBinaryHolds(t *testing.T) {
	t.Chdir("../..")
	text, err := platform{"windows", "arm64"}.licences()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"The Go standard library", "@codemirror/commands", "SIL OPEN FONT LICENSE", "github.com/apache/arrow/go/v17", "github.com/inconshreveable/mousetrap"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the licences lack %s", want)
		}
	}
	if _, err := noticesOf("docs", "docs"); err == nil {
		t.Error("a module with no licence was accepted")
	}
}

func TestArchivesKeepTheBinaryExecutable(t *testing.T) {
	files := []file{{"lakebook", 0o755, []byte("binary")}}
	name, archive, err := platform{"darwin", "arm64"}.pack(files)
	if err != nil || name != "lakebook-darwin-arm64.tar.gz" {
		t.Fatal(name, err)
	}
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	if header, err := tar.NewReader(plain).Next(); err != nil || header.Name != "lakebook-darwin-arm64/lakebook" || header.Mode != 0o755 {
		t.Errorf("the tar file starts with %+v: %v", header, err)
	}

	name, archive, err = platform{"windows", "amd64"}.pack(files)
	if err != nil || name != "lakebook-windows-amd64.zip" {
		t.Fatal(name, err)
	}
	opened, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(opened, "lakebook-windows-amd64/lakebook"); string(data) != "binary" {
		t.Errorf("the zip file holds %q: %v", data, err)
	}
}
