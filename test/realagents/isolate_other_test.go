//go:build realagents && !linux

package realagents

import (
	"errors"
	"os/exec"
)

func startWithoutNetwork(*exec.Cmd) error { return errors.ErrUnsupported }
func raiseLoopback() error                { return errors.ErrUnsupported }
func killChildrenOnCancel(*exec.Cmd)      {}
