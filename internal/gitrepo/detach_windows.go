package gitrepo

import (
	"os/exec"
	"syscall"
)

// Detach gives cmd a process group of its own, so that Ctrl-C does not strand its locks.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
