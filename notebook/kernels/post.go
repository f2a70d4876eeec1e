package kernels

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lakebook/lakebook/kernel/wire"
)

const (
	// Past maxMailboxBytes the oldest messages are dropped, so the newest, and idle, get through.
	maxMailboxBytes = 64 << 20
	messageOverhead = 512
	// While somebody is attached, others who left are remembered for this long.
	awayPatience = 2 * time.Minute
	maxAway      = 8
)

// A mailbox queues the messages for one front end's session, whether or not it is attached.
type mailbox struct {
	session string
	queue   []wire.Message
	bytes   int
	taken   int // How many have left the queue: the position of its head.
	holder  *Attachment
	left    time.Time
}

func size(m wire.Message) int {
	n := messageOverhead + len(m.Metadata) + len(m.Content)
	for _, buffer := range m.Buffers {
		n += len(buffer)
	}
	return n
}

func (b *mailbox) push(m wire.Message) {
	for len(b.queue) > 0 && b.bytes+size(m) > maxMailboxBytes {
		b.pop()
	}
	b.queue, b.bytes = append(b.queue, m), b.bytes+size(m)
	if b.holder != nil {
		select {
		case b.holder.arrived <- struct{}{}:
		default:
		}
	}
}

func (b *mailbox) pop() {
	b.bytes -= size(b.queue[0])
	b.queue[0] = wire.Message{}
	b.queue = b.queue[1:]
	b.taken++
}

// postOffice sorts one kernel's messages: IOPub to all, anything else to whoever asked.
type postOffice struct {
	mu      sync.Mutex
	boxes   []*mailbox          // Those who left later come later.
	askers  map[string]*mailbox // By the ID of a request not yet answered.
	state   string
	active  time.Time
	closed  bool
	session string // Of the server's own status messages.
}

func (o *postOffice) summary() (state string, active time.Time, attached int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.state, o.active, o.attached()
}

func (o *postOffice) attached() (n int) {
	for _, box := range o.boxes {
		if box.holder != nil {
			n++
		}
	}
	return n
}

// expect notes who is owed the reply to a request.
func (o *postOffice) expect(request wire.Header, box *mailbox) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if strings.HasSuffix(request.Type, "_request") {
		o.askers[request.ID] = box
	}
}

func (o *postOffice) deliver(m wire.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.active = time.Now()
	if m.Channel != wire.IOPub {
		if box := o.askers[m.Parent.ID]; box != nil {
			box.push(m)
		}
		if m.Channel != wire.Stdin {
			delete(o.askers, m.Parent.ID)
		}
		return
	}
	// Other requests are answered while a cell runs, and their idle does not mean that it ended.
	var status wire.Status
	if m.Header.Type == "status" && m.Parent.Type == "execute_request" && m.Decode(&status) == nil {
		o.state = status.ExecutionState
	}
	o.broadcast(m)
}

// announce reports that one process has gone or another has come.
func (o *postOffice) announce(state string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.state, o.active, o.askers = state, time.Now(), map[string]*mailbox{}
	if m, err := wire.NewMessage(wire.IOPub, o.session, "status", wire.Status{ExecutionState: state}); err == nil {
		o.broadcast(m)
	}
}

func (o *postOffice) broadcast(m wire.Message) {
	if attached := o.attached(); attached > 0 && attached < len(o.boxes) {
		o.boxes = slices.DeleteFunc(o.boxes, func(b *mailbox) bool {
			return b.holder == nil && time.Since(b.left) > awayPatience
		})
	}
	for _, box := range o.boxes {
		box.push(m)
	}
}

// hold gives a the mailbox of its session, ousting a connection that went silent.
func (o *postOffice) hold(a *Attachment, session string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.boxes, func(b *mailbox) bool { return b.session == session })
	if i < 0 && o.attached() == 0 {
		i = len(o.boxes) - 1 // A reopened page has a new session, and inherits from the last to leave.
	}
	if i < 0 {
		i, o.boxes = len(o.boxes), append(o.boxes, &mailbox{})
	}
	a.box = o.boxes[i]
	if a.box.holder != nil {
		a.box.holder.end()
	}
	a.box.session, a.box.holder = session, a
	if o.closed {
		a.end()
	}
}

func (o *postOffice) release(a *Attachment) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if a.box.holder != a {
		return
	}
	a.box.holder, a.box.left = nil, time.Now()
	o.boxes = append(slices.DeleteFunc(o.boxes, func(b *mailbox) bool { return b == a.box }), a.box)
	if len(o.boxes)-o.attached() > maxAway {
		oldest := slices.IndexFunc(o.boxes, func(b *mailbox) bool { return b.holder == nil })
		o.boxes = slices.Delete(o.boxes, oldest, oldest+1)
	}
}

// peek returns the first of a's messages that comes at or after position, and its own position.
// Those before it are known to have been sent, and are discarded.
func (o *postOffice) peek(a *Attachment, position int) (m wire.Message, at int, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if a.box.taken < position {
		a.box.pop()
	}
	if a.box.holder != a || len(a.box.queue) == 0 {
		return m, a.box.taken, false
	}
	return a.box.queue[0], a.box.taken, true
}

func (o *postOffice) close() {
	o.announce(stateDead)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	for _, box := range o.boxes {
		if box.holder != nil {
			box.holder.end()
		}
	}
}
