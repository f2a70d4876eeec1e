package contents

import (
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/lakebook/lakebook/notebook/atomicfile"
)

// A file has at most one checkpoint, kept where Jupyter keeps it.
const (
	checkpointDir = ".ipynb_checkpoints"
	checkpointID  = "checkpoint"
)

// Checkpoint describes a saved copy of a file.
type Checkpoint struct {
	ID           string    `json:"id"`
	LastModified time.Time `json:"last_modified"`
}

func checkpointName(name string) string {
	dir, base := path.Split(name)
	ext := path.Ext(base)
	return path.Join(dir, checkpointDir, strings.TrimSuffix(base, ext)+"-"+checkpointID+ext)
}

// Checkpoints lists the checkpoints of a file.
func (s *Store) Checkpoints(name string) ([]Checkpoint, error) {
	name, _, err := s.find(name)
	if err != nil {
		return nil, err
	}
	found := []Checkpoint{}
	if info, err := s.root.Stat(checkpointName(name)); err == nil && info.Mode().IsRegular() {
		found = append(found, Checkpoint{checkpointID, info.ModTime().UTC()})
	}
	return found, nil
}

// CreateCheckpoint copies a file, as it is on disk, over its checkpoint.
func (s *Store) CreateCheckpoint(name string) (Checkpoint, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	name, _, err := s.find(name)
	if err != nil {
		return Checkpoint{}, err
	}
	if err := s.makeCheckpointDir(name); err != nil {
		return Checkpoint{}, describe(name, err)
	}
	return Checkpoint{checkpointID, time.Now().UTC()}, s.copyOver(name, checkpointName(name))
}

// RestoreCheckpoint copies a checkpoint back over its file.
func (s *Store) RestoreCheckpoint(name, id string) error {
	return s.withCheckpoint(name, id, func(name, saved string) error { return s.copyOver(saved, name) })
}

// DeleteCheckpoint removes a checkpoint.
func (s *Store) DeleteCheckpoint(name, id string) error {
	return s.withCheckpoint(name, id, func(name, saved string) error { return describe(name, s.root.Remove(saved)) })
}

func (s *Store) withCheckpoint(name, id string, do func(name, saved string) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	found, err := s.Checkpoints(name)
	if err != nil {
		return err
	}
	if len(found) == 0 || id != checkpointID {
		return refuse(fs.ErrNotExist, "%s has no checkpoint %q", name, id)
	}
	name = strings.Trim(name, "/")
	return do(name, checkpointName(name))
}

// makeCheckpointDir makes it private, so that a copy is never more readable than its file.
func (s *Store) makeCheckpointDir(name string) error {
	return s.root.MkdirAll(path.Dir(checkpointName(name)), 0o700)
}

func (s *Store) copyOver(from, to string) error {
	data, err := s.read(from)
	if err != nil {
		return err
	}
	return describe(to, atomicfile.Write(s.root, to, data))
}

// moveCheckpoint lets a checkpoint follow its file. If it cannot, the file has still moved.
func (s *Store) moveCheckpoint(from, to string) {
	if s.exists(checkpointName(from)) && s.makeCheckpointDir(to) == nil {
		_ = s.root.Rename(checkpointName(from), checkpointName(to))
	}
}
