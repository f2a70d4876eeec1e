package store

import (
	"errors"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	busy            sqlerr.Code = 54
	newerFormat     sqlerr.Code = 201
	cannotWrite     sqlerr.Code = 1114
	cannotRead      sqlerr.Code = 1115
	cannotSetNull   sqlerr.Code = 1407
	damagedFile     sqlerr.Code = 1578
	commitInDoubt   sqlerr.Code = 2054
	cannotSerialize sqlerr.Code = 8177
	unstableRows    sqlerr.Code = 30926
)

func writeError(err error) error {
	if _, numbered := errors.AsType[*sqlerr.Error](err); numbered || err == nil {
		return err
	}
	return sqlerr.New(cannotWrite, "cannot write to the database: %w", err).
		WithHint("The database is as it was. Free some space or mend the folder, and run the statement again.")
}

func readError(err error) error {
	if _, numbered := errors.AsType[*sqlerr.Error](err); numbered || err == nil {
		return err
	}
	return sqlerr.New(cannotRead, "cannot read the database: %w", err)
}

func damaged(f *file, offset int64, cause error) error {
	return sqlerr.New(damagedFile, "database file %s is damaged at byte %d: %w", f.path, offset, cause).
		WithHint("Restore the database's folder from a copy.")
}

func conflict(format string, args ...any) error {
	return sqlerr.New(cannotSerialize, "can't serialize access for this transaction: another session "+format, args...).
		WithHint("This transaction cannot be committed. ROLLBACK, and make its changes again.")
}

// IsConflict reports whether an error says that another session's commit came first.
func IsConflict(err error) bool { return sqlerr.Is(err, cannotSerialize) }

// inDoubt is for a commit that failed, and whose record could not be taken back.
func inDoubt(err error) error {
	return sqlerr.New(commitInDoubt, "the disk failed during a commit, which may or may not have been kept: %w", err).
		WithHint("Mend the disk, and look at the data before making the changes again.")
}
