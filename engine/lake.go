package engine

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// Credential says who signs requests to an object store: an AccessKey, a SecretKey and perhaps a
// SessionToken; or an AWS Profile; or the machine's role, if Instance is set; or nobody, if
// Anonymous is. Printing one does not show its secret.
type Credential = objstore.Credential

// Endpoint sends the requests for a Host name to the private store at URL, and trusts its CA.
type Endpoint = objstore.Endpoint

// SetEndpoint adds an endpoint, in place of any for the same host and buckets.
func (db *DB) SetEndpoint(e Endpoint) error { return db.objects.SetEndpoint(e) }

// RemoveEndpoint removes the endpoints for a host, and reports whether there were any.
func (db *DB) RemoveEndpoint(host string) bool { return db.objects.RemoveEndpoint(host) }

// Endpoints returns those that were set, oldest first.
func (db *DB) Endpoints() []Endpoint { return db.objects.Endpoints() }

// SetCredential creates or replaces a named credential, with no SQL text to hold the secret.
// Like other DDL, it commits the open transaction.
func (s *Session) SetCredential(name string, credential Credential) error {
	_, err := s.run(context.Background(), func(st *statement) error {
		name, err := dbms.ParseName(name)
		if err != nil {
			return err
		}
		return st.define(func() error { return st.Catalog.PutCredential(name, catalog.Credential{Keys: credential}) })
	})
	return err
}

// Files names data in the lake, as DBMS_CLOUD.CREATE_EXTERNAL_TABLE takes it.
type Files struct {
	URIs       string // Separated by commas.
	Credential string // A credential's name, or "".
	Format     string // Options as JSON.
}

// FileTypes returns the values of the format option "type".
func FileTypes() []string { return lake.TypeNames() }

// FileTypeOf returns the type that a file's name suggests, or "".
func FileTypeOf(name string) string { return lake.TypeOfName(name) }

// InferSchema returns the columns that an external table over the files would have.
func (s *Session) InferSchema(ctx context.Context, files Files) (columns []Column, err error) {
	err = s.read(ctx, func(st *statement) error {
		options, keys, err := st.resolve(files)
		if err != nil {
			return err
		}
		definition, err := st.Catalog.Define(st.ctx, lake.Definition{URIs: files.URIs, Format: options}, keys)
		if err == nil {
			columns = publicColumns(st.Catalog.Columns(&catalog.Table{Files: definition}))
		}
		return err
	})
	return columns, err
}

func (st *statement) resolve(files Files) (options format.Options, keys Credential, err error) {
	if options, err = format.ParseOptions(files.Format); err != nil || files.Credential == "" {
		return options, keys, err
	}
	name, err := dbms.ParseName(files.Credential)
	if err == nil {
		keys, err = st.Catalog.Keys(name)
	}
	return options, keys, err
}
