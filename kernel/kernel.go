// Package kernel is Lakebook's Jupyter kernel: it joins the protocol in [wire] to the cell
// runner in [magics].
//
// One goroutine serves the shell channel and owns the session, so cells run in order.
// Another serves the control channel, so an interrupt or a shutdown never waits for a cell.
// A malformed request gets an error reply and changes nothing.
package kernel

import (
	"context"
	"strings"
	"sync"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/magics"
)

// Kernel serves one session to any number of Jupyter clients.
type Kernel struct {
	server  *wire.Server
	runner  *magics.Runner
	version string

	// Only the shell's goroutine uses these.
	count   int
	history history
	backlog []queued

	mu         sync.Mutex
	cancelCell context.CancelFunc // Nil while no cell runs.
}

// queued is a request that was read ahead, when a cell failed.
type queued struct {
	wire.Message
	aborted bool
}

// Listen opens the kernel's sockets. From then on the kernel owns runner.
func Listen(connection wire.Connection, runner *magics.Runner, version string) (*Kernel, error) {
	server, err := wire.Listen(connection)
	if err != nil {
		return nil, err
	}
	return &Kernel{server: server, runner: runner, version: version}, nil
}

// Serve answers requests until one asks for a shutdown or ctx ends. It then stops the
// running cell, commits the open transaction and closes the sockets.
func (k *Kernel) Serve(ctx context.Context) error {
	defer k.server.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	shutdowns := make(chan wire.Message, 2)
	var serving sync.WaitGroup
	for _, serve := range []func(context.Context) (wire.Message, bool){k.serveShell, k.serveControl} {
		serving.Go(func() {
			defer stop()
			if request, asked := serve(ctx); asked {
				shutdowns <- request
			}
		})
	}
	serving.Wait()
	close(shutdowns)

	err := k.runner.Close() // Before the reply, after which a client may kill the process.
	for request := range shutdowns {
		k.answer(request, func() (any, error) {
			reply := wire.Shutdown{Status: wire.StatusOK}
			_ = request.Decode(&reply) // Only "restart" is echoed; the kernel stops either way.
			return reply, err
		})
	}
	return err
}

// Interrupt fails the running cell, if there is one. It may be called from any goroutine.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.cancelCell != nil {
		k.cancelCell()
	}
}

func (k *Kernel) setCancel(cancel context.CancelFunc) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.cancelCell = cancel
}

func (k *Kernel) serveControl(ctx context.Context) (shutdown wire.Message, asked bool) {
	for {
		select {
		case <-ctx.Done():
			return wire.Message{}, false
		case request := <-k.server.Requests(wire.Control):
			if request.Header.Type == "shutdown_request" {
				return request, true
			}
			k.answer(request, func() (any, error) { return k.control(request) })
		}
	}
}

func (k *Kernel) serveShell(ctx context.Context) (shutdown wire.Message, asked bool) {
	for ctx.Err() == nil {
		var request queued
		if len(k.backlog) > 0 {
			request, k.backlog = k.backlog[0], k.backlog[1:]
		} else {
			select {
			case <-ctx.Done():
				continue
			case request.Message = <-k.server.Requests(wire.Shell):
			}
		}
		if request.Header.Type == "shutdown_request" { // Where older clients send it.
			return request.Message, true
		}
		k.answer(request.Message, func() (any, error) { return k.shell(ctx, request) })
	}
	return wire.Message{}, false
}

// answer replies to a request with what handle returns, between a busy and an idle status.
func (k *Kernel) answer(request wire.Message, handle func() (any, error)) {
	k.publish(request, "status", wire.Status{ExecutionState: "busy"})
	defer k.publish(request, "status", wire.Status{ExecutionState: "idle"})
	name, isRequest := strings.CutSuffix(request.Header.Type, "_request")
	if !isRequest {
		k.refuseComm(request)
		return
	}
	reply, err := guarded(handle)
	if err != nil {
		reply = wire.ExecuteReply{Status: wire.StatusError, Failure: &wire.Failure{
			Name: "RequestError", Value: err.Error(), Traceback: []string{err.Error()},
		}}
	}
	_ = k.server.Reply(request, name+"_reply", reply) // A client that has left needs no answer.
}

func guarded(handle func() (any, error)) (reply any, err error) {
	defer sqlerr.Recover(&err)
	return handle()
}

func (k *Kernel) publish(request wire.Message, msgType string, content any) {
	_ = k.server.Publish(request.Header, msgType, content) // It fails only on content that JSON cannot hold.
}
