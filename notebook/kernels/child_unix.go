//go:build unix && !linux

package kernels

import "syscall"

// childAttributes keeps the terminal's Ctrl-C from the kernel.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
