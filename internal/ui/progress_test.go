package ui

import (
	"strings"
	"testing"
	"time"
)

// screen returns what a terminal shows of text.
func screen(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		shown := ""
		for part := range strings.SplitSeq(line, "\r") {
			shown = part + shown[min(len(part), len(shown)):]
		}
		lines = append(lines, strings.TrimRight(shown, " "))
	}
	return strings.Join(lines, "\n")
}

func TestProgressShowsAfterASecondAndLeavesNothing(t *testing.T) {
	var terminal strings.Builder
	m := &meter{terminal: &terminal}
	moments := []struct {
		want string
		then func()
	}{
		{"", func() {}},
		{"working...", func() { m.set("reading commits", 10, 200) }},
		{"reading commits: 10/200", func() { m.aside(func() { terminal.WriteString("warning\n") }) }},
		{"warning\nreading commits: 10/200", func() { m.set("reading commits", 200, 200) }},
		{"warning\nworking...", m.end},
	}
	var slept []time.Duration
	m.run(func(d time.Duration) {
		moment := moments[len(slept)]
		if got := screen(terminal.String()); got != moment.want {
			t.Errorf("after %v the terminal shows %q, want %q", slept, got, moment.want)
		}
		slept = append(slept, d)
		moment.then()
	})
	if got := screen(terminal.String()); got != "warning\n" || len(slept) != len(moments) || slept[0] != time.Second {
		t.Errorf("it leaves %q after %v", got, slept)
	}
}

func TestAQuickCommandShowsNoProgress(t *testing.T) {
	var terminal strings.Builder
	m := &meter{terminal: &terminal}
	m.set("reading commits", 1, 2)
	m.run(func(time.Duration) { m.end() })
	if terminal.Len() > 0 {
		t.Errorf("it prints %q", terminal.String())
	}
}

func TestProgressLeavesGitsQuestionAlone(t *testing.T) {
	var terminal strings.Builder
	m := &meter{terminal: &terminal}
	m.set("fetching", 0, 0)
	m.paint()
	terminal.WriteString("Password:")
	m.paint()
	if got := terminal.String(); got != "fetching... Password:" {
		t.Errorf("it prints %q", got)
	}
}
