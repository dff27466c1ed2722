package ui

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// A meter keeps one line of a terminal up to date. Its zero value shows nothing.
type meter struct {
	mu          sync.Mutex
	terminal    io.Writer // nil before its start and after its end
	step        string
	done, total int
	shown       string
}

// progress is the meter of standard error.
var progress meter

const (
	progressDelay    = time.Second
	progressInterval = time.Second / 10
)

// StartProgress shows, from a second on and until there is output, that the command is at work. It needs a terminal.
func StartProgress() {
	if IsTerminal(os.Stderr) {
		progress.terminal = os.Stderr
		go progress.run(time.Sleep)
	}
}

// Progress says how far a step has come. It is cheap enough to be called for every item.
func Progress(step string, done, total int) { progress.set(step, done, total) }

// ProgressAtOnce is for a step in which git may ask for a password. Shown later, it would overwrite that question.
func ProgressAtOnce(step string) {
	progress.set(step, 0, 0)
	progress.paint()
}

func (m *meter) run(sleep func(time.Duration)) {
	sleep(progressDelay)
	for m.paint() {
		sleep(progressInterval)
	}
}

func (m *meter) set(step string, done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step = step
	m.done = done
	m.total = total
}

func (m *meter) text() string {
	switch {
	case m.total == 0:
		return cmp.Or(m.step, "working") + "... "
	case m.done == m.total: // what follows has no name
		return "working... "
	}
	return fmt.Sprintf("%s: %d/%d ", m.step, m.done, m.total)
}

// paint brings the line up to date, and reports whether the meter is still in use.
func (m *meter) paint() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if text := m.text(); m.terminal != nil && text != m.shown {
		m.replace(text)
	}
	return m.terminal != nil
}

// replace overwrites with spaces, which any terminal understands.
func (m *meter) replace(text string) {
	if m.shown != "" {
		_, _ = io.WriteString(m.terminal, "\r"+strings.Repeat(" ", len(m.shown))+"\r"+text)
	} else if text != "" {
		_, _ = io.WriteString(m.terminal, text)
	}
	m.shown = text
}

// aside takes the line away while something else is printed.
func (m *meter) aside(printLines func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replace("")
	printLines()
}

func (m *meter) end() { m.aside(func() { m.terminal = nil }) }

// afterProgress ends the progress before it writes, since even a pipe may lead to the same terminal.
type afterProgress struct{ io.Writer }

func (w afterProgress) Write(data []byte) (int, error) {
	progress.end()
	return w.Writer.Write(data)
}
