package agentfile

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"onrecord/installer/jsonedit"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
)

const bom = "\ufeff"

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, can choose another
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func jsonAgents() []*agent.Integration {
	return slices.DeleteFunc(slices.Clone(integrations.All), func(a *agent.Integration) bool { return a.Wiring.Plugin != "" })
}

// settingsWriter writes a settings file as some person or tool might.
type settingsWriter struct {
	*rapid.T
	newline, unit string // no newline puts it all on one line
	comments      bool
}

func (w settingsWriter) container(open, closer string, depth int, members []string) string {
	if len(members) == 0 {
		return open + rapid.SampledFrom([]string{"", " ", w.newline}).Draw(w.T, "hollow") + closer
	}
	text := open
	for i, member := range members {
		text += w.newline + strings.Repeat(w.unit, depth+1) + member
		if i < len(members)-1 {
			text += rapid.SampledFrom([]string{",", ", ", " ,"}).Draw(w.T, "comma")
		}
		if w.comments {
			lineComment := " // why }" + cmp.Or(w.newline, "\n")
			text += rapid.SampledFrom([]string{"", "", ` /* a, "b" ] */`, lineComment}).Draw(w.T, "comment")
		}
	}
	return text + w.newline + strings.Repeat(w.unit, depth) + closer
}

func (w settingsWriter) some(label string, from []string) []string {
	return rapid.Permutation(from).Draw(w.T, label)[:rapid.IntRange(0, len(from)).Draw(w.T, "count")]
}

func (w settingsWriter) file(integration *agent.Integration) string {
	handlers := []string{
		`{"type": "command", "command": "make lint", "async": true, "x-own": [1.0, 1e3]}`,
		`{"type":"command","command":"onrecord status \u003e log"}`,
		`{"type": "command", "command": "onrecord hook ` + integration.Name + ` && notify-send é"}`,
	}
	var events []string
	hooks := integration.Wiring.Hooks
	for _, event := range w.some("events", []string{hooks[0].Event, hooks[2].Event, "Other"}) {
		entries := w.some("handlers", handlers)
		if !integration.Wiring.Flat {
			for i, handler := range entries {
				list := w.container("[", "]", 4, []string{handler})
				entries[i] = w.container("{", "}", 3, []string{`"matcher": "Bash"`, `"hooks": ` + list})
			}
		}
		events = append(events, fmt.Sprintf("%q: %s", event, w.container("[", "]", 2, entries)))
	}
	members := w.some("members", []string{
		`"hooks": ` + w.container("{", "}", 1, events), `"z": "<&>"`, `"a": {"hooks": {}}`, `"version": 1`,
	})
	return rapid.SampledFrom([]string{"", bom}).Draw(w.T, "bom") + w.container("{", "}", 0, members) +
		rapid.SampledFrom([]string{"", w.newline, w.newline + w.newline}).Draw(w.T, "end")
}

func drawSettings(t *rapid.T) (*agent.Integration, string) {
	agents := jsonAgents()
	integration := agents[rapid.IntRange(0, len(agents)-1).Draw(t, "agent")]
	w := settingsWriter{T: t, newline: rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "newline")}
	w.comments = rapid.Bool().Draw(t, "comments")
	if w.newline != "" {
		w.unit = rapid.SampledFrom([]string{"  ", "    ", "\t", ""}).Draw(t, "unit")
	}
	return integration, w.file(integration)
}

type fataler interface{ Fatalf(string, ...any) }

func mustEdit(t fataler, integration *agent.Integration, text string, want bool) string {
	edited, err := Editor(integration, "settings.json")(text, want)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return edited
}

// checkWired reads text as an agent would, and requires one call of onrecord for each event.
func checkWired(t fataler, integration *agent.Integration, text string) {
	plain, err := hujson.Standardize([]byte(strings.TrimPrefix(text, bom) + "\n"))
	var file map[string]json.RawMessage
	var hooks map[string]json.RawMessage
	if err != nil || json.Unmarshal(plain, &file) != nil || json.Unmarshal(file["hooks"], &hooks) != nil {
		t.Fatalf("not JSON with hooks: %v\n%s", err, text)
	}
	for _, hook := range integration.Wiring.Hooks {
		count := 0
		for _, entry := range gjson.ParseBytes(hooks[hook.Event]).Array() {
			for _, handler := range append(entry.Get("hooks").Array(), entry) {
				ours := handler.Get("command").Str == hook.Handler.Command && handler.Get("bash").Str == hook.Handler.Bash
				if ours && entry.Get("matcher").Str == hook.Matcher {
					count++
				}
			}
		}
		if count != 1 {
			t.Fatalf("%s has %d entries of ours in\n%s", hook.Event, count, text)
		}
	}
}

// onlyAdds reports whether all of before but its white space is still in after, in order.
func onlyAdds(before, after string) bool {
	for word := range strings.FieldsSeq(before) {
		for _, b := range []byte(word) {
			i := strings.IndexByte(after, b)
			if i < 0 {
				return false
			}
			after = after[i+1:]
		}
	}
	return true
}

func TestInstallOnlyAddsAndIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		integration, original := drawSettings(t)
		installed := mustEdit(t, integration, original, true)
		checkWired(t, integration, installed)
		if !onlyAdds(original, installed) {
			t.Fatalf("lost some of\n%s\nin\n%s", original, installed)
		}
		if strings.Contains(original, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
			t.Fatalf("mixed line ends in %q", installed)
		}
		if again := mustEdit(t, integration, installed, true); again != installed {
			t.Fatalf("a second install changed\n%s\nto\n%s", installed, again)
		}
		if untouched := mustEdit(t, integration, original, false); untouched != original {
			t.Fatalf("uninstall took the user's entries from\n%s\nleaving\n%s", original, untouched)
		}
	})
}

func TestUninstallGivesBackTheOriginal(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	path := filepath.Join(home, "settings.json")
	rapid.Check(t, func(t *rapid.T) {
		integration, original := drawSettings(t)
		_ = os.Remove(path)
		if err := os.WriteFile(path, []byte(original), 0o640); err != nil {
			t.Fatal(err)
		}
		before, _ := reconcile.Read(path)
		for _, want := range []bool{true, false} {
			p := reconcile.New(nil)
			p.Reconcile(reconcile.Target{Path: path, InHome: true, Edit: Editor(integration, "settings.json")}, want)
			if err := p.Apply(); err != nil || len(p.Changes) != 1 {
				t.Fatalf("want %v: %v, %+v", want, err, p)
			}
		}
		if after, _ := reconcile.Read(path); after != before {
			t.Fatalf("got  %q %v\nwant %q %v", after.Text, after.Mode, before.Text, before.Mode)
		}
		if left, _ := os.ReadDir(home); len(left) != 1 {
			t.Fatalf("left behind: %v", left)
		}
	})
}

// A teammate has no receipt, so this is what their uninstall gives.
func TestUninstallNeedsNoReceiptUnlessSomethingWasEmpty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		integration, original := drawSettings(t)
		d, _ := jsonedit.Parse(original)
		hollow := func(r jsonedit.Route) bool { return d.Has(r) && d.Hollow(r) }
		hollowEvent := slices.ContainsFunc(d.Keys(jsonedit.Route{"hooks"}), func(event string) bool {
			return hollow(jsonedit.Route{"hooks"}.To(event))
		})
		if hollowEvent || hollow(jsonedit.Route{"hooks"}) || hollow(nil) || d.Equal(nil, map[string]int{"version": 1}) {
			t.Skip()
		}
		if got := mustEdit(t, integration, mustEdit(t, integration, original, true), false); got != original {
			t.Fatalf("got  %q\nwant %q", got, original)
		}
	})
}

func FuzzSettingsEdit(f *testing.F) {
	for _, integration := range jsonAgents() {
		f.Add(mustEdit(f, integration, "", true))
	}
	for _, seed := range []string{
		"", "[]", bom + "{\r\n\t\"a\": 1 // c\r\n}", `{"hooks":{"Stop":[/* c */]}}`, `{"hooks":null}`,
		`{"version":1,"enabled":false,}`,
		`{"hooks":{"Stop":[{"hooks":[{"command":"onrecord hook claude"}, // c` + "\n" +
			`{"command":"onrecord hook codex x"}]}]}} // end`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, integration := range jsonAgents() {
			edit := Editor(integration, "settings.json")
			installed, err := edit(text, true)
			if err == nil && !strings.Contains(text, "onrecord") && !onlyAdds(text, installed) {
				t.Fatalf("install lost bytes:\n%s", installed)
			}
			checkRepeatable(t, edit, text, true)
			checkRepeatable(t, edit, text, false)
		}
	})
}

func checkRepeatable(t *testing.T, edit reconcile.Editor, text string, want bool) {
	once, err := edit(text, want)
	if err != nil {
		return
	}
	if twice, err := edit(once, want); err != nil || twice != once {
		t.Fatalf("want %v: a repeat changed\n%q\nto\n%q (%v)", want, once, twice, err)
	}
	if _, err := edit(once, !want); err != nil {
		t.Fatalf("want %v: cannot be undone: %v\n%q", want, err, once)
	}
}
