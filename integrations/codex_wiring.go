package integrations

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

const codexCall = "onrecord hook codex"

var codexWiring = Wiring{
	Project: ".codex/hooks.json", User: "hooks.json",
	ProjectFromMain: true,
	Signs:           []string{".codex"},
	Hooks: []Hook{
		codexHook("SessionStart", "", 30),
		codexHook("UserPromptSubmit", "", 30),
		codexHook("PreToolUse", "Bash", 30),
		codexHook("PostToolUse", "Bash|apply_patch", 30),
		codexHook("SubagentStop", "", 30),
		codexHook("Stop", "", 30),
		codexHook("SessionEnd", "", 3), // the most that Codex allows
	},
	Gates:    codexGates,
	OnChange: "a hook that is new, changed or moved runs only once approved: start codex and review it with /hooks",
}

func codexHook(event, matcher string, timeout int) Hook {
	return Hook{event, matcher, Handler{Type: "command", Command: inShell(codexCall), CommandWindows: inPowerShell(codexCall), Timeout: timeout}}
}

// codexConfig is what matters here of config.toml and requirements.toml.
type codexConfig struct {
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
	Features struct {
		Hooks *bool
		Alias *bool `toml:"codex_hooks"`
	}
	ManagedOnly bool `toml:"allow_managed_hooks_only"`
}

func readCodexConfig(path string) (config codexConfig, err error) {
	text, _ := disk.Read(path)
	return config, toml.Unmarshal(text, &config)
}

func (c codexConfig) trust(dir string) string {
	for path, project := range c.Projects {
		if disk.Same(path, dir) {
			return project.Trust
		}
	}
	return ""
}

func codexGates(s Site) (gates []Gate) {
	const requirements = "/etc/codex/requirements.toml"
	path := s.inHome("config.toml")
	config, err := readCodexConfig(path)
	if err != nil {
		return []Gate{shut("correct the file", "%s cannot be read: %v", path, err)}
	}
	if trusted := cmp.Or(config.trust(s.Root), config.trust(s.Main)) == "trusted"; !trusted && !s.needsProject() {
		s.Project = nil
	} else if !trusted {
		gates = append(gates, shut("start codex here and trust the folder", "this folder is not trusted, so project hooks do not load").awaitingConsent())
	}
	for _, file := range []string{requirements, s.inRoot(".codex/config.toml"), path} {
		layer, _ := readCodexConfig(file)
		if layer.ManagedOnly && file == requirements {
			gates = append(gates, shut("ask your administrator to add onrecord's hooks", "allow_managed_hooks_only is set in %s", file))
		}
		if on := cmp.Or(layer.Features.Hooks, layer.Features.Alias); on != nil {
			if !*on {
				gates = append(gates, shut("remove that line from [features]", "hooks = false is set in %s", file))
			}
			break
		}
	}
	// Approved hooks in any one file are enough.
	var blocked []Gate
	for _, file := range s.files() {
		found := codexFileGates(file, config)
		if found == nil {
			return gates
		}
		blocked = append(blocked, found...)
	}
	return append(gates, blocked...)
}

func codexFileGates(file string, config codexConfig) []Gate {
	text, _ := os.ReadFile(file)
	if !json.Valid(text) {
		return []Gate{shut("save it as plain JSON", "%s has comments or a byte-order mark, so the agent drops it", file)}
	}
	for key := range gjson.ParseBytes(text).ForEach {
		if key.Str != "hooks" && key.Str != "description" {
			return []Gate{shut("remove that key", "%s has the key %q, so the agent drops it", file, key.Str)}
		}
	}
	var unapproved []string
	for event, groups := range gjson.GetBytes(text, "hooks").ForEach {
		for g, group := range groups.Array() {
			for h, handler := range group.Get("hooks").Array() {
				if kind := handler.Get("type").Str; kind != "command" && kind != "prompt" && kind != "agent" && kind != "mcp_tool" {
					return []Gate{shut("correct that entry", "%s has a hook of type %q, so the agent drops it", file, kind)}
				}
				if handler.Get("command").Str != inShell(codexCall) {
					continue
				}
				place := fmt.Sprintf(":%s:%d:%d", snakeCase(event.Str), g, h)
				state, ok := config.Hooks.State[file+place]
				if !ok {
					state = config.Hooks.State[filepath.Join(disk.Real(filepath.Dir(file)), filepath.Base(file))+place]
				}
				if state.Enabled != nil && !*state.Enabled {
					unapproved = append(unapproved, event.Str+" (switched off)")
				} else if state.Hash != codexHash(event.Str, group.Get("matcher").Str, handler) {
					unapproved = append(unapproved, event.Str)
				}
			}
		}
	}
	if unapproved == nil {
		return nil
	}
	return []Gate{shut("start codex here and approve them, with /hooks if it does not ask",
		"hooks in %s are not approved: %s", file, strings.Join(unapproved, ", ")).awaitingConsent()}
}

// codexHash is what Codex stores when the user approves one of our handlers.
func codexHash(event, matcher string, handler gjson.Result) string {
	identity := object{"event_name": snakeCase(event), "hooks": []object{{
		"type": "command", "async": false, "command": handler.Get("command").Str, "timeout": handler.Get("timeout").Int(),
	}}}.with("matcher", matcher)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // plain values, so it cannot fail
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func snakeCase(name string) string {
	var snake []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(r))
	}
	return string(snake)
}
