package hook

import (
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
)

// The clock is synctest's, so nothing here waits.
func TestReadInput(t *testing.T) {
	large := `"` + strings.Repeat("x", 300<<10) + `"`
	for name, c := range map[string]struct {
		pieces []string // a second apart
		closes bool
		took   time.Duration
	}{
		"nothing":                      {nil, true, 0},
		"closed, though incomplete":    {[]string{`{"a":`}, true, 0},
		"larger than a chunk":          {[]string{large}, true, 0},
		"complete and left open":       {[]string{`{"a":1}`}, false, inputPause},
		"completed after a pause":      {[]string{`{"a":`, `1}`}, false, time.Second + inputPause},
		"never completed or closed":    {[]string{`{"a":`}, false, inputPatience},
		"left open with nothing in it": {nil, false, inputPatience},
	} {
		synctest.Test(t, func(t *testing.T) {
			in, out := net.Pipe()
			defer func() { _ = out.Close() }()
			go writeSlowly(out, c.pieces, c.closes)
			began := time.Now()
			read := func(buffer []byte, wait time.Duration) (int, error) {
				_ = in.SetReadDeadline(time.Now().Add(wait))
				return in.Read(buffer)
			}
			got := readInput(read, gjson.ValidBytes)
			if string(got) != strings.Join(c.pieces, "") || time.Since(began) != c.took {
				t.Errorf("%s: got %.20q after %v", name, got, time.Since(began))
			}
		})
	}
}

func writeSlowly(out io.WriteCloser, pieces []string, closes bool) {
	for i, piece := range pieces {
		if i > 0 {
			time.Sleep(time.Second)
		}
		_, _ = io.WriteString(out, piece)
	}
	if closes {
		_ = out.Close()
	}
}
