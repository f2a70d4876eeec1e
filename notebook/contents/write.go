package contents

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/notebook/atomicfile"
	"github.com/lakebook/lakebook/notebook/ipynb"
)

// Upload is content sent by a client.
type Upload struct {
	Type    string          `json:"type"`
	Format  string          `json:"format"`
	Content json.RawMessage `json:"content"`
	Chunk   int             `json:"chunk"`
}

// Expect is what a save believes to be on disk. The zero value overwrites anything.
type Expect struct {
	Hash   string // The file has this hash.
	Absent bool   // There is no such file.
}

// Save writes a file atomically, or makes a folder. It reports whether name is new.
func (s *Store) Save(name string, upload Upload, expect Expect) (model *Model, created bool, err error) {
	if name, err = clean(name); err != nil {
		return nil, false, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	created = !s.exists(name)
	if expect.Absent && !created {
		return nil, false, describe(name, fs.ErrExist)
	}
	if upload.Type == Directory {
		model, err = s.makeDir(name)
		return model, created, err
	}
	data, err := upload.bytes()
	if err != nil {
		return nil, false, refuse(ErrInvalid, "%s was not saved: %v", name, err)
	}
	if expect.Hash != "" {
		// Someone else having written the very same bytes is no conflict.
		if old, err := s.read(name); err != nil || hash(old) != expect.Hash && !bytes.Equal(old, data) {
			return nil, false, refuse(ErrChanged, "%s has changed on disk since it was opened", name)
		}
	}
	model, err = s.write(name, data)
	return model, created, err
}

func (u Upload) bytes() ([]byte, error) {
	if u.Chunk != 0 {
		return nil, errors.New("uploads in chunks are not supported; send the file whole")
	}
	if u.Type == Notebook {
		book, err := ipynb.Parse(u.Content)
		if err != nil {
			return nil, err
		}
		return book.Encode()
	}
	var text *string
	if u.Type != File || json.Unmarshal(u.Content, &text) != nil || text == nil {
		return nil, errors.New("a notebook, a directory, or a file with a string as its content was expected")
	}
	switch u.Format {
	case "text":
		return []byte(*text), nil
	case "base64":
		return base64.StdEncoding.DecodeString(*text)
	}
	return nil, fmt.Errorf("the format must be text or base64, not %q", u.Format)
}

// Create makes an untitled notebook, file or folder in dir.
func (s *Store) Create(dir, kind, ext string) (*Model, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	switch {
	case kind == Directory:
		name, err := s.unusedName(dir, "Untitled Folder", " ", "")
		if err != nil {
			return nil, err
		}
		return s.makeDir(name)
	case kind == Notebook || ext == ".ipynb":
		data, err := ipynb.New().Encode()
		if err != nil {
			return nil, err
		}
		return s.writeNew(dir, "Untitled", "", ".ipynb", data)
	}
	return s.writeNew(dir, "untitled", "", "."+cmp.Or(strings.TrimPrefix(ext, "."), "txt"), nil)
}

// Copy copies the file from into dir, under a name that is not taken.
func (s *Store) Copy(from, dir string) (*Model, error) {
	from, _, err := s.find(from)
	if err != nil {
		return nil, err
	}
	data, err := s.read(from)
	if err != nil {
		return nil, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	ext := path.Ext(from)
	return s.writeNew(dir, strings.TrimSuffix(path.Base(from), ext), "-Copy", ext, data)
}

// Rename moves a file or folder, and never over another.
func (s *Store) Rename(from, to string) (*Model, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	from, _, err := s.find(from)
	if err != nil {
		return nil, err
	}
	if to, err = clean(to); err != nil {
		return nil, err
	}
	if to != from && s.exists(to) {
		return nil, describe(to, fs.ErrExist)
	}
	if err := s.root.Rename(from, to); err != nil {
		return nil, refuse(ErrInvalid, "cannot move %s to %v", from, describe(to, err))
	}
	s.moveCheckpoint(from, to)
	return s.Get(to, Query{})
}

// Delete removes a file, or a folder that holds nothing but checkpoints.
func (s *Store) Delete(name string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	name, info, err := s.find(name)
	if err != nil {
		return err
	}
	if name == "." {
		return refuse(ErrInvalid, "the served folder cannot be deleted")
	}
	if info.IsDir() {
		_ = s.root.Remove(path.Join(name, checkpointDir)) // Goes only if it is there and empty.
	}
	switch err := s.root.Remove(name); {
	case errors.Is(err, fs.ErrExist):
		return refuse(ErrInvalid, "%s is not empty; delete what it holds first", name)
	case err != nil:
		return describe(name, err)
	}
	_ = s.root.Remove(checkpointName(name)) // Most files have none.
	return nil
}

func (s *Store) exists(name string) bool {
	_, err := s.root.Lstat(name)
	return err == nil
}

// unusedName returns stem+ext in dir, or else the first free stem+infix+number+ext.
func (s *Store) unusedName(dir, stem, infix, ext string) (string, error) {
	name, err := clean(dir + "/" + stem + ext)
	for n := 1; err == nil && s.exists(name); n++ {
		name, err = clean(dir + "/" + stem + infix + strconv.Itoa(n) + ext)
	}
	return name, err
}

func (s *Store) writeNew(dir, stem, infix, ext string, data []byte) (*Model, error) {
	name, err := s.unusedName(strings.Trim(dir, "/"), stem, infix, ext)
	if err != nil {
		return nil, err
	}
	return s.write(name, data)
}

func (s *Store) write(name string, data []byte) (*Model, error) {
	if err := atomicfile.Write(s.root, name, data); err != nil {
		return nil, describe(name, err)
	}
	model, err := s.Get(name, Query{})
	if err == nil {
		model.setHash(data)
	}
	return model, err
}

func (s *Store) makeDir(name string) (*Model, error) {
	if err := s.root.MkdirAll(name, 0o777); err != nil {
		return nil, describe(name, err)
	}
	return s.Get(name, Query{})
}
