//go:build unix

package kernels

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func systemDataDirs() []string { return []string{"/usr/local/share/jupyter", "/usr/share/jupyter"} }

// startChild tells the kernel which process to watch, and to end with.
func startChild(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Env, "JPY_PARENT_PID="+strconv.Itoa(os.Getpid()))
	cmd.SysProcAttr = childAttributes()
	return cmd.Start()
}

// Signals go to the kernel's whole process group, since a kernelspec may start a wrapper.
func interrupt(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGINT) }
func kill(p *os.Process) error      { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
