// Package ui holds the browser application.
//
// Our own code is plain ES modules in static/js, served as written, so changing
// it needs no Node. The libraries are one committed bundle in static/lib, which
// `make ui-bundle` rebuilds from bundle/entry.js and the lock file.
package ui

import (
	"embed"
	"net/http"
	"strings"
)

// AppPage is the application's page.
//
//go:embed app.html
var AppPage string

// LoginPage asks for the token.
//
//go:embed login.html
var LoginPage string

//go:embed static
var static embed.FS

// Assets serves the scripts, styles and fonts under /static/. They hold nothing private.
func Assets() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The system's table of types is not to be trusted with modules: Windows may call them text/plain.
		if strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		http.ServeFileFS(w, r, static, r.URL.Path)
	})
}

//go:embed static/css/theme.css
var themeStyle string

//go:embed static/css/document.css
var documentStyle string

// DocumentStyle is the CSS for prose, code and outputs, so that a report looks like its notebook.
func DocumentStyle() string { return themeStyle + documentStyle }
