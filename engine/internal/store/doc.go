// Package store keeps a database: internal tables, and the catalog's entries as opaque JSON.
//
// All that is committed is immutable. A Table is a list of segments, each with the set of its
// rows that are deleted, and a change makes a new Table that shares the rest. So a statement's
// snapshot is a pointer, readers take no lock, and undoing is forgetting.
//
// A transaction keeps its changes to itself, and lays them over the newest commit before each
// statement. Every row has a number that never changes, so two transactions conflict only if they
// change the same row, add the same key, or one alters what the other writes to. The later to
// commit is rolled back.
//
// A durable database is a folder that several processes may open at once:
//
//	log-N    the state at checkpoint N, then a record for each commit, with its small segments
//	*.seg    the larger segments of one statement
//	*.lock   held to commit, and while there are .seg files that no commit names yet
//
// A commit is one append to the log and one sync. Columns are read when they are first used, and
// stay in memory for as long as the budget has room. docs/database-format.md gives the format.
package store
