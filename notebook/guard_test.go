package notebook

import (
	"os"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/notebook/ui"
)

func (f *fixture) signIn() (cookie string) {
	answer := f.send(303, "GET /?token="+f.server.Token()+"&next=//elsewhere.test", "")
	f.expect("the redirect", answer.Header.Get("Location"), "/")
	made := answer.Cookies()[0]
	f.expect("HttpOnly", made.HttpOnly, true)
	return "Cookie: " + made.Name + "=" + made.Value + "; _xsrf=abc"
}

func TestNothingPrivateWithoutSigningIn(t *testing.T) {
	f := start(t)
	f.write("a.txt", "private")
	for _, request := range []string{
		"GET /api/contents", "GET /api/contents/a.txt", "PUT /api/contents/a.txt", "GET /files/a.txt", "GET /api/kernels",
		"POST /api/kernels", "GET /api/kernels/x/channels", "GET /api/sessions", "GET /api/kernelspecs", "POST /api/shutdown",
	} {
		f.send(403, request, "")
		f.send(403, request+"?token=", "", "Authorization: token wrong", "Cookie: "+f.server.guard.cookieName+"=wrong")
	}
	f.expect("the page", f.send(200, "GET /", "").text, ui.LoginPage)
	f.send(200, "GET /api/contents?token="+f.server.Token(), "")
	f.send(200, "GET /api/contents", "", "Authorization: Bearer "+f.server.Token())
}

func TestCookieWorksOnlyFromOurOwnPage(t *testing.T) {
	f := start(t)
	cookie, origin := f.signIn(), "Origin: "+strings.TrimSuffix(f.server.URL(), "/")
	f.expect("the page", f.send(200, "GET /", "", cookie).text, ui.AppPage)
	f.send(200, "GET /api/contents", "", cookie)
	f.send(201, "POST /api/contents", "", cookie, origin, "X-XSRFToken: abc")
	f.send(403, "POST /api/contents", "", cookie, origin)
	f.send(403, "POST /api/contents", "", cookie, origin, "X-XSRFToken: abd")
	for _, foreign := range []string{origin + "0", "Origin: http://127.0.0.1:1", "Origin: null", "Sec-Fetch-Site: same-site", "Sec-Fetch-Site: cross-site"} {
		f.send(403, "POST /api/contents", "", cookie, foreign, "X-XSRFToken: abc")
		f.send(403, "GET /files/untitled.txt", "", cookie, foreign)
		f.send(403, "GET /api/kernels/x/channels", "", cookie, foreign)
	}
}

func TestUnknownHostsAreRefusedEvenWithTheToken(t *testing.T) {
	f := start(t, func(c *Config) { c.Hosts = []string{"books.test"} })
	for host, want := range map[string]int{
		"localhost:1": 200, "[::1]:1": 200, "Books.test": 200, "rebound.test": 403, "localhost.rebound.test": 403, "192.0.2.1": 403,
	} {
		f.call(want, "GET /api/status", "", "Host: "+host)
	}
}

func TestLaunchURLWorksOnce(t *testing.T) {
	f := start(t)
	request := "GET /" + strings.TrimPrefix(f.server.LaunchURL(), f.server.URL())
	f.expect("cookies the first time", len(f.send(303, request, "").Cookies()), 1)
	f.expect("cookies the second time", len(f.send(303, request, "").Cookies()), 0)
}

func TestLoginForm(t *testing.T) {
	f := start(t)
	const form = "Content-Type: application/x-www-form-urlencoded"
	f.expect("cookies for a wrong token", len(f.send(303, "POST /login", "token=x", form).Cookies()), 0)
	f.expect("cookies for the token", len(f.send(303, "POST /login", "token="+f.server.Token(), form).Cookies()), 1)
}

func TestLogHoldsNoSecret(t *testing.T) {
	f := start(t, func(c *Config) { c.Specs.Executable += "-missing" })
	f.send(503, "POST /api/kernels?token="+f.server.Token(), "", f.signIn())
	log := string(must(os.ReadFile(f.log)))
	f.contains(log, "did not start")
	if strings.Contains(log, f.server.Token()) || strings.Contains(log, f.server.guard.cookie) {
		t.Errorf("the log holds a secret: %s", log)
	}
}
