// Package notebook is the notebook server: Jupyter Server's REST and WebSocket
// API, and a browser UI that uses nothing else.
//
// The server runs no SQL. Kernels are child processes (package kernels), and
// files live in one folder (package contents). Every request passes the guard,
// which is all that stands between a web page and the user's files; nothing
// that is logged or returned holds a token, a cookie or a path of the host.
package notebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/lakebook/lakebook/notebook/contents"
	"github.com/lakebook/lakebook/notebook/kernels"
)

const (
	// DefaultPort is the first port tried when none is asked for.
	DefaultPort = 8888
	portsToTry  = 50
)

// Config says what a server serves, and to whom.
type Config struct {
	Dir   string
	IP    string   // Empty means 127.0.0.1.
	Port  *int     // Nil means DefaultPort or the next that is free; 0 means any.
	Token string   // Empty means a random one. There is no way to have none.
	Hosts []string // Host names by which the server may be reached, beside localhost.

	Specs     kernels.Specs
	KernelTCP bool
	Log       io.Writer
}

// Server is a listening notebook server.
type Server struct {
	listener net.Listener
	guard    *guard
	files    *contents.Store
	kernels  *kernels.Manager
	sessions sessions
	log      *slog.Logger
	started  time.Time
	stop     context.CancelFunc
}

// Listen opens the folder and the port. Serve must follow, and releases both.
func Listen(config Config) (*Server, error) {
	files, err := contents.Open(config.Dir)
	if err != nil {
		return nil, err
	}
	listener, err := listen(cmp.Or(config.IP, "127.0.0.1"), config.Port)
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	log := slog.New(slog.NewTextHandler(config.Log, nil))
	launcher := kernels.Launcher{TCP: config.KernelTCP, Log: config.Log}
	s := &Server{
		listener: listener,
		files:    files,
		kernels:  &kernels.Manager{Specs: config.Specs, Launcher: launcher, Log: log},
		log:      log,
		started:  time.Now(),
	}
	s.guard = newGuard(config.Token, s.address(), config.Hosts)
	return s, nil
}

func listen(ip string, port *int) (listener net.Listener, err error) {
	first, tries := DefaultPort, portsToTry
	if port != nil {
		first, tries = *port, 1
	}
	for i := range tries {
		if listener, err = net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(first+i))); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("%w; choose another address with --ip or --port", err)
}

func (s *Server) address() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Loopback reports whether only this machine can reach the server.
func (s *Server) Loopback() bool { return s.address().IP.IsLoopback() }

// URL returns the server's address, with no secret in it.
func (s *Server) URL() string {
	address := *s.address()
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String() + "/"
}

// Token returns the secret that lets a client in.
func (s *Server) Token() string { return s.guard.token }

// LaunchURL returns an address that signs a browser in once. Unlike the token it
// may go on a command line, where other users of the machine can see it.
func (s *Server) LaunchURL() string { return s.URL() + "?ticket=" + s.guard.issueTicket() }

// Serve answers requests until ctx ends or a client asks it to stop, then shuts every kernel down.
func (s *Server) Serve(ctx context.Context) error {
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	server := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.kernels.Close()
	// A save in progress may finish. A browser's spare connections are not worth waiting for.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace)
	return errors.Join(err, server.Close(), s.files.Close())
}
