package notebook

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/lakebook/lakebook/install"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/kernels"
)

const builtInLogo = "logo-svg.svg"

func specModel(spec kernels.Spec) wire.Object {
	logos := []string{builtInLogo}
	if spec.Dir != "" {
		logos, _ = fs.Glob(os.DirFS(spec.Dir), "logo-*") // The pattern is well formed.
	}
	resources := wire.Object{}
	for _, logo := range logos {
		address := url.URL{Path: path.Join("/kernelspecs", spec.Name, logo)}
		resources[strings.TrimSuffix(logo, path.Ext(logo))] = address.EscapedPath()
	}
	spec.Env = nil // It may hold secrets, and no client needs it.
	return wire.Object{"name": spec.Name, "spec": spec.Spec, "resources": resources}
}

func (s *Server) listSpecs(w http.ResponseWriter, _ *http.Request) error {
	models := wire.Object{}
	for name, spec := range s.kernels.Specs.All() {
		models[name] = specModel(spec)
	}
	return reply(w, http.StatusOK, wire.Object{"default": install.Name, "kernelspecs": models})
}

func (s *Server) getSpec(w http.ResponseWriter, r *http.Request) error {
	spec, err := s.kernels.Specs.Find(r.PathValue("name"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, specModel(spec))
}

func (s *Server) getLogo(w http.ResponseWriter, r *http.Request) error {
	spec, err := s.kernels.Specs.Find(r.PathValue("name"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", filePolicy)
	switch file := r.PathValue("file"); {
	case spec.Dir == "" && file == builtInLogo:
		return s.getOwnLogo(w, r)
	case spec.Dir != "" && strings.HasPrefix(file, "logo-"):
		http.ServeFileFS(w, r, os.DirFS(spec.Dir), file)
	default:
		return refuse(http.StatusNotFound, "kernel %s has no logo %q", spec.Name, file)
	}
	return nil
}

func (s *Server) listKernels(w http.ResponseWriter, _ *http.Request) error {
	models := []kernels.Model{}
	for _, k := range s.kernels.All() {
		models = append(models, k.Model())
	}
	return reply(w, http.StatusOK, models)
}

func (s *Server) postKernel(w http.ResponseWriter, r *http.Request) error {
	var body struct{ Name, Path string }
	if err := decode(r, &body); err != nil {
		return err
	}
	k, err := s.kernels.Start(body.Name, s.files.Dir(body.Path))
	if err != nil {
		return s.launchFailure(err)
	}
	w.Header().Set("Location", "/api/kernels/"+k.ID)
	return reply(w, http.StatusCreated, k.Model())
}

// launchFailure keeps the cause, which may name paths of the host, for the log.
func (s *Server) launchFailure(err error) error {
	if errors.Is(err, kernels.ErrNoSpec) {
		return err
	}
	s.log.Error("kernel not started", "error", err)
	return refuse(http.StatusServiceUnavailable, "the kernel did not start; the server's terminal shows why")
}

func (s *Server) withKernel(next func(http.ResponseWriter, *http.Request, *kernels.Kernel) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		k, err := s.kernels.Get(r.PathValue("id"))
		if err != nil {
			return err
		}
		return next(w, r, k)
	}
}

func (s *Server) getKernel(w http.ResponseWriter, _ *http.Request, k *kernels.Kernel) error {
	return reply(w, http.StatusOK, k.Model())
}

func (s *Server) deleteKernel(w http.ResponseWriter, _ *http.Request, k *kernels.Kernel) error {
	s.endKernel(k)
	return noContent(w, nil)
}

func (s *Server) interruptKernel(w http.ResponseWriter, _ *http.Request, k *kernels.Kernel) error {
	return noContent(w, k.Interrupt())
}

func (s *Server) restartKernel(w http.ResponseWriter, r *http.Request, k *kernels.Kernel) error {
	if err := k.Restart(); err != nil {
		return s.launchFailure(err)
	}
	return s.getKernel(w, r, k)
}
