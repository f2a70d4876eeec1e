package notebook

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

const (
	xsrfCookie = "_xsrf"
	xsrfHeader = "X-XSRFToken"
	// Nothing is loaded from elsewhere, so opening a notebook neither runs its scripts nor tells anyone.
	pagePolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; " +
		"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
	filePolicy = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
)

// guard decides who may ask. A program shows the token. A browser trades it for a
// cookie, and must then also show that the request comes from our own page.
type guard struct {
	token      string
	ticket     atomic.Pointer[string]
	cookieName string // Browsers share cookies among ports, so each server has its own name.
	cookie     string // New on every start.
	loopback   bool
	hosts      []string
}

func newGuard(token string, address *net.TCPAddr, hosts []string) *guard {
	return &guard{
		token:      cmp.Or(token, rand.Text()),
		cookieName: "lakebook-" + strconv.Itoa(address.Port),
		cookie:     rand.Text(),
		loopback:   address.IP.IsLoopback(),
		hosts:      append([]string{"localhost"}, hosts...),
	}
}

// screen applies what holds for every request, signed in or not.
func (g *guard) screen(next http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("Content-Security-Policy", pagePolicy)
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		if host := (&url.URL{Host: r.Host}).Hostname(); !g.knowsHost(host) {
			return refuse(http.StatusForbidden, "this server does not answer to the name %q; start it with --allow-host to allow that", host)
		}
		next.ServeHTTP(w, r)
		return nil
	}
}

// knowsHost stops DNS rebinding, where a site points its own name at this machine.
func (g *guard) knowsHost(host string) bool {
	if ip := net.ParseIP(host); ip != nil && (ip.IsLoopback() || !g.loopback) {
		return true
	}
	return slices.ContainsFunc(g.hosts, func(known string) bool { return strings.EqualFold(known, host) })
}

func (g *guard) signedIn(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		switch {
		case g.hasToken(r):
		case !g.hasCookie(r):
			return refuse(http.StatusForbidden, "sign in with the token that the server printed when it started")
		case !fromOwnPage(r):
			return refuse(http.StatusForbidden, "requests from other sites are refused")
		case r.Method != http.MethodGet && r.Method != http.MethodHead && !echoesXSRF(r):
			return refuse(http.StatusForbidden, "the %s header does not match the %s cookie", xsrfHeader, xsrfCookie)
		}
		return next(w, r)
	}
}

func (g *guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "token") && !strings.EqualFold(scheme, "bearer") {
		token = r.URL.Query().Get("token")
	}
	return same(token, g.token)
}

func (g *guard) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(g.cookieName)
	return err == nil && same(cookie.Value, g.cookie)
}

// fromOwnPage compares origins exactly: another port of this machine is another site.
func fromOwnPage(r *http.Request) bool {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	return (site == "" || site == "none" || site == "same-origin") &&
		(origin == "" || origin == "http://"+r.Host || origin == "https://"+r.Host)
}

func echoesXSRF(r *http.Request) bool {
	cookie, err := r.Cookie(xsrfCookie)
	return err == nil && same(r.Header.Get(xsrfHeader), cookie.Value)
}

func same(given, secret string) bool {
	return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (g *guard) issueTicket() string {
	ticket := rand.Text()
	g.ticket.Store(&ticket)
	return ticket
}

func (g *guard) spendTicket(given string) bool {
	ticket := g.ticket.Load()
	return ticket != nil && same(given, *ticket) && g.ticket.CompareAndSwap(ticket, nil)
}

func (g *guard) signIn(w http.ResponseWriter) {
	http.SetCookie(w, &http.Cookie{Name: g.cookieName, Value: g.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}

func offerXSRF(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie(xsrfCookie); err != nil {
		http.SetCookie(w, &http.Cookie{Name: xsrfCookie, Value: rand.Text(), Path: "/", SameSite: http.SameSiteLaxMode})
	}
}
