package query

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestLimitsOfAConversation(t *testing.T) {
	steps := []Step{{Text: "größer"}, {Text: "ok"}}
	for limits, want := range map[Limits][]Step{
		{}:        {{Text: "größer"}, {Text: "ok"}},
		{Text: 6}: {{Text: "größer"}, {Text: "ok"}},
		{Text: 3}: {{Text: "grö", Cut: true}, {Text: "ok"}},
	} {
		got := slices.Clone(steps)
		limits.apply(got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v", limits, got)
		}
	}
}

func TestAReaderKeepsToItsContext(t *testing.T) {
	repo := scripted(t, "c one; c two; c three").repo
	ctx, cancel := context.WithCancel(t.Context())
	reader := Open(ctx, repo)
	defer reader.Close()

	commits, err := reader.Commits(Range{})
	if err != nil || len(commits) != 3 || commits[0].Subject != "three" {
		t.Errorf("got %+v, %v", commits, err)
	}
	cancel()
	if _, err := reader.Audit(Range{}); !errors.Is(err, context.Canceled) {
		t.Errorf("audit: got %v", err)
	}
	if _, err := reader.Resolve("HEAD"); !errors.Is(err, context.Canceled) {
		t.Errorf("resolve: got %v", err)
	}
}
