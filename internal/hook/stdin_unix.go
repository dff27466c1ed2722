//go:build unix

package hook

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// stdin waits with poll, since a goroutine and a timer would wake another thread in every hook.
func stdin() timedReader {
	return func(buffer []byte, wait time.Duration) (int, error) {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}, int(wait.Milliseconds())+1)
		if ready == 0 || errors.Is(err, unix.EINTR) {
			return 0, os.ErrDeadlineExceeded
		}
		return os.Stdin.Read(buffer)
	}
}
