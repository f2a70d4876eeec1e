package kernels

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/lakebook/lakebook/kernel/wire"
)

const (
	startTimeout = time.Minute
	// A kernel commits its open transaction as it shuts down, which may take a while.
	shutdownTimeout = 10 * time.Second
)

// Launcher says how kernel processes are started.
type Launcher struct {
	// TCP is for kernels that cannot use Unix sockets. Any local user can then read their output.
	TCP bool
	// Log receives what kernels write to their standard output and error.
	Log io.Writer
}

// Process is a running kernel and the connection to it. Its Messages end when it dies.
type Process struct {
	*wire.Client
	spec   Spec
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs the kernel in the folder dir, and returns once it answers.
func (l Launcher) Start(ctx context.Context, spec Spec, dir string) (*Process, error) {
	p, err := l.start(ctx, spec, dir)
	if err != nil {
		return nil, fmt.Errorf("kernel %s did not start: %w", spec.Name, err)
	}
	return p, nil
}

func (l Launcher) start(ctx context.Context, spec Spec, dir string) (*Process, error) {
	private, err := os.MkdirTemp("", "lakebook-")
	if err != nil {
		return nil, err
	}
	cleanUp := func() { _ = os.RemoveAll(private) }
	file := filepath.Join(private, "kernel.json")
	connection, err := l.writeConnection(file)
	if err != nil {
		cleanUp()
		return nil, err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	late := time.AfterFunc(startTimeout, func() { fail(fmt.Errorf("no answer within %v", startTimeout)) })
	defer late.Stop()

	p := &Process{spec: spec, cmd: l.command(spec, dir, file), exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that forked it ends, so that thread must stay.
		runtime.LockOSThread()
		defer close(p.exited)
		defer cleanUp()
		err := startChild(p.cmd)
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // ProcessState says how it ended.
			fail(fmt.Errorf("it ended with %v", p.cmd.ProcessState))
		}
	}()
	if err := <-started; err != nil {
		<-p.exited
		return nil, err
	}
	if p.Client, err = wire.Dial(ctx, connection); err != nil {
		p.kill()
		return nil, err
	}
	return p, nil
}

func (l Launcher) writeConnection(file string) (connection wire.Connection, err error) {
	if l.TCP || runtime.GOOS == "windows" {
		if connection, err = wire.NewTCPConnection(); err != nil {
			return connection, err
		}
	} else {
		connection = wire.NewIPCConnection(filepath.Dir(file))
	}
	return connection, connection.Write(file)
}

func (l Launcher) command(spec Spec, dir, connectionFile string) *exec.Cmd {
	fill := strings.NewReplacer("{connection_file}", connectionFile, "{resource_dir}", spec.Dir)
	argv := make([]string, len(spec.Argv))
	for i, arg := range spec.Argv {
		argv[i] = fill.Replace(arg)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, l.Log, l.Log
	cmd.WaitDelay = time.Second // The kernel's own children may hold its output open.
	cmd.Env = cmd.Environ()
	for name, value := range spec.Env {
		cmd.Env = append(cmd.Env, name+"="+os.ExpandEnv(value))
	}
	return cmd
}

// Interrupt stops the running cell, in the way that the kernelspec asks for.
func (p *Process) Interrupt() error {
	if p.spec.InterruptMode != "message" {
		return interrupt(p.cmd.Process)
	}
	_, err := p.Request(wire.Control, "interrupt_request", nil)
	return err
}

// Shutdown asks the kernel to end, and kills it if it will not. It returns
// how the process ended, and may be called on one that already has.
func (p *Process) Shutdown(restart bool) *os.ProcessState {
	patience := shutdownTimeout
	if _, err := p.Request(wire.Control, "shutdown_request", wire.Shutdown{Restart: restart}); err != nil || p.Err() != nil {
		patience = time.Second
	}
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.kill()
	}
	p.Close()
	return p.cmd.ProcessState
}

func (p *Process) kill() {
	select {
	case <-p.exited:
	default:
		_ = kill(p.cmd.Process) // It may have just ended.
		<-p.exited
	}
}
