package contents

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io/fs"
	"mime"
	"path"
	"time"
	"unicode/utf8"

	"github.com/lakebook/lakebook/notebook/ipynb"
)

// The types of a model.
const (
	Directory = "directory"
	File      = "file"
	Notebook  = "notebook"
)

// Model describes a file or folder. Clients require the fields that may be null to be present.
type Model struct {
	Name          string    `json:"name"`
	Path          string    `json:"path"`
	Type          string    `json:"type"`
	Writable      bool      `json:"writable"`
	Created       time.Time `json:"created"`
	LastModified  time.Time `json:"last_modified"`
	Size          *int64    `json:"size"`
	Mimetype      *string   `json:"mimetype"`
	Format        *string   `json:"format"`
	Content       any       `json:"content"`
	Hash          string    `json:"hash,omitempty"`
	HashAlgorithm string    `json:"hash_algorithm,omitempty"`
}

// Query says what Get should return.
type Query struct {
	Type, Format  string // Empty means whichever fits the file.
	Content, Hash bool
}

// Get returns the model of a file or folder.
func (s *Store) Get(name string, q Query) (*Model, error) {
	name, info, err := s.find(name)
	if err != nil {
		return nil, err
	}
	model := newModel(name, info)
	if q.Type != "" {
		if (q.Type == Directory) != info.IsDir() {
			return nil, refuse(ErrInvalid, "%s is a %s, not a %s", name, model.Type, q.Type)
		}
		model.Type = q.Type
	}
	if info.IsDir() && q.Content {
		return model, s.list(name, model)
	}
	if info.IsDir() || !q.Content && !q.Hash {
		return model, nil
	}
	data, err := s.read(name)
	if err != nil {
		return nil, err
	}
	model.setHash(data)
	if q.Content {
		err = model.setContent(data, q.Format)
	}
	return model, err
}

func (s *Store) read(name string) ([]byte, error) {
	if info, err := s.root.Stat(name); err == nil && info.Size() > MaxFileSize {
		return nil, refuse(ErrInvalid, "%s is larger than the limit of %d MB; download it instead", name, MaxFileSize>>20)
	}
	data, err := s.root.ReadFile(name)
	return data, describe(name, err)
}

func (s *Store) list(dir string, model *Model) error {
	entries, err := fs.ReadDir(s.root.FS(), dir)
	if err != nil {
		return describe(dir, err)
	}
	children := []*Model{}
	for _, entry := range entries {
		if name, info, err := s.find(path.Join(dir, entry.Name())); err == nil {
			children = append(children, newModel(name, info))
		}
	}
	model.Format, model.Content = new("json"), children
	return nil
}

func newModel(name string, info fs.FileInfo) *Model {
	modified := info.ModTime().UTC().Truncate(time.Microsecond)
	model := &Model{Writable: info.Mode()&0o200 != 0, Created: modified, LastModified: modified}
	if name != "." {
		model.Name, model.Path = path.Base(name), name
	}
	switch {
	case info.IsDir():
		model.Type = Directory
	case path.Ext(name) == ".ipynb":
		model.Type, model.Size = Notebook, new(info.Size())
	default:
		model.Type, model.Size = File, new(info.Size())
	}
	return model
}

func (m *Model) setHash(data []byte) { m.Hash, m.HashAlgorithm = hash(data), "sha256" }

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (m *Model) setContent(data []byte, format string) error {
	switch {
	case m.Type == Notebook:
		book, err := ipynb.Parse(data)
		if err != nil {
			return refuse(ErrInvalid, "%s is not a readable notebook: %v. The file has been left as it is.", m.Path, err)
		}
		m.Format, m.Content = new("json"), book
		return nil
	case format != "base64" && utf8.Valid(data):
		m.Format, m.Content, m.Mimetype = new("text"), string(data), new("text/plain")
	case format == "text":
		return refuse(ErrInvalid, "%s is not UTF-8 text", m.Path)
	default:
		m.Format, m.Content = new("base64"), base64.StdEncoding.EncodeToString(data)
		m.Mimetype = new("application/octet-stream")
	}
	if known, _, err := mime.ParseMediaType(mime.TypeByExtension(path.Ext(m.Name))); err == nil {
		m.Mimetype = &known
	}
	return nil
}
