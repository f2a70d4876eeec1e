package trino

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	connectTimeout = 10 * time.Second
	answerTimeout  = time.Minute // A coordinator answers each poll within about a second.
	cancelTimeout  = 5 * time.Second
	retryTimeout   = 30 * time.Second
	progressPeriod = 100 * time.Millisecond
)

// The errors of the accelerator, with the numbers of a database link's.
const (
	badSetting   sqlerr.Code = 2097
	loginRefused sqlerr.Code = 1017
	unreachable  sqlerr.Code = 12541
	remoteFailed sqlerr.Code = 28500
)

// request is one statement to run on the cluster.
type request struct {
	sql      string
	schema   string // If set, the statement reads tables there.
	progress progressFunc
	received *atomic.Int64 // If set, counts the bytes that arrive.
}

type progressFunc func(driver.QueryProgressInfo)

func (f progressFunc) Update(info driver.QueryProgressInfo) { f(info) }

// run gives each row of a statement to a function, which may be nil. It returns nil only if the
// statement has finished, and otherwise cancels it. Each has a connection of its own, because the
// driver keeps a callback for as long as a connection lasts.
func (a *Accelerator) run(ctx context.Context, r request, each func(row []any) error) (err error) {
	line := a.newLine(r.received)
	config := a.config
	config.HTTPClient = &http.Client{Transport: line}
	if r.schema != "" {
		config.Catalog, config.Schema = a.options.Catalog, r.schema
		config.SessionProperties = map[string]string{
			config.Catalog + ".timestamp_precision":      "NANOSECONDS",
			config.Catalog + ".orc_use_column_names":     "true",
			config.Catalog + ".parquet_use_column_names": "true",
		}
	}
	connector, err := driver.NewConnector(&config)
	if err != nil {
		return a.explain(ctx, err)
	}
	db := sql.OpenDB(connector)
	defer func() {
		if err != nil {
			line.cancel()
		}
		_ = db.Close() // It holds nothing but the line.
		line.CloseIdleConnections()
	}()
	return a.explain(ctx, read(ctx, db, r, each))
}

func read(ctx context.Context, db *sql.DB, r request, each func(row []any) error) error {
	var args []any
	if r.progress != nil {
		args = []any{sql.Named("X-Trino-Progress-Callback", r.progress), sql.Named("X-Trino-Progress-Callback-Period", progressPeriod)}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := db.QueryContext(ctx, r.sql, args...)
	if err != nil {
		return err
	}
	defer func() {
		stop() // Or closing would wait for the next page.
		_ = rows.Close()
	}()
	names, err := rows.Columns()
	row, places := make([]any, len(names)), make([]any, len(names))
	for i := range row {
		places[i] = &row[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(places...); err == nil && each != nil {
			err = each(row)
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}

// explain says what an error of the driver's means for the user.
func (a *Accelerator) explain(ctx context.Context, err error) error {
	const wayOut = "The hint NO_ACCELERATE, or %%accelerator off, runs the statement here."
	if _, isOurs := errors.AsType[*sqlerr.Error](err); err == nil || isOurs {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if theirs, ok := errors.AsType[*driver.ErrTrino](err); ok {
		return sqlerr.New(remoteFailed, "the accelerator at %s failed with %s: %s", a.options.URL, theirs.ErrorName, theirs.Message).WithHint(wayOut)
	}
	if failed, ok := errors.AsType[*driver.ErrQueryFailed](err); ok {
		switch status := failed.StatusCode; status {
		case 0:
			return sqlerr.New(unreachable, "cannot reach the accelerator at %s: %s", a.options.URL, innermost(err)).
				WithHint("Check the URL, that the cluster is up, and that --ca names the authority of its certificate.")
		case http.StatusUnauthorized, http.StatusForbidden:
			return sqlerr.New(loginRefused, "the accelerator at %s refused the login", a.options.URL).
				WithHint("Name a credential with --credential: a user and a password or, with --token, a token.")
		default: // The body is left out, since a proxy's may repeat the request's headers.
			return sqlerr.New(remoteFailed, "the accelerator at %s answered %d %s", a.options.URL, status, http.StatusText(status)).WithHint(wayOut)
		}
	}
	return sqlerr.New(remoteFailed, "the answer of the accelerator at %s cannot be read: %s", a.options.URL, err).WithHint(wayOut)
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// line carries one statement's requests.
type line struct {
	*http.Transport
	secure   bool
	lastPoll atomic.Pointer[http.Request]
}

func (a *Accelerator) newLine(received *atomic.Int64) *line {
	dialer := net.Dialer{Timeout: connectTimeout}
	return &line{secure: strings.HasPrefix(a.options.URL, "https:"), Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: a.roots},
		TLSHandshakeTimeout: connectTimeout, ResponseHeaderTimeout: answerTimeout,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err == nil && received != nil {
				conn = countedConn{conn, received}
			}
			return conn, err
		},
	}}
}

func (l *line) RoundTrip(r *http.Request) (*http.Response, error) {
	if l.secure && r.URL.Scheme != "https" {
		return nil, errors.New("it asked to go on without TLS")
	}
	if r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/v1/statement/") {
		l.lastPoll.Store(r)
	}
	return l.Transport.RoundTrip(r)
}

// cancel ends the statement on the cluster, which the driver does not always do. If this fails,
// the cluster still abandons a statement that nobody polls.
func (l *line) cancel() {
	poll := l.lastPoll.Load()
	if poll == nil {
		return
	}
	ctx, stop := context.WithTimeout(context.Background(), cancelTimeout)
	defer stop()
	deletion := poll.Clone(ctx)
	deletion.Method = http.MethodDelete
	if response, err := l.RoundTrip(deletion); err == nil {
		_ = response.Body.Close()
	}
}

type countedConn struct {
	net.Conn
	received *atomic.Int64
}

func (c countedConn) Read(buf []byte) (int, error) {
	n, err := c.Conn.Read(buf)
	c.received.Add(int64(n))
	return n, err
}
