package hook

import (
	"errors"
	"os"
	"slices"
	"time"

	"onrecord/internal/agent"
)

const (
	// After a pause this long, input that is complete is not waited for any further.
	inputPause = 20 * time.Millisecond
	// No input is waited for longer than this.
	inputPatience = 3 * time.Second
)

// A timedReader is io.Reader's Read that gives up with os.ErrDeadlineExceeded after waiting so long.
type timedReader func(buffer []byte, wait time.Duration) (int, error)

// readInput reads to the end, or to just past the limit of a payload. A caller that keeps the input open cannot hang it.
func readInput(read timedReader, complete func([]byte) bool) (input []byte) {
	deadline := time.Now().Add(inputPatience)
	wait := inputPatience
	for len(input) <= agent.MaxPayload && wait > 0 {
		input = slices.Grow(input, 1<<10)
		n, err := read(input[len(input):cap(input)], wait)
		input = input[:len(input)+n]
		wait = time.Until(deadline)
		switch {
		case err == nil:
			wait = min(wait, inputPause)
		case !errors.Is(err, os.ErrDeadlineExceeded), complete(input):
			return input
		}
	}
	return input
}
