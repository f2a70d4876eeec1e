package shell

import (
	"io"
	"sync"

	"github.com/lakebook/lakebook/render"
)

// statusLine shows a step's progress on a terminal, and leaves no trace of it.
type statusLine struct {
	out          io.Writer
	sharesScreen bool // Results go to the same terminal.

	mu            sync.Mutex
	shown, hidden bool
}

const eraseLine = "\r\x1b[K"

func (l *statusLine) show(bar render.Figure) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.hidden {
		_, _ = io.WriteString(l.out, eraseLine+bar.Text) // Progress is not worth failing for.
		l.shown = true
	}
}

// hide erases the line for the rest of the step.
func (l *statusLine) hide() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shown {
		_, _ = io.WriteString(l.out, eraseLine)
	}
	l.shown, l.hidden = false, true
}

// reset readies the line for the next step.
func (l *statusLine) reset() {
	l.hide()
	l.hidden = false
}
