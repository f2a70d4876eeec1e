// Package engine is Lakebook's SQL engine, usable from Go on its own.
//
// [Open] gives a database, temporary or durable, and [DB.NewSession] a session in it.
// [Session.Execute] runs a statement and lends its rows a [Batch] at a time; [Session.Query]
// returns them as Arrow records. Errors are [sqlerr.Error] values with Oracle's numbers.
//
// # The life of a query
//
// The packages named here are under engine/internal. Take
//
//	SELECT c.tier, SUM(b.amount)
//	FROM customers c JOIN bronze b ON b.customer_id = c.id
//	WHERE b.kind = 'purchase'
//	GROUP BY c.tier
//
// where CUSTOMERS is an internal table, and BRONZE is Parquet files in S3.
//
// Package syntax parses the text into a tree whose nodes know their places, so that any later
// error can point at one. The session then takes a snapshot from store: the newest commit, with
// its own uncommitted changes laid over it. Nothing that the query reads of the database can
// change after this.
//
// Package bind resolves the names through catalog, which hands back each table as a source.Table.
// That interface is all that later stages know of data: it describes, estimates and scans. Bind
// types each expression with the declarations in function, and builds a correct but naive tree
// of the operators in plan.
//
// Package optimize rewrites that tree in place. It pushes the test on KIND into the scan, drops
// the columns that nothing uses, and asks both tables for estimates. For BRONZE that makes lake
// list the files through objstore, once for the whole statement; catalog lays any gathered
// statistics over what the footers suggest. By cost, it chooses the join's order and method.
// Package explain can print the result.
//
// Package exec cuts the plan into pipelines at the operators that must see all of their input, and
// runs each on one worker for each core. First CUSTOMERS is read from its segments into a hash
// table. Then the workers claim morsels of BRONZE, whose byte ranges lake has been fetching ahead
// of them. For each batch of up to 2,048 rows, a worker asks for KIND alone, which arrives as codes
// into a dictionary, so that eval makes the comparison once for each distinct value. Only for the
// rows that pass are the other columns decoded, by format/parquet, or read from the Lake Cache if
// it holds them for this version of the file. The batch is pushed on through the join into the
// worker's own groups, with no copy kept and nothing allocated.
//
// At the end the workers' groups are merged, and the rows go to the caller's [RowFunc] in an order
// that does not depend on the number of workers. Whatever grew with the data on the way was
// reserved from the one budget in mem, which evicts caches to make room.
//
// # Changes
//
// DML is a query too: bind gives one whose rows are the ROWIDs to delete and the values to add,
// and those go to a store.Writer in place of a RowFunc. The writer encodes them as segments, checks
// keys, and hands the transaction a new version of the table, or nothing if anything fails. COMMIT
// appends the difference to the log, and syncs it. DDL, and the procedures in dbms that act as
// DDL, are transactions of their own.
package engine
