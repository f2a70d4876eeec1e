package notebook

import (
	"net/http"
	"strings"
	"time"

	"github.com/lakebook/lakebook/install"
	"github.com/lakebook/lakebook/notebook/ui"
)

const maxLoginBytes = 4 << 10

// getPage serves the application, or the form that asks for the token. Redirects
// go to fixed addresses only, and take the secret out of the address bar.
func (s *Server) getPage(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if query.Has("token") || query.Has("ticket") {
		return s.login(w, r, s.guard.hasToken(r) || s.guard.spendTicket(query.Get("ticket")))
	}
	page := ui.LoginPage
	if s.guard.hasCookie(r) {
		offerXSRF(w, r)
		page = ui.AppPage
	}
	http.ServeContent(w, r, "index.html", time.Time{}, strings.NewReader(page))
	return nil
}

func (s *Server) postLogin(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxLoginBytes)
	return s.login(w, r, same(strings.TrimSpace(r.PostFormValue("token")), s.guard.token))
}

func (s *Server) login(w http.ResponseWriter, r *http.Request, known bool) error {
	target := "/#refused"
	if known || s.guard.hasCookie(r) {
		s.guard.signIn(w)
		target = "/"
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
	return nil
}

func (s *Server) getOwnLogo(w http.ResponseWriter, r *http.Request) error {
	http.ServeContent(w, r, builtInLogo, time.Time{}, strings.NewReader(install.Logo))
	return nil
}
