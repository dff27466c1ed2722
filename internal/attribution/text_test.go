package attribution

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestShortcutsGiveThePlainResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func(pieces int) (text string) {
		for range random.IntN(pieces) {
			text += []string{strings.Repeat("a", 40), "a\n", "b\n", "\n"}[random.IntN(4)]
		}
		return text
	}
	for range 2000 {
		whole, part := text(12), text(4)
		if got, want := search(whole, part), strings.Index(whole, part); got != want {
			t.Fatalf("%q is at %d of %q, and search gives %d", part, want, whole, got)
		}
		before, after := keysOfBoth(whole, part)
		if !slices.Equal(before, Keys(Split(whole))) || !slices.Equal(after, Keys(Split(part))) {
			t.Fatalf("wrong keys for %q and %q", whole, part)
		}
	}
}
