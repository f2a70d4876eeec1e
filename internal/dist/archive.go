package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// pack returns the name and bytes of the archive that the platform's users can open.
func (p platform) pack(files []file) (name string, archive []byte, err error) {
	folder := "lakebook-" + p.os + "-" + p.arch
	modified := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // Fixed, so that the bytes are too.
	if p.os == "windows" {
		archive, err = zipOf(folder, files, modified)
		return folder + ".zip", archive, err
	}
	archive, err = tarOf(folder, files, modified)
	return folder + ".tar.gz", archive, err
}

func zipOf(folder string, files []file, modified time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func tarOf(folder string, files []file, modified time.Time) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: modified}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}
