package notebook

import (
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/lakebook/lakebook/notebook/contents"
)

func (s *Server) serveContents(w http.ResponseWriter, r *http.Request) error {
	name := strings.Trim(r.PathValue("path"), "/")
	if file, id, ok := s.checkpointPath(name); ok {
		return s.serveCheckpoints(w, r, file, id)
	}
	switch r.Method {
	case http.MethodGet:
		return s.getContents(w, r, name)
	case http.MethodPut:
		return s.putContents(w, r, name)
	case http.MethodPost:
		return s.postContents(w, r, name)
	case http.MethodPatch:
		return s.patchContents(w, r, name)
	case http.MethodDelete:
		return noContent(w, s.files.Delete(name))
	}
	return refuse(http.StatusMethodNotAllowed, "%s does not apply to contents", r.Method)
}

func (s *Server) getContents(w http.ResponseWriter, r *http.Request, name string) error {
	query := r.URL.Query()
	model, err := s.files.Get(name, contents.Query{
		Type:    query.Get("type"),
		Format:  query.Get("format"),
		Content: query.Get("content") != "0",
		Hash:    query.Get("hash") == "1",
	})
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, model)
}

// putContents saves. If-Match, with the hash last seen, keeps it from overwriting someone's change.
func (s *Server) putContents(w http.ResponseWriter, r *http.Request, name string) error {
	var upload contents.Upload
	if err := decode(r, &upload); err != nil {
		return err
	}
	model, created, err := s.files.Save(name, upload, contents.Expect{
		Hash:   strings.Trim(r.Header.Get("If-Match"), `"`),
		Absent: r.Header.Get("If-None-Match") == "*",
	})
	if err != nil || created {
		return replyCreated(w, model, err)
	}
	return reply(w, http.StatusOK, model)
}

func (s *Server) postContents(w http.ResponseWriter, r *http.Request, dir string) error {
	var body struct {
		Type, Ext string
		CopyFrom  string `json:"copy_from"`
	}
	if err := decode(r, &body); err != nil {
		return err
	}
	if body.CopyFrom != "" {
		model, err := s.files.Copy(body.CopyFrom, dir)
		return replyCreated(w, model, err)
	}
	model, err := s.files.Create(dir, body.Type, body.Ext)
	return replyCreated(w, model, err)
}

func (s *Server) patchContents(w http.ResponseWriter, r *http.Request, name string) error {
	var body struct{ Path string }
	if err := decode(r, &body); err != nil {
		return err
	}
	if body.Path == "" {
		return refuse(http.StatusBadRequest, `a rename needs the new "path"`)
	}
	model, err := s.files.Rename(name, body.Path)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, model)
}

func replyCreated(w http.ResponseWriter, model *contents.Model, err error) error {
	if err != nil {
		return err
	}
	w.Header().Set("Location", (&url.URL{Path: "/api/contents/" + model.Path}).EscapedPath())
	return reply(w, http.StatusCreated, model)
}

// checkpointPath recognises FILE/checkpoints and FILE/checkpoints/ID. Below
// a folder, "checkpoints" is an ordinary name.
func (s *Server) checkpointPath(name string) (file, id string, ok bool) {
	if path.Base(name) != "checkpoints" {
		name, id = path.Dir(name), path.Base(name)
	}
	if file, ok = strings.CutSuffix(name, "/checkpoints"); !ok {
		return "", "", false
	}
	model, err := s.files.Get(file, contents.Query{})
	return file, id, err == nil && model.Type != contents.Directory
}

func (s *Server) serveCheckpoints(w http.ResponseWriter, r *http.Request, file, id string) error {
	switch {
	case r.Method == http.MethodGet && id == "":
		found, err := s.files.Checkpoints(file)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, found)
	case r.Method == http.MethodPost && id == "":
		made, err := s.files.CreateCheckpoint(file)
		if err != nil {
			return err
		}
		return reply(w, http.StatusCreated, made)
	case r.Method == http.MethodPost:
		return noContent(w, s.files.RestoreCheckpoint(file, id))
	case r.Method == http.MethodDelete:
		return noContent(w, s.files.DeleteCheckpoint(file, id))
	}
	return refuse(http.StatusMethodNotAllowed, "%s does not apply to checkpoints", r.Method)
}

// getFile serves a file's bytes in a sandbox, so that a page among them cannot act as ours.
func (s *Server) getFile(w http.ResponseWriter, r *http.Request) error {
	file, info, err := s.files.OpenFile(r.PathValue("path"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	w.Header().Set("Content-Security-Policy", filePolicy)
	if r.URL.Query().Has("download") {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": info.Name()}))
	}
	http.ServeContent(w, r, info.Name(), info.ModTime(), file)
	return nil
}
