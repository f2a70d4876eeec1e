package kernels

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/lakebook/lakebook/kernel/wire"
)

// A kernel that dies maxQuickDeaths times running, each within stableAfter of starting, stays dead.
const (
	maxQuickDeaths = 5
	stableAfter    = 10 * time.Second
)

// The execution states that the server reports itself.
const (
	stateIdle       = "idle"
	stateRestarting = "restarting"
	stateDead       = "dead"
)

// ErrDead is returned when a kernel has no process to talk to.
var ErrDead = errors.New("the kernel is not running; restart it")

// Kernel is a kernel with a lasting identity. It is safe for concurrent use.
type Kernel struct {
	ID     string
	Name   string
	launch func() (*Process, error)
	log    *slog.Logger
	ended  context.Context
	end    context.CancelFunc

	// life is held while a process starts or stops, so that senders wait for the next one.
	life        sync.RWMutex
	process     *Process
	relayed     chan struct{} // Closed when the process's last message has been passed on.
	started     time.Time
	quickDeaths int

	office postOffice
}

// Model is a kernel as Jupyter's API describes it.
type Model struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	LastActivity   string `json:"last_activity"`
	ExecutionState string `json:"execution_state"`
	Connections    int    `json:"connections"`
}

// Model returns the kernel's present state.
func (k *Kernel) Model() Model {
	state, active, attached := k.office.summary()
	return Model{k.ID, k.Name, wire.Timestamp(active), state, attached}
}

// Interrupt stops the running cell.
func (k *Kernel) Interrupt() error { return k.withProcess((*Process).Interrupt) }

// Restart replaces the process with a fresh one. Attached front ends stay attached.
func (k *Kernel) Restart() error {
	k.life.Lock()
	defer k.life.Unlock()
	k.stop(true)
	k.quickDeaths = 0
	return k.start()
}

func (k *Kernel) shutdown() {
	k.end()
	k.life.Lock()
	defer k.life.Unlock()
	k.stop(false)
	k.office.close()
}

func (k *Kernel) withProcess(do func(*Process) error) error {
	k.life.RLock()
	defer k.life.RUnlock()
	if k.process == nil {
		return ErrDead
	}
	return do(k.process)
}

func (k *Kernel) start() error {
	if k.ended.Err() != nil {
		return ErrDead
	}
	p, err := k.launch()
	if err != nil {
		k.office.announce(stateDead)
		return err
	}
	relayed := make(chan struct{})
	k.process, k.relayed, k.started = p, relayed, time.Now()
	k.office.announce(stateIdle)
	go func() {
		for m := range p.Messages() {
			k.office.deliver(m)
		}
		close(relayed)
		k.revive(p)
	}()
	return nil
}

func (k *Kernel) stop(restart bool) {
	if k.process != nil {
		k.process.Shutdown(restart)
		<-k.relayed
		k.process = nil
	}
}

// revive replaces p, unless it was stopped on purpose.
func (k *Kernel) revive(p *Process) {
	k.life.Lock()
	defer k.life.Unlock()
	if k.process != p || k.ended.Err() != nil {
		return
	}
	k.process = nil
	k.log.Warn("kernel died", "kernel", k.ID, "with", p.Shutdown(true))
	if time.Since(k.started) > stableAfter {
		k.quickDeaths = 0
	}
	if k.quickDeaths++; k.quickDeaths >= maxQuickDeaths {
		k.office.announce(stateDead)
		return
	}
	k.office.announce(stateRestarting)
	if err := k.start(); err != nil {
		k.log.Error("kernel not restarted", "kernel", k.ID, "error", err)
	}
}
