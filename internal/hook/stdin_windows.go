package hook

import (
	"io"
	"net"
	"os"
	"time"
)

// stdin passes the input through a pipe in memory, since those of Windows have no deadlines.
func stdin() timedReader {
	in, out := net.Pipe()
	go func() {
		_, _ = io.Copy(out, os.Stdin)
		_ = out.Close()
	}()
	return func(buffer []byte, wait time.Duration) (int, error) {
		_ = in.SetReadDeadline(time.Now().Add(wait)) // it fails only once the input has ended
		return in.Read(buffer)
	}
}
