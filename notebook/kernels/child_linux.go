package kernels

import "syscall"

// childAttributes keeps the terminal's Ctrl-C from the kernel, and ends it even if we are killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
