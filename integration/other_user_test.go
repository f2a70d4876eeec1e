//go:build integration && linux

package integration

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOtherLocalUsersCannotReachAKernel(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can run a program as another user")
	}
	u := newUser(t)
	temp, err := os.MkdirTemp("", "shared")
	u.must(err)
	t.Cleanup(func() { u.must(os.RemoveAll(temp)) })
	u.must(os.Chmod(temp, 0o777|os.ModeSticky))
	u.must(os.WriteFile(filepath.Join(temp, "public"), nil, 0o644))
	u.env = append(u.env, "TMPDIR="+temp)
	server, _ := u.startServer()
	socket, err := server.startKernel()
	u.must(err)
	u.must(socket.Close())

	// To read a connection file or to connect to a Unix socket, one must first be able to look it up.
	isInReach := func(path string) bool {
		const nobody = 65534
		command := u.command("/bin/sh", "-c", `test -e "$0"`, path)
		command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		return command.Run() == nil
	}
	private, err := filepath.Glob(filepath.Join(temp, "*", "*"))
	if u.must(err); len(private) != 6 || !isInReach(filepath.Join(temp, "public")) {
		t.Fatalf("want five Unix sockets and a connection file beside a public file, and found %v", private)
	}
	for _, path := range private {
		if isInReach(path) {
			t.Errorf("another user can reach %s", path)
		}
	}
}
