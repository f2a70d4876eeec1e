package kernels

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// ErrNoKernel is returned for an ID that no running kernel has.
var ErrNoKernel = errors.New("no kernel is running with the ID")

// Manager owns the running kernels. It is safe for concurrent use.
type Manager struct {
	Specs    Specs
	Launcher Launcher
	Log      *slog.Logger

	mu      sync.Mutex
	kernels []*Kernel
	closed  bool
}

// Start starts the kernelspec called name in the folder dir, and returns once it answers.
func (m *Manager) Start(name, dir string) (*Kernel, error) {
	spec, err := m.Specs.Find(name)
	if err != nil {
		return nil, err
	}
	k := &Kernel{ID: uuid.NewString(), Name: spec.Name, log: m.Log}
	k.ended, k.end = context.WithCancel(context.Background())
	k.launch = func() (*Process, error) { return m.Launcher.Start(k.ended, spec, dir) }
	k.office.session, k.office.state = k.ID, "starting"

	m.mu.Lock()
	if m.closed {
		k.end()
	}
	m.kernels = append(m.kernels, k)
	m.mu.Unlock()
	if err := k.Restart(); err != nil {
		m.Shutdown(k)
		return nil, err
	}
	return k, nil
}

// Get returns the kernel with the given ID.
func (m *Manager) Get(id string) (*Kernel, error) {
	for _, k := range m.All() {
		if k.ID == id {
			return k, nil
		}
	}
	return nil, fmt.Errorf("%w %q", ErrNoKernel, id)
}

// All returns the kernels, oldest first.
func (m *Manager) All() []*Kernel {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.kernels)
}

// Shutdown ends a kernel and forgets it.
func (m *Manager) Shutdown(k *Kernel) {
	k.shutdown()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kernels = slices.DeleteFunc(m.kernels, func(other *Kernel) bool { return other == k })
}

// Close ends every kernel, and lets no more start.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	var all sync.WaitGroup
	for _, k := range m.All() {
		all.Go(func() { m.Shutdown(k) })
	}
	all.Wait()
}
