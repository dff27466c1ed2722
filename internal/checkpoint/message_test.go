package checkpoint

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var someID = ID{"0123456789abcdef0123", 7}

func parsedByGit(t *rapid.T, message string) []string {
	cmd := exec.Command("git", "interpret-trailers", "--parse", "--no-divider")
	cmd.Dir, cmd.Stdin, cmd.Env = os.TempDir(), strings.NewReader(message), []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(out)))
}

// L5: git finds our trailer, and every one that it found before.
func TestGitFindsTheTrailer(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.shrinktime", "2s"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	lines := rapid.SampledFrom([]string{"", "", "Some words", "fix: subject", "Fixes: #1", "Signed-off-by: Dev <d@example.com>", "  indented",
		"# comment", "---", "see http://example.com", "(cherry picked from commit 1234567)"})
	rapid.Check(t, func(t *rapid.T) {
		text := "Subject\n" + strings.Join(rapid.SliceOfN(lines, 0, 7).Draw(t, "lines"), "\n") + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
		with := ParseMessage(text, "#").With([]ID{someID})
		if got, want := parsedByGit(t, with), append(parsedByGit(t, text+"\n"), Trailer+": "+someID.String()+"\n"); !slices.Equal(got, want) {
			t.Fatalf("in\n%s\ngit finds %q, want %q", with, got, want)
		}
	})
}

func FuzzMessage(f *testing.F) {
	f.Add("Subject\r\n\r\nFixes: 1\r\n# comment\n#"+scissors+"\n+diff\n", "#")
	f.Add("  Onrecord-Checkpoint: "+someID.String(), "")
	f.Fuzz(func(t *testing.T, text, comment string) {
		m := ParseMessage(text, comment)
		if m.Body()+m.rest != text {
			t.Fatal("splitting changed the message")
		}
		if m.Empty() {
			return
		}
		with := m.With([]ID{someID})
		if !slices.Contains(InMessage(with), someID) || !strings.HasPrefix(with, m.Body()) || !strings.HasSuffix(with, m.rest) {
			t.Fatalf("got %q", with)
		}
		for _, id := range InMessage(text) {
			if strings.Trim(id.String(), "0123456789abcdef-") != "" {
				t.Fatalf("id %q could escape from a ref name", id)
			}
		}
	})
}
