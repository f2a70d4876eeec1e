//go:build unix

package kernels

import (
	"os"
	"syscall"
)

func systemDataDirs() []string { return []string{"/usr/local/share/jupyter", "/usr/share/jupyter"} }

// parentVariable tells a kernel which process to watch, and to end with.
func parentVariable(pid string) []string { return []string{"JPY_PARENT_PID=" + pid} }

// Signals go to the kernel's whole process group, since a kernelspec may start a wrapper.
func interrupt(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGINT) }
func kill(p *os.Process) error      { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
