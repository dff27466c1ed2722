package integrations

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "write each agent's testdata/AGENT/read-as.txt")

func noEnv(string) string { return "" }

func samples(t testing.TB, pattern string) map[string]string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", pattern))
	texts := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(file)] = string(text)
	}
	return texts
}

var kindNames = []string{"activity", "began", "prompted", "before-tool", "after-tool", "turn-ended", "subagent-ended", "ended"}

func describePayload(t *testing.T, agent *Integration, name, payload string) string {
	event, _, _ := strings.Cut(strings.TrimSuffix(name, ".json"), "-")
	if strings.HasPrefix(name, "via-") {
		agent = Named(strings.Split(name, "-")[1]) // the agent whose hook file it came through
	}
	e, err := agent.ParseEvent(event, []byte(payload), noEnv, "/start")
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return ""
	}
	if _, fits := e.Agent.Layout.Place(e.Transcript, e.Session, false); e.Transcript != "" && !fits {
		t.Errorf("%s: %s does not fit the layout", name, e.Transcript)
	}
	text := fmt.Sprintf("%s %s session=%.8s", e.Agent.Name, kindNames[e.Kind], e.Session)
	for _, field := range [][2]string{{"subagent", e.Subagent}, {"command", e.Tool.Command}, {"files", strings.Join(e.Tool.Files, " ")}} {
		if field[1] != "" {
			text += fmt.Sprintf(" %s=%.60q", field[0], filepath.ToSlash(field[1]))
		}
	}
	return text
}

func describeTranscript(agent *Integration, transcript string) string {
	var text strings.Builder
	var reader Reader
	var tokens Tokens
	identified := false
	for line := range strings.Lines(transcript) {
		if header, ok := agent.Layout.Header(gjson.Parse(strings.TrimPrefix(line, "\ufeff"))); ok && !identified {
			identified = true
			fmt.Fprintf(&text, "  header %+v\n", header)
		}
		for _, e := range reader.Read(agent, line) {
			if tokens = tokens.Plus(e.Tokens); e.Kind != Usage && e.Kind != Result {
				fmt.Fprintf(&text, "  %s %s%.70q\n", e.Kind, strings.TrimLeft(e.Tool+" ", " "), e.Text)
			}
		}
	}
	return text.String() + fmt.Sprintf("  tokens %+v\n", tokens)
}

// TestConformance checks every agent against samples captured from the real program.
func TestConformance(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for _, agent := range All {
		t.Run(agent.Name, func(t *testing.T) {
			var got strings.Builder
			payloads, transcripts := samples(t, agent.Name+"/payloads/*.json"), samples(t, agent.Name+"/*.jsonl")
			for _, name := range slices.Sorted(maps.Keys(payloads)) {
				fmt.Fprintf(&got, "%s: %s\n", name, describePayload(t, agent, name, payloads[name]))
			}
			for _, name := range slices.Sorted(maps.Keys(transcripts)) {
				clean := describeTranscript(agent, transcripts[name])
				if saved := "\ufeff" + strings.ReplaceAll(transcripts[name], "\n", "\r\n"); describeTranscript(agent, saved) != clean {
					t.Errorf("%s reads differently with a BOM and CRLF", name)
				}
				fmt.Fprintf(&got, "\n%s\n%s", name, clean)
			}
			for _, kind := range []Kind{Began, Prompted, BeforeTool, AfterTool, TurnEnded, Ended} {
				if !strings.Contains(got.String(), " "+kindNames[kind]+" session=") {
					t.Errorf("no sample is read as %s", kindNames[kind])
				}
			}
			golden := filepath.Join("testdata", agent.Name, "read-as.txt")
			if *update {
				if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(golden)
			if diff := udiff.Unified(golden, "now", string(want), got.String()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRepliesCarryTheirTextAndNeverApprove(t *testing.T) {
	for _, agent := range All {
		for event := range agent.Protocol.Events {
			e := Event{Agent: agent, Name: event}
			warning, denial := string(e.Answer(Reply{Model: "to \"model\"", User: "to\nuser"})), string(e.Answer(Reply{Deny: "because"}))
			for line := range strings.Lines(warning + denial) {
				if !json.Valid([]byte(line)) || strings.Contains(line, "allow") || strings.Contains(line, "approve") {
					t.Errorf("%s %s: %s", agent.Name, event, line)
				}
			}
			if !strings.Contains(warning, `to \"model\"`) || !strings.Contains(warning, `to\nuser`) || strings.Contains(warning, "deny") ||
				!strings.Contains(denial, "deny") || !strings.Contains(denial, "because") || e.Answer(Reply{}) != nil {
				t.Errorf("%s %s: warning %s, denial %s", agent.Name, event, warning, denial)
			}
		}
	}
}

func TestMarkers(t *testing.T) {
	for env, want := range map[string]string{
		"CLAUDE_CODE_CHILD_SESSION=1 CLAUDE_CODE_SESSION_ID=s": "claude s true",
		"CLAUDECODE=1": "claude  false",
		"CODEX_THREAD_ID=child CODEX_SESSION_ID=s CODEX_CI=1": "codex s true",
		"CODEX_THREAD_ID=s CODEX_TOOL_CALL_ID=c":              "codex s true",
		"COPILOT_CLI=1 COPILOT_AGENT_SESSION_ID=s":            "copilot s true",
		"GEMINI_CLI=1":    "gemini  true",
		"PI_SESSION_ID=s": "pi s true",
		// The user's own shell escapes, empty markers, and configuration.
		"CODEX_THREAD_ID=s CODEX_SESSION_ID=s PI_CODING_AGENT=true":                              "",
		"CLAUDECODE= GEMINI_CLI= COPILOT_CLI=":                                                   "",
		"CLAUDE_CONFIG_DIR=x CLAUDE_PROJECT_DIR=x CODEX_HOME=x GEMINI_CLI_HOME=x COPILOT_HOME=x": "",
	} {
		got := ""
		for _, seen := range Sight(func(name string) string {
			_, rest, _ := strings.Cut(" "+env, " "+name+"=")
			return strings.Split(rest, " ")[0]
		}) {
			got += fmt.Sprint(seen.Agent.Name, " ", seen.Session, " ", seen.Sure)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

func TestProjectFolders(t *testing.T) {
	long := "/home/dev/" + strings.Repeat("a", 200)
	for got, want := range map[string]string{
		Claude.Layout.Folder("h", "/a.b c_d/é😀"): "h/projects/-a-b-c-d----",
		Claude.Layout.Folder("h", long):          "h/projects/-home-dev-" + strings.Repeat("a", 190) + "-dma8kl",
		Pi.Layout.Folder("h", "/a.b c/é:d"):      "h/sessions/--a.b c-é-d--",
	} {
		if filepath.ToSlash(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzPayload(f *testing.F) {
	for _, payload := range samples(f, "*/payloads/*.json") {
		f.Add(payload)
	}
	f.Add(strings.Repeat(`{"tool_input":`, 100_000))
	f.Fuzz(func(t *testing.T, payload string) {
		for _, agent := range All {
			e, err := agent.ParseEvent("", []byte(payload), noEnv, "/start")
			if err == nil && (!ValidID(e.Session) || !json.Valid(append(append([]byte("["), joined(e.Answer(Reply{User: e.Session}))...), ']'))) {
				t.Errorf("%s accepted session %q", agent.Name, e.Session)
			}
		}
	})
}

func joined(documents []byte) string {
	return strings.ReplaceAll(strings.TrimSpace(string(documents)), "\n", ",")
}

func FuzzTranscript(f *testing.F) {
	for _, transcript := range samples(f, "*/*.jsonl") {
		for line := range strings.Lines(transcript) {
			if len(line) < 1500 {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, agent := range All {
			var reader Reader
			agent.Layout.Header(gjson.Parse(line))
			if len(reader.Read(agent, line)) > recentEntries {
				continue
			}
			for _, e := range reader.Read(agent, line) {
				if e.ID != "" {
					t.Errorf("%s counts a repeated %s twice", agent.Name, e.Kind)
				}
			}
		}
	})
}
