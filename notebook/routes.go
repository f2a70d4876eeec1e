package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/contents"
	"github.com/lakebook/lakebook/notebook/kernels"
	"github.com/lakebook/lakebook/notebook/ui"
)

const (
	// apiVersion is the Jupyter Server whose API this one follows.
	apiVersion = "2.21.1"
	// A request may carry the largest file, in base64.
	maxRequestBytes = contents.MaxFileSize * 3 / 2
)

// A handler answers a request, or returns the error that should.
type handler func(http.ResponseWriter, *http.Request) error

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	open := func(pattern string, h handler) { mux.Handle(pattern, s.reporting(h)) }
	open("GET /{$}", s.getPage)
	open("POST /login", s.postLogin)
	open("GET /logo.svg", s.getOwnLogo)
	mux.Handle("GET /static/", ui.Assets())

	for pattern, h := range map[string]handler{
		"GET /api":                         s.getVersion,
		"GET /api/status":                  s.getStatus,
		"POST /api/shutdown":               s.postShutdown,
		"GET /api/events/subscribe":        s.getEvents,
		"/api/contents":                    s.serveContents,
		"/api/contents/{path...}":          s.serveContents,
		"GET /files/{path...}":             s.getFile,
		"GET /api/kernelspecs":             s.listSpecs,
		"GET /api/kernelspecs/{name}":      s.getSpec,
		"GET /kernelspecs/{name}/{file}":   s.getLogo,
		"GET /api/kernels":                 s.listKernels,
		"POST /api/kernels":                s.postKernel,
		"GET /api/kernels/{id}":            s.withKernel(s.getKernel),
		"DELETE /api/kernels/{id}":         s.withKernel(s.deleteKernel),
		"POST /api/kernels/{id}/interrupt": s.withKernel(s.interruptKernel),
		"POST /api/kernels/{id}/restart":   s.withKernel(s.restartKernel),
		"GET /api/kernels/{id}/channels":   s.withKernel(s.serveChannels),
		"GET /api/sessions":                s.listSessions,
		"POST /api/sessions":               s.postSession,
		"GET /api/sessions/{id}":           s.withSession(s.getSession),
		"PATCH /api/sessions/{id}":         s.withSession(s.patchSession),
		"DELETE /api/sessions/{id}":        s.withSession(s.deleteSession),
	} {
		open(pattern, s.guard.signedIn(h))
	}
	return s.reporting(s.guard.screen(http.MaxBytesHandler(mux, maxRequestBytes)))
}

func (s *Server) getVersion(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, http.StatusOK, wire.Object{"version": apiVersion})
}

func (s *Server) getStatus(w http.ResponseWriter, _ *http.Request) error {
	started := wire.Timestamp(s.started)
	active, connections, all := started, 0, s.kernels.All()
	for _, k := range all {
		model := k.Model()
		active, connections = max(active, model.LastActivity), connections+model.Connections
	}
	return reply(w, http.StatusOK, wire.Object{
		"started": started, "last_activity": active, "connections": connections, "kernels": len(all),
	})
}

func (s *Server) postShutdown(w http.ResponseWriter, _ *http.Request) error {
	s.stop()
	return reply(w, http.StatusOK, wire.Object{})
}

// statusError is a refusal with its HTTP status.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

func refuse(status int, format string, args ...any) error {
	return &statusError{status, fmt.Sprintf(format, args...)}
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.status
	}
	for _, kind := range []struct {
		err    error
		status int
	}{
		{contents.ErrInvalid, http.StatusBadRequest},
		{contents.ErrChanged, http.StatusPreconditionFailed},
		{kernels.ErrNoKernel, http.StatusNotFound},
		{kernels.ErrNoSpec, http.StatusNotFound},
		{kernels.ErrDead, http.StatusConflict},
		{fs.ErrNotExist, http.StatusNotFound},
		{fs.ErrExist, http.StatusConflict},
		{fs.ErrPermission, http.StatusForbidden},
	} {
		if errors.Is(err, kind.err) {
			return kind.status
		}
	}
	return http.StatusInternalServerError
}

// reporting sends a handler's error as Jupyter's clients expect it.
func (s *Server) reporting(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		if err == nil {
			return
		}
		status := statusOf(err)
		if status == http.StatusInternalServerError {
			s.log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		}
		_ = reply(w, status, wire.Object{"message": err.Error(), "reason": nil}) // Strings always encode.
	})
}

func reply(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has gone cannot be told.
	return nil
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// decode reads the request's JSON into value. An empty body leaves it as it is.
func decode(r *http.Request, value any) error {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the request is larger than the limit of %d MB", maxRequestBytes>>20)
	if r.ContentLength > maxRequestBytes {
		return tooLarge
	}
	err := json.NewDecoder(r.Body).Decode(value)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return refuse(http.StatusBadRequest, "the request is not the JSON expected: %v", err)
	}
	return nil
}
