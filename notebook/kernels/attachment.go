package kernels

import (
	"sync"

	"github.com/lakebook/lakebook/kernel/wire"
)

// Attachment is one front end's connection to a kernel.
type Attachment struct {
	kernel  *Kernel
	box     *mailbox
	arrived chan struct{}
	ended   chan struct{}
	end     func()
}

// Attach connects a front end. It first receives what it missed while it was away.
func (k *Kernel) Attach(session string) *Attachment {
	a := &Attachment{kernel: k, arrived: make(chan struct{}, 1), ended: make(chan struct{})}
	a.end = sync.OnceFunc(func() { close(a.ended) })
	k.office.hold(a, session)
	return a
}

// Send passes a message to the kernel. During a restart it waits for the new process.
func (a *Attachment) Send(m wire.Message) error {
	return a.kernel.withProcess(func(p *Process) error {
		a.kernel.office.expect(m.Header, a.box)
		return p.Send(m)
	})
}

// Forward calls write with each message until it fails, the front end detaches or the
// kernel shuts down. A message that could not be written is kept for the next attachment.
func (a *Attachment) Forward(write func(wire.Message) error) error {
	for next, ending := 0, false; ; {
		m, at, ok := a.kernel.office.peek(a, next)
		switch {
		case ok:
			if err := write(m); err != nil {
				return err
			}
			next = at + 1
		case ending:
			return nil
		default:
			select {
			case <-a.arrived:
			case <-a.ended:
				ending = true
			}
		}
	}
}

// Detach disconnects the front end. Its messages are kept for when it is back.
func (a *Attachment) Detach() {
	a.kernel.office.release(a)
	a.end()
}
