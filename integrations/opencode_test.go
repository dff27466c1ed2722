package integrations

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func opencodeSample(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/opencode/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(text)))
}

func TestOpenCodeForkLeavesOutTheMessagesThatItCopied(t *testing.T) {
	var reader Reader
	var prompts []string
	var tokens Tokens
	for _, line := range opencodeSample(t, "transcript-fork.jsonl") {
		for _, e := range reader.Read(&OpenCode, line) {
			if tokens = tokens.Plus(e.Tokens); e.Kind == Prompt {
				prompts = append(prompts, e.Text)
			}
		}
	}
	if want := (Tokens{Input: 100, CacheRead: 1000, Output: 20}); !slices.Equal(prompts, []string{"Again"}) || tokens != want {
		t.Errorf("got prompts %q and tokens %+v, want only the fork's own turn", prompts, tokens)
	}
}

func TestOpenCodePayloads(t *testing.T) {
	var kinds []Kind
	for _, payload := range opencodeSample(t, "payloads.jsonl") {
		e, err := OpenCode.ParseEvent("", []byte(payload), func(string) string { return "" }, ".")
		if _, fits := OpenCode.Layout.Place(e.Transcript, e.Session, false); err != nil || !fits {
			t.Errorf("%s names no transcript of its session (%v)", payload, err)
		}
		kinds = append(kinds, e.Kind)
	}
	subagent := []Kind{Activity, BeforeTool, AfterTool, SubagentEnded}
	want := slices.Concat([]Kind{Began, Prompted, BeforeTool, AfterTool, BeforeTool, AfterTool, BeforeTool}, subagent, []Kind{AfterTool, TurnEnded, Ended})
	if !slices.Equal(kinds, want) {
		t.Errorf("got events %v, want %v", kinds, want)
	}
}

func TestOpenCodeExportRefusesOddIDs(t *testing.T) {
	for id, want := range map[string]bool{"ses_aZ09": true, "../ses": false, "ses') or ('": false} {
		if _, ok := opencodeTranscript("home", gjson.Parse(`{"root":"ses_1","session":{"id":"`+id+`"}}`)); ok != want {
			t.Errorf("%q: got %v, want %v", id, ok, want)
		}
	}
}
