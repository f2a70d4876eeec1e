package store

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
)

const (
	segmentSuffix = ".seg"
	draftLog      = "log-draft"
	// A log is rewritten once its dead weight is this much, and more than its live segments'.
	leastWaste = 16 << 20
	// recordWeight is what a record counts for beside its bytes: each one slows opening.
	recordWeight = 16 << 10
)

func newSegmentFileName() string { return rand.Text() + segmentSuffix }

// isSegmentFile reports whether a name is one of ours, since the folder may hold other files too.
func isSegmentFile(name string) bool {
	stem, ok := strings.CutSuffix(name, segmentSuffix)
	return ok && len(stem) == 26 && strings.Trim(stem, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// append commits a state to the log, under the commit lock.
func (s *Store) append(next *state) error {
	if err := s.syncName(s.log); err != nil {
		return writeError(err)
	}
	w := s.log.newRecord()
	if err := w.write(s.current.Load(), next); err != nil {
		// Recovery would take a whole record for a commit, so it must go, and stay gone.
		if cut := errors.Join(s.log.Truncate(s.log.end), s.log.Sync()); cut != nil {
			return inDoubt(err)
		}
		return writeError(err)
	}
	w.settleBlocks()
	return nil
}

func (s *Store) logIsWasteful() bool {
	var live int64
	for g := range s.current.Load().groups {
		if g.home == nil {
			live += g.bytes()
		}
	}
	return s.log.end+int64(s.log.records)*recordWeight-live > max(leastWaste, live)
}

// checkpoint replaces the log with one that holds just the current state, under the commit lock.
// If it fails, the database is in one log or the other, and the same in both.
func (s *Store) checkpoint() error {
	generation := 1
	if s.log != nil {
		generation = s.log.generation + 1
	}
	_ = s.folder.Remove(draftLog) // There is one only after a crash, and Create reports if it stays.
	f, err := s.folder.Create(draftLog)
	if err != nil {
		return err
	}
	log := &logFile{file: s.named(f, draftLog), generation: generation, end: headSize}
	w := log.newRecord()
	err = w.write(emptyState(), s.current.Load())
	if err == nil {
		err = log.Sync() // The head, unlike an old log's, is not there to be recovered.
	}
	if err = errors.Join(err, f.Close()); err == nil { // Windows cannot rename an open file.
		err = s.install(log)
	}
	if err != nil {
		_ = s.folder.Remove(draftLog)
		return err
	}
	w.settleBlocks()
	if s.log != nil {
		s.retire(s.log.file)
	}
	s.log = log
	s.sweep()
	return nil
}

// install makes a draft the log. The old one is sealed first, so that its readers look for it.
func (s *Store) install(log *logFile) error {
	if s.log != nil {
		if err := s.log.writeHead(logHead{sealed: true, confirmed: s.log.end}); err != nil {
			return err
		}
	}
	name := logName(log.generation)
	if err := s.folder.Rename(draftLog, name); err != nil {
		return err
	}
	f, err := s.folder.Open(name, true)
	if err != nil {
		return err
	}
	*log.file = *s.named(f, name)
	if err := s.syncName(log); err != nil {
		release(f)
		return err
	}
	return nil
}

// syncName makes a log's name durable. That must come before a second record, and the process
// that renamed the log may have died before it could.
func (s *Store) syncName(log *logFile) error {
	if log.isNamed || log.records > 1 {
		return nil
	}
	err := s.folder.Sync()
	log.isNamed = err == nil
	return err
}

// strays lists the files of ours that the current state does not need.
func (s *Store) strays() []string {
	names, _ := s.folder.List() // What cannot be listed now is swept another time.
	return slices.DeleteFunc(names, func(name string) bool {
		generation := newestLog([]string{name})
		isOldLog := generation > 0 && generation < s.log.generation
		return name != draftLog && !isOldLog && (!isSegmentFile(name) || s.files[name] != nil)
	})
}

// sweep removes the strays, under the commit lock. A .seg file may belong to a transaction that
// is still open, so those stay unless none is.
func (s *Store) sweep() {
	if s.syncName(s.log) != nil {
		return
	}
	idle, _ := s.folder.TryLock(loadingLock, false)
	if idle != nil {
		defer release(idle)
	}
	s.remove(slices.DeleteFunc(s.strays(), func(name string) bool { return idle == nil && isSegmentFile(name) })...)
}

// remove removes files that nothing needs. One that stays is swept another time.
func (s *Store) remove(names ...string) {
	for _, name := range names {
		_ = s.folder.Remove(name)
	}
}
