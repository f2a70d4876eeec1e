// Package objstoretest gives tests an S3 server on loopback, a client that reaches it, and
// ways to make it misbehave.
package objstoretest

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

// Start runs a server until the test ends, and returns the endpoint that sends s3://bucket/key to it.
func Start(t testing.TB, options s3server.Options) (*s3server.Server, objstore.Endpoint) {
	t.Helper()
	server, err := s3server.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server, objstore.Endpoint{URL: server.URL, CA: server.CA,
		Credential: objstore.Credential{AccessKey: server.AccessKey, SecretKey: server.SecretKey}}
}

// Client returns a client with the endpoint, closed when the test ends.
func Client(t testing.TB, options objstore.Options, endpoint objstore.Endpoint) *objstore.Client {
	t.Helper()
	client := objstore.New(options)
	t.Cleanup(client.Close)
	if err := client.SetEndpoint(endpoint); err != nil {
		t.Fatal(err)
	}
	return client
}

// Flaky spoils a share of the requests, each with one of the faults, chosen from a seed.
func Flaky(seed uint64, share float64, faults ...s3server.Interceptor) s3server.Interceptor {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		mu.Lock()
		spoil, fault := random.Float64() < share, faults[random.IntN(len(faults))]
		mu.Unlock()
		if spoil {
			fault(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// Refusing answers with an S3 error.
func Refusing(status int, code string) s3server.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { s3server.Refuse(w, status, code) }
}

// Reset drops the connection with no reply.
func Reset(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// CutBody does the work, and drops the connection part way through the reply.
func CutBody(w http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(halfWriter{w, func() {}}, r)
	panic(http.ErrAbortHandler)
}

// StallBody does the work, and falls silent part way through the reply.
func StallBody(w http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(halfWriter{w, func() { <-r.Context().Done() }}, r)
}

type halfWriter struct {
	http.ResponseWriter
	then func()
}

func (h halfWriter) Write(p []byte) (int, error) {
	_, _ = h.ResponseWriter.Write(p[:len(p)/2])
	_ = http.NewResponseController(h.ResponseWriter).Flush()
	h.then()
	panic(http.ErrAbortHandler)
}

// Silence waits for the client to give up. It then aborts, since to return would send a 200 that
// a client might still read.
func Silence(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	<-r.Context().Done()
	panic(http.ErrAbortHandler)
}
