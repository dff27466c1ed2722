package integrations

import _ "embed"

//go:embed opencode.ts
var opencodePlugin string

const opencodeFile = "plugins/onrecord.ts"

var opencodeWiring = Wiring{
	Project: ".opencode/" + opencodeFile, User: opencodeFile,
	UserHome: &Home{Default: ".config/opencode", Env: "XDG_CONFIG_HOME", Below: "opencode"},
	Signs:    []string{".opencode", "opencode.json", "opencode.jsonc"},
	Plugin:   opencodePlugin,
	Gates: func(s Site) []Gate {
		if s.needsProject() {
			return switchedOff(s.Env, "OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG")
		}
		return switchedOff(s.Env, "OPENCODE_PURE")
	},
}
