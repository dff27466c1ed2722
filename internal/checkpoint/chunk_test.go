package checkpoint

import (
	"slices"
	"strings"
	"testing"
)

func TestChunksEndWithALineUnlessItIsHuge(t *testing.T) {
	var sizes []int
	chunks := chunker{write: func(chunk []byte) { sizes = append(sizes, len(chunk)) }}
	for _, length := range []int{9, chunkSize, 2*chunkSize + 4, 4} {
		chunks.addLine(strings.Repeat("x", length))
	}
	chunks.flush()
	if want := []int{chunkSize + 11, 2 * chunkSize, 10}; !slices.Equal(sizes, want) {
		t.Errorf("got %v, want %v", sizes, want)
	}
}
