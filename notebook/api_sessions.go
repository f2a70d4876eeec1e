package notebook

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/kernels"
)

// A session ties a document to a kernel, so that reopening the document finds it again.
type session struct {
	id, path, name, kind string
	kernel               *kernels.Kernel
}

func (s session) model() wire.Object {
	return wire.Object{
		"id": s.id, "path": s.path, "name": s.name, "type": s.kind, "kernel": s.kernel.Model(),
		"notebook": wire.Object{"path": s.path, "name": s.name},
	}
}

type sessions struct {
	mu       sync.Mutex
	open     []session
	starting singleflight.Group // Two tabs that open one path at once get one kernel.
}

func (ss *sessions) all() []session {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return slices.Clone(ss.open)
}

func (ss *sessions) find(match func(session) bool) (session, bool) {
	all := ss.all()
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return session{}, false
}

// replace removes the sessions that match, and adds others.
func (ss *sessions) replace(match func(session) bool, with ...session) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.open = append(slices.DeleteFunc(ss.open, match), with...)
}

func (ss *sessions) put(s session) {
	ss.replace(func(other session) bool { return other.id == s.id }, s)
}

type sessionRequest struct {
	Path, Name, Type string
	Kernel           *struct{ ID, Name string }
}

func (s *Server) listSessions(w http.ResponseWriter, _ *http.Request) error {
	models := []wire.Object{}
	for _, open := range s.sessions.all() {
		models = append(models, open.model())
	}
	return reply(w, http.StatusOK, models)
}

func (s *Server) postSession(w http.ResponseWriter, r *http.Request) error {
	var body sessionRequest
	if err := decode(r, &body); err != nil {
		return err
	}
	if body.Path == "" {
		return refuse(http.StatusBadRequest, `a session needs a "path"`)
	}
	made, err, _ := s.sessions.starting.Do(body.Path, func() (any, error) {
		if open, ok := s.sessions.find(func(open session) bool { return open.path == body.Path }); ok {
			return open, nil
		}
		return s.updateSession(session{id: uuid.NewString(), kind: "notebook"}, body)
	})
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/api/sessions/"+made.(session).id)
	return reply(w, http.StatusCreated, made.(session).model())
}

// updateSession applies a request to a session, and finds or starts the kernel that it names.
func (s *Server) updateSession(open session, body sessionRequest) (_ session, err error) {
	open.path, open.name, open.kind = cmp.Or(body.Path, open.path), cmp.Or(body.Name, open.name), cmp.Or(body.Type, open.kind)
	want := cmp.Or(body.Kernel, &struct{ ID, Name string }{})
	switch {
	case want.ID != "":
		if open.kernel, err = s.kernels.Get(want.ID); err != nil {
			return open, err
		}
	case want.Name != "" || open.kernel == nil:
		if open.kernel, err = s.kernels.Start(want.Name, s.files.Dir(open.path)); err != nil {
			return open, s.launchFailure(err)
		}
	}
	s.sessions.put(open)
	return open, nil
}

func (s *Server) withSession(next func(http.ResponseWriter, *http.Request, session) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		open, ok := s.sessions.find(func(open session) bool { return open.id == r.PathValue("id") })
		if !ok {
			return refuse(http.StatusNotFound, "there is no session %q", r.PathValue("id"))
		}
		return next(w, r, open)
	}
}

func (s *Server) getSession(w http.ResponseWriter, _ *http.Request, open session) error {
	return reply(w, http.StatusOK, open.model())
}

func (s *Server) patchSession(w http.ResponseWriter, r *http.Request, open session) error {
	var body sessionRequest
	if err := decode(r, &body); err != nil {
		return err
	}
	updated, err := s.updateSession(open, body)
	if err != nil {
		return err
	}
	if _, used := s.sessions.find(func(other session) bool { return other.kernel == open.kernel }); !used {
		s.endKernel(open.kernel)
	}
	return s.getSession(w, r, updated)
}

func (s *Server) deleteSession(w http.ResponseWriter, _ *http.Request, open session) error {
	s.endKernel(open.kernel)
	return noContent(w, nil)
}

// endKernel shuts a kernel down, along with the sessions that use it.
func (s *Server) endKernel(k *kernels.Kernel) {
	s.sessions.replace(func(open session) bool { return open.kernel == k })
	s.kernels.Shutdown(k)
}
