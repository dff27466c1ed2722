package integrations

import (
	_ "embed"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

//go:embed pi.ts
var piExtension string

const piFile = "extensions/onrecord.ts"

var piWiring = Wiring{
	Project: ".pi/" + piFile, User: piFile,
	Signs:  []string{".pi"},
	Plugin: piExtension,
	Gates:  piGates,
}

func piGates(s Site) (gates []Gate) {
	for _, file := range s.files() {
		folder := filepath.Dir(file)
		settings := filepath.Join(filepath.Dir(folder), "settings.json")
		for _, rule := range readJSON(settings).Get("extensions").Array() {
			if strings.IndexAny(rule.Str, "-!") == 0 && piMatches(rule.Str[1:]) {
				gates = append(gates, shut("remove that entry", "%q under extensions in %s switches onrecord off", rule.Str, settings))
			}
		}
		ignore := filepath.Join(folder, ".gitignore")
		text, _ := disk.Read(ignore)
		ignored := false
		for rule := range strings.FieldsSeq(string(text)) {
			if pattern, negated := strings.CutPrefix(rule, "!"); piMatches(pattern) {
				ignored = !negated
			}
		}
		if ignored {
			gates = append(gates, shut("move that rule to .git/info/exclude", "%s hides the extension from the agent", ignore))
		}
	}
	if s.needsProject() {
		gates = append(gates, piTrust(s)...)
	}
	return gates
}

func piMatches(pattern string) bool {
	pattern = strings.TrimPrefix(strings.TrimLeft(pattern, "./"), "**/")
	whole, _ := path.Match(pattern, piFile)
	base, _ := path.Match(pattern, path.Base(piFile))
	return whole || base
}

// piTrust applies the nearest saved decision, and failing that the user's default.
func piTrust(s Site) []Gate {
	const fix = "start pi here and trust the folder with /trust"
	file := s.inHome("trust.json")
	decisions := readJSON(file)
	for dir := range ancestors(s.Root) {
		switch member(decisions, dir).Type {
		case gjson.True:
			return nil
		case gjson.False:
			return []Gate{shut(fix, "this folder is marked as not trusted in %s, so the extension does not load", file)}
		}
	}
	switch fallback, file := setting("defaultProjectTrust", s.inHome("settings.json")); fallback.Str {
	case "always":
		return nil
	case "never":
		return []Gate{shut(fix, "this folder is not trusted, as defaultProjectTrust is never in %s", file)}
	}
	return []Gate{{Text: "this folder is not saved as trusted, so a headless run skips the extension", Fix: fix}}
}
