//go:build unix

package gitrepo

import (
	"os/exec"
	"syscall"
)

// Detach gives cmd a session of its own. It then has no terminal to ask questions on, a signal
// to our process group does not strand its locks, and cancelling it stops its children too.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
