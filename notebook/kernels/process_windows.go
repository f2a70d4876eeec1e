package kernels

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func systemDataDirs() []string {
	// %PROGRAMDATA%\jupyter is left out, as Jupyter leaves it out: any user can write to it.
	return []string{filepath.Join(os.Getenv("ProgramFiles"), "jupyter")}
}

// startChild keeps the console's Ctrl-C from the kernel, and tells it which process to end with.
// Here Jupyter's variable holds a handle.
func startChild(cmd *exec.Cmd) error {
	self, err := syscall.OpenProcess(syscall.SYNCHRONIZE, true, uint32(os.Getpid()))
	if err != nil {
		return err
	}
	defer func() { _ = syscall.CloseHandle(self) }()
	cmd.Env = append(cmd.Env, fmt.Sprintf("JPY_PARENT_PID=%d", self))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{self},
	}
	return cmd.Start()
}

func interrupt(*os.Process) error {
	return errors.New(`on Windows only kernels whose interrupt_mode is "message" can be interrupted`)
}

func kill(p *os.Process) error { return p.Kill() }
