package integrations

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"onrecord/internal/agent"
)

func TestWiringCoversTheProtocol(t *testing.T) {
	for _, a := range All {
		wired := map[agent.Kind]bool{}
		for _, hook := range a.Wiring.Hooks {
			kind, known := maps.Collect(a.Protocol.Events)[hook.Event]
			if handler, _ := json.Marshal(hook.Handler); !known || !a.Wrote(handler) {
				t.Errorf("%s: %s is not an event that it parses, or its handler is not recognised", a.Name, hook.Event)
			}
			wired[kind] = true
		}
		for event, kind := range a.Protocol.Events {
			if a.Wiring.Plugin == "" && !wired[kind] {
				t.Errorf("%s: nothing like %s is installed", a.Name, event)
			}
		}
	}
}

func TestOnlyBareCallsAreOurs(t *testing.T) {
	for command, want := range map[string]bool{
		"onrecord hook codex":                                  true,
		"/old/bin/onrecord hook codex pre-tool || true":        true,
		`"C:\Program Files\x\onrecord.exe" hook codex; exit 0`: true,
		"onrecord hook claude":                                 false,
		"onrecord hook codexx":                                 false,
		"my-onrecord hook codex":                               false,
		"echo onrecord hook codex":                             false,
		"lint;/bin/onrecord hook codex":                        false,
		"onrecord hook codex && notify-send done":              false,
		"onrecord hook codex | tee log":                        false,
	} {
		if handler, _ := json.Marshal(agent.Handler{Command: command}); Named("codex").Wrote(handler) != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func TestRepairStillKnowsTheReleasedCommands(t *testing.T) {
	const released = `echo \' >/dev/null; CALL 2>/dev/null || true #' | Out-Null; try { CALL } catch {}; exit 0`
	for _, name := range []string{"claude", "gemini"} {
		handler, _ := json.Marshal(agent.Handler{Command: strings.ReplaceAll(released, "CALL", "onrecord hook "+name)})
		if !Named(name).Wrote(handler) {
			t.Errorf("%s is not recognised", handler)
		}
	}
}
