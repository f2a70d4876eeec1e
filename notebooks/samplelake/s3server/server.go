// Package s3server is a small S3 service that runs inside the process, on loopback. It
// serves the sample lake, and is the store in tests, which can count and spoil its replies.
//
// It is strict where clients go wrong: it has TLS from its own CA, checks every Signature
// Version 4, and honours ranges, conditions, paging and multipart uploads. Addressing is
// path-style. What is written to it is kept in memory, and is gone when it closes.
package s3server

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Options configures a Server. The zero value gives TLS, any region and S3's page size.
type Options struct {
	PlainHTTP bool
	Public    bool   // Unsigned requests may read.
	Region    string // If set, a request signed for another is redirected.
	PageSize  int    // The most entries in a page of a listing.
}

// Server is a running service. Its keys are made anew for each one.
type Server struct {
	URL       string // https://127.0.0.1:port
	CA        []byte // The PEM certificate that clients must trust.
	AccessKey string
	SecretKey string

	options     Options
	http        *http.Server
	stopped     chan struct{}
	interceptor atomic.Pointer[Interceptor]

	mu      sync.Mutex
	buckets map[string]*bucket
	uploads map[string]*upload
	held    int64 // Bytes of objects and parts in memory.
	counts  Counts
}

// Counts is the traffic that a Server has handled.
type Counts struct {
	Lists, Gets, Writes int
	Bytes               int64 // Of objects sent.
}

// Interceptor stands before the service, which it calls as next, or does not.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Start listens on a free port.
func Start(options Options) (*Server, error) {
	options.PageSize = cmp.Or(options.PageSize, 1000)
	s := &Server{AccessKey: "LB" + rand.Text()[:18], SecretKey: rand.Text(), options: options,
		stopped: make(chan struct{}), buckets: map[string]*bucket{}, uploads: map[string]*upload{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + listener.Addr().String()
	if !options.PlainHTTP {
		var certificate tls.Certificate
		if certificate, s.CA, err = newCertificate(); err != nil {
			_ = listener.Close()
			return nil, err
		}
		s.URL = "https://" + listener.Addr().String()
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	s.http = &http.Server{Handler: http.HandlerFunc(s.receive), ReadHeaderTimeout: 30 * time.Second,
		ErrorLog: log.New(io.Discard, "", 0)} // A client's failed handshake is that client's to report.
	go func() {
		defer close(s.stopped)
		_ = s.http.Serve(listener)
	}()
	return s, nil
}

// Close stops the service and drops its connections.
func (s *Server) Close() {
	_ = s.http.Close()
	<-s.stopped
}

// Intercept passes all later requests through i. Nil removes it.
func (s *Server) Intercept(i Interceptor) { s.interceptor.Store(&i) }

// TakeCounts returns the traffic since it was last called.
func (s *Server) TakeCounts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := s.counts
	s.counts = Counts{}
	return counts
}

func (s *Server) count(c Counts) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts = Counts{s.counts.Lists + c.Lists, s.counts.Gets + c.Gets, s.counts.Writes + c.Writes, s.counts.Bytes + c.Bytes}
}

func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	if i := s.interceptor.Load(); i != nil && *i != nil {
		(*i)(w, r, http.HandlerFunc(s.serve))
	} else {
		s.serve(w, r)
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if s.options.Region != "" {
		w.Header().Set("X-Amz-Bucket-Region", s.options.Region)
	}
	refused := s.authenticate(r)
	if refused == nil {
		refused = s.route(w, r)
	}
	if refused != nil {
		Refuse(w, refused.status, refused.code)
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) *refusal {
	name, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	s.mu.Lock()
	b := s.buckets[name]
	s.mu.Unlock()
	query := r.URL.Query()
	switch {
	case b == nil:
		return &refusal{http.StatusNotFound, "NoSuchBucket"}
	case key == "" && r.Method == http.MethodHead:
		return nil
	case key == "" && r.Method == http.MethodGet && query.Get("list-type") == "2":
		return s.list(w, b, query)
	case key == "" || r.Header.Get("X-Amz-Copy-Source") != "":
		return &refusal{http.StatusNotImplemented, "NotImplemented"}
	case isRead(r):
		return s.get(w, r, b, key)
	}
	s.count(Counts{Writes: 1})
	return s.write(w, r, b, key)
}

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

func (s *Server) get(w http.ResponseWriter, r *http.Request, b *bucket, key string) *refusal {
	s.mu.Lock()
	s.counts.Gets++
	o := b.objects[key]
	s.mu.Unlock()
	if o == nil {
		return &refusal{http.StatusNotFound, "NoSuchKey"}
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	for name, values := range o.header {
		w.Header()[name] = values
	}
	w.Header().Set("Etag", o.etag)
	http.ServeContent(w, r, "", o.modified, countedReader{io.NewSectionReader(o.content, 0, o.size), s})
	return nil
}

type countedReader struct {
	io.ReadSeeker
	server *Server
}

func (c countedReader) Read(p []byte) (int, error) {
	n, err := c.ReadSeeker.Read(p)
	c.server.count(Counts{Bytes: int64(n)})
	return n, err
}

type refusal struct {
	status int
	code   string
}

// Refuse writes an S3 error, such as status 503 with code SlowDown.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "%s<Error><Code>%s</Code><Message>%s</Message></Error>", xml.Header, code, http.StatusText(status))
}

// reply writes a document. It can fail only because the client has gone.
func reply(w http.ResponseWriter, document any) {
	w.Header().Set("Content-Type", "application/xml")
	_, _ = io.WriteString(w, xml.Header)
	_ = xml.NewEncoder(w).Encode(document)
}
