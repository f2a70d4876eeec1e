package kernels

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

func systemDataDirs() []string {
	// %PROGRAMDATA%\jupyter is left out, as Jupyter leaves it out: any user can write to it.
	return []string{filepath.Join(os.Getenv("ProgramFiles"), "jupyter")}
}

// parentVariable tells Lakebook's kernel which process to watch. Other kernels
// would take JPY_PARENT_PID for a handle here.
func parentVariable(pid string) []string { return []string{"LAKEBOOK_PARENT_PID=" + pid} }

// childAttributes keeps the console's Ctrl-C from the kernel.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func interrupt(*os.Process) error {
	return errors.New(`on Windows only kernels whose interrupt_mode is "message" can be interrupted`)
}

func kill(p *os.Process) error { return p.Kill() }
