package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// catchUp reads what other processes have committed. It takes no lock that they could hold.
func (s *Store) catchUp() error {
	for {
		log, head, err := s.newestLog()
		if err != nil || log == nil || log == s.log && log.end >= head.confirmed {
			return err
		}
		if done, err := s.replay(log, head); done || err != nil {
			return err
		}
	}
}

// newestLog returns the log that takes commits, which is nil in a new database.
func (s *Store) newestLog() (log *logFile, head logHead, err error) {
	known := 0
	if s.log != nil {
		if head, err = s.log.readHead(); err != nil || !head.sealed {
			return s.log, head, err
		}
		known = s.log.generation
	}
	for missing := 0; ; {
		names, err := s.folder.List()
		generation := newestLog(names)
		if err != nil || generation <= known {
			return s.log, head, readError(err)
		}
		f, err := s.folder.Open(logName(generation), true)
		if errors.Is(err, fs.ErrNotExist) && generation != missing {
			missing = generation // A checkpoint has just replaced it.
			continue
		}
		if err != nil {
			return nil, head, readError(err)
		}
		log = &logFile{file: s.named(f, logName(generation)), generation: generation, end: headSize}
		if head, err = log.readHead(); err != nil {
			release(f)
		}
		return log, head, err
	}
}

func (s *Store) named(f disk.File, name string) *file {
	return &file{File: f, name: name, path: filepath.Join(s.path, name)}
}

// replay applies a log's records, as far as they are confirmed. It is not done if a file that they
// name has gone and the log has moved on: a later commit must have reclaimed it.
func (s *Store) replay(log *logFile, head logHead) (done bool, err error) {
	reading, next := *log, s.current.Load().clone()
	if log != s.log {
		next = emptyState()
		defer func() {
			if !done {
				release(log)
			}
		}()
	}
	size, err := log.Size()
	if err != nil {
		return false, readError(err)
	}
	open := s.segmentOpener(log)
	for reading.end < head.confirmed {
		text, end, err := reading.readRecord(min(size, head.confirmed), false)
		if err == nil {
			err = next.apply(text, open)
		} else if !errors.Is(err, errBadRecord) {
			return false, err
		}
		if err != nil {
			return false, damaged(log.file, reading.end, err)
		}
		reading.end = end
		reading.records++
	}
	if opened, allThere := s.openFiles(next); !allThere {
		if now, err := log.readHead(); err != nil || now != head || head.sealed && s.hasLogAfter(log) {
			for _, f := range opened {
				release(f)
			}
			return false, err
		}
	}
	if log != s.log && s.log != nil {
		s.retire(s.log.file)
	}
	s.log = &reading
	s.publish(next)
	return true, nil
}

func (s *Store) hasLogAfter(log *logFile) bool {
	names, _ := s.folder.List() // If it cannot be listed, there is no newer log to turn to.
	return newestLog(names) > log.generation
}

// segmentOpener returns the means of turning a log's records into segments. One in a .seg file
// that is known already is reused, so that what is in memory survives another's checkpoint.
func (s *Store) segmentOpener(log *logFile) func(segmentRecord) *rowGroup {
	type place struct {
		file   string
		offset int64
	}
	known, files := map[place]*rowGroup{}, map[string]*file{}
	for g := range s.current.Load().groups {
		if g.home != nil && len(g.blocks) > 0 {
			_, stored := s.pool.use(g.blocks[0])
			known[place{g.home.name, stored.offset}], files[g.home.name] = g, g.home
		}
	}
	return func(r segmentRecord) *rowGroup {
		if r.File == "" || len(r.Blocks) == 0 {
			return r.group(s, log.file)
		}
		if g := known[place{r.File, r.Blocks[0].Offset}]; g != nil {
			return g
		}
		if files[r.File] == nil {
			files[r.File] = s.named(nil, r.File)
		}
		return r.group(s, files[r.File])
	}
}

// openFiles opens the .seg files that are new in a state. That is done at once, and not when they
// are read, so that no process can reclaim one from under a snapshot.
func (s *Store) openFiles(next *state) (opened []*file, allThere bool) {
	allThere = true
	for g := range next.groups {
		f := g.home
		if f == nil || f.File != nil {
			continue
		}
		err := fs.ErrInvalid
		if isSegmentFile(f.name) {
			f.File, err = s.folder.Open(f.name, false)
		}
		if err == nil {
			f.size, err = f.Size()
			opened = append(opened, f)
		}
		if err != nil {
			f.File, allThere = unreadable{cause: damaged(f, 0, err)}, false
		}
	}
	return opened, allThere
}

// unreadable stands for a file that could not be opened. Only the table that needs it fails.
type unreadable struct {
	disk.File
	cause error
}

func (u unreadable) Size() (int64, error) { return 0, u.cause }
func (u unreadable) Close() error         { return nil }

// recover readies the log for a commit, under the commit lock. Whatever is beyond the confirmed
// end was left by a crash: whole records are kept, and the rest is cut off.
func (s *Store) recover() error {
	if err := s.catchUp(); err != nil {
		return err
	}
	if s.log == nil {
		return s.create()
	}
	size, err := s.log.Size()
	if err != nil || size == s.log.end {
		return readError(err)
	}
	whole := *s.log
	for {
		_, end, err := whole.readRecord(size, true)
		if errors.Is(err, errBadRecord) {
			break
		} else if err != nil {
			return err
		}
		whole.end = end
	}
	if err := s.log.Truncate(whole.end); err != nil {
		return writeError(err)
	}
	if err := s.log.confirm(whole.end); err != nil {
		return writeError(err)
	}
	return s.catchUp()
}

// create starts a database's first log, unless the folder holds the segments of one that is lost.
func (s *Store) create() error {
	names, err := s.folder.List()
	if err != nil {
		return readError(err)
	}
	if slices.ContainsFunc(names, isSegmentFile) {
		return sqlerr.New(damagedFile, "the database in %s has segments, but its log is missing", s.path).
			WithHint("Restore the folder from a copy. Nothing in it has been touched.")
	}
	return writeError(s.checkpoint())
}

// needsRecovery reports whether the database is new, or a crash may have left something in it.
func (s *Store) needsRecovery() (bool, error) {
	if s.log == nil {
		return true, nil
	}
	size, err := s.log.Size()
	return size != s.log.end || len(s.strays()) > 0, readError(err)
}
