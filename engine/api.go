package engine

import (
	"context"
	"time"

	"github.com/lakebook/lakebook/engine/types"
)

// Session runs statements one at a time, and holds a transaction, bind variables and
// settings. Only Progress may be called while another of its methods runs.
type Session struct {
	Settings Settings // These start as the database's.

	db    *DB
	binds map[string]types.Value
}

// NewSession starts a session.
func (db *DB) NewSession() *Session {
	return &Session{Settings: db.settings, db: db, binds: map[string]types.Value{}}
}

// Close commits the open transaction, and ends the session.
func (s *Session) Close() error { return nil }

// DB returns the session's database.
func (s *Session) DB() *DB { return s.db }

// Use commits the open transaction, and moves the session to another database.
func (s *Session) Use(db *DB) error { s.db = db; return nil }

// InTransaction reports whether the session has changes that are not yet committed.
func (s *Session) InTransaction() bool { return false }

// Bind sets the variable :name for all later statements. Names ignore case.
func (s *Session) Bind(name string, value types.Value) { s.binds[name] = value }

// Binds returns a copy of the bind variables, by their names in upper case.
func (s *Session) Binds() map[string]types.Value { return s.binds }

// Execute runs one statement, which may end in a semicolon. If it gives rows, they go to
// rows, which may be nil to discard them. Cancelling ctx ends the statement with ORA-01013.
// Every error but one that rows returned is a *sqlerr.Error, whose Span is in sql.
func (s *Session) Execute(ctx context.Context, sql string, rows RowFunc) (*Result, error) {
	return nil, notWired()
}

// Progress reports on the running statement. It may be called from any goroutine.
func (s *Session) Progress() Progress { return Progress{} }

// Describe returns the columns of a query without running it.
func (s *Session) Describe(ctx context.Context, query string) ([]Column, error) {
	return nil, notWired()
}

// Plan is how a statement runs.
type Plan struct {
	Text     string // In DBMS_XPLAN's layout, with predicates and notes.
	Steps    []Step // In the order of the text.
	Analyzed bool   // The statement ran, so that Stats and the steps' actual figures are set.
	Stats    Stats
}

// Step is one line of a plan.
type Step struct {
	ID, Depth       int
	Operation, Name string
	Predicates      []string
	EstimatedRows   float64
	Cost            float64

	Starts, Rows           int64
	Time                   time.Duration // In this step alone, summed over workers.
	Memory                 int64
	Files, Bytes, Requests int64
}

// Explain returns a statement's plan. With analyze, the statement must be a query: it is
// run, and its rows are discarded.
func (s *Session) Explain(ctx context.Context, sql string, analyze bool) (*Plan, error) {
	return nil, notWired()
}

// TableKind says what holds a table's rows.
type TableKind string

// The kinds of table.
const (
	InternalTable  TableKind = "TABLE"
	ExternalTable  TableKind = "EXTERNAL TABLE"
	HybridTable    TableKind = "HYBRID TABLE"
	View           TableKind = "VIEW"
	DictionaryView TableKind = "DICTIONARY VIEW"
)

// Table describes a table or view.
type Table struct {
	Name       string
	Kind       TableKind
	Columns    []Column
	PrimaryKey []string
	Rows       int64  // -1 when it is not known without reading the lake.
	Location   string // An external table's URIs, without their secrets.
	Format     string // An external table's format options, as JSON.
	Credential string // The name of an external table's credential.
}

// Tables lists the user's tables and views by name, without touching the lake.
func (s *Session) Tables() ([]Table, error) { return nil, nil }

// DictionaryViews lists the USER_* views.
func DictionaryViews() []Table { return nil }

// Routine is a function or a DBMS_* procedure, for completion and help.
type Routine struct {
	Name      string // ROUND, or DBMS_CLOUD.LIST_OBJECTS.
	Category  string
	Signature string
	Help      string
}

// Routines lists the SQL functions and the DBMS_* subprograms by name.
func Routines() []Routine { return nil }

// Keywords lists the words of the grammar.
func Keywords() []string { return nil }

// QuoteName returns a name as SQL must spell it: in double quotes, if it needs them.
func QuoteName(name string) string { return name }

// Redact returns SQL text with the secrets in it hidden, fit for a history or a log.
func Redact(sql string) string { return sql }

// Extent is the place of the first statement in a script.
type Extent struct {
	// Start and End bound the statement, without the comments around it or its terminator.
	// They are equal when there is none: before a magic, at a stray ; or /, or at the end.
	Start, End int
	Next       int  // Where the rest of the script begins.
	Complete   bool // Something ends the statement. If not, it runs to the end of the script.
	Open       bool // The script ends inside a literal, a comment, parentheses or a block.
}

// Split finds the first statement of a script. It ends at a semicolon, at a line that holds
// only a slash, or before a line that starts with %.
func Split(script string) Extent { return Extent{End: len(script), Next: len(script)} }

// Splitter is Split for a script that arrives line by line: it reads each line once.
type Splitter struct{}

// Split is like the function Split. Until the Extent is complete, each script passed must
// be the one before with whole lines added.
func (*Splitter) Split(script string) Extent { return Split(script) }

// Credential says who signs requests to an object store.
type Credential struct {
	AccessKey, SecretKey, SessionToken string
	Profile                            string // In place of keys: a profile in the AWS configuration files.
	Instance                           bool   // In place of keys: the machine's role.
	Anonymous                          bool
}

// SetCredential creates or replaces a named credential, with no SQL text to hold the secret.
func (s *Session) SetCredential(name string, credential Credential) error { return notWired() }

// Endpoint sends the requests for a host name to a private store.
type Endpoint struct {
	Host       string     // As URIs spell it. Empty means s3://bucket/key and every AWS host.
	URL        string     // Where requests go, path-style. Empty means https://Host.
	CA         []byte     // PEM certificates to trust in place of the system's.
	Region     string     // What requests are signed for, if the store minds.
	Buckets    []string   // If any, the endpoint takes only these.
	Credential Credential // Used when a statement names none.
}

// SetEndpoint adds an endpoint, in place of any for the same host and buckets.
func (db *DB) SetEndpoint(e Endpoint) error { return notWired() }

// RemoveEndpoint removes the endpoints for a host, and reports whether there were any.
func (db *DB) RemoveEndpoint(host string) bool { return false }

// Endpoints returns those that were set, oldest first.
func (db *DB) Endpoints() []Endpoint { return nil }

// Files names data in the lake, as DBMS_CLOUD.CREATE_EXTERNAL_TABLE takes it.
type Files struct {
	URIs       string // Separated by commas.
	Credential string // A credential's name, or "".
	Format     string // Options as JSON.
}

// InferSchema returns the columns that an external table over the files would have.
func (s *Session) InferSchema(ctx context.Context, files Files) ([]Column, error) {
	return nil, notWired()
}
