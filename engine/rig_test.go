package engine_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

// fixtureBucket is where a script's files are: s3://lake/.
const fixtureBucket = "lake"

// rig is what a script runs on: a database, its sessions, and an S3 server on loopback.
type rig struct {
	t        testing.TB
	options  engine.Options
	db       *engine.DB
	session  *engine.Session
	sessions map[string]*engine.Session
	server   *s3server.Server
	endpoint engine.Endpoint
}

func newRig(t testing.TB, settings engine.Settings, durable bool) *rig {
	r := &rig{t: t, options: engine.Options{Settings: settings, MemoryLimit: 256 << 20, CacheDir: t.TempDir()}}
	if durable {
		r.options.Dir = t.TempDir()
	}
	r.server, r.endpoint = objstoretest.Start(t, s3server.Options{PlainHTTP: true})
	r.server.CreateBucket(fixtureBucket)
	r.open()
	t.Cleanup(r.close)
	return r
}

func (r *rig) open() {
	var err error
	r.db, err = engine.Open(r.options)
	must(r.t, err)
	must(r.t, r.db.SetEndpoint(r.endpoint))
	r.sessions = map[string]*engine.Session{}
	r.use("1")
}

func (r *rig) use(name string) {
	if r.sessions[name] == nil {
		r.sessions[name] = r.db.NewSession()
	}
	r.session = r.sessions[name]
}

// close also checks that no statement has kept memory that it reserved.
func (r *rig) close() {
	for _, session := range r.sessions {
		must(r.t, session.Close())
	}
	must(r.t, r.db.Close())
	if used, _ := r.db.Memory(); used != 0 {
		r.t.Errorf("%d bytes are still reserved", used)
	}
}

// obey carries out the directives in a step's text, and returns those that are about its statement.
func (r *rig) obey(text string) map[string]string {
	asked := map[string]string{}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		directive, ok := strings.CutPrefix(line, directiveMark+" ")
		if !ok {
			continue
		}
		switch verb, argument, _ := strings.Cut(directive, " "); verb {
		case "text":
			r.server.Put(fixtureBucket, argument, textIn(lines[i+1:]))
		case "remove":
			r.server.Delete(fixtureBucket, argument)
		case "session":
			r.use(argument)
		case "reopen":
			r.close()
			r.open()
		case "parquet", "types", "notes", "files", "default":
			asked[verb] = argument
		default:
			r.t.Fatalf("unknown directive %q", line)
		}
	}
	return asked
}

func textIn(lines []string) (text []byte) {
	for _, line := range lines {
		content, ok := strings.CutPrefix(line, textMark)
		if !ok {
			break
		}
		text = append(text, strings.TrimPrefix(content, " ")+"\n"...)
	}
	return text
}

// putParquet has Arrow write a query's rows, in row groups small enough for scripts to have several.
func (r *rig) putParquet(key, query string) {
	const groupRows = 100
	records, err := r.session.Query(r.t.Context(), query)
	must(r.t, err)
	defer records.Release()
	var file bytes.Buffer
	w, err := pqarrow.NewFileWriter(records.Schema(), &file, parquet.NewWriterProperties(parquet.WithMaxRowGroupLength(groupRows)), pqarrow.DefaultWriterProps())
	must(r.t, err)
	for records.Next() {
		must(r.t, w.WriteBuffered(records.Record()))
	}
	must(r.t, w.Close())
	r.server.Put(fixtureBucket, key, file.Bytes())
}

// tidy makes each line one line, with nothing in it that differs from run to run.
func (r *rig) tidy(lines []string) []string {
	replacer := strings.NewReplacer("\n", `\n`, "\r", `\r`, r.server.URL, "http://server")
	for i, line := range lines {
		lines[i] = strings.TrimRight(replacer.Replace(line), " ")
	}
	return lines
}
