// Package kilo is the integration of Kilo, a fork of OpenCode. The few ways in which it differs are in that package.
package kilo

import (
	"onrecord/integrations/opencode"
	"onrecord/internal/agent"
)

const program opencode.Program = "kilo"

// Integration describes the agent.
var Integration = agent.Integration{
	Name:  "kilo",
	Title: "Kilo",
	Markers: agent.Markers{
		Sure:     [][]string{{"ONRECORD_KILO_SESSION"}},
		Shared:   "KILO",
		Session:  []string{"ONRECORD_KILO_SESSION"},
		Imitates: []string{"OPENCODE"},
	},
	Home: agent.Home{Default: ".local/share/kilo", Env: "XDG_DATA_HOME", Below: "kilo"},
	Wiring: agent.Wiring{
		Project: ".kilo/plugin/onrecord.ts", User: "plugin/onrecord.ts",
		UserHome: &agent.Home{Default: ".config/kilo", Env: "XDG_CONFIG_HOME", Below: "kilo"},
		Signs:    []string{".kilo", ".kilocode", "kilo.json", "kilo.jsonc"},
		Plugin:   opencode.Integration.Wiring.Plugin,
		Renames:  []string{"OpenCode", "Kilo", "OPENCODE", "KILO", `opencode"`, `kilo"`},
		Gates:    program.Gates,
	},
	Protocol: opencode.Integration.Protocol,
	Layout:   program.Layout(),
	Turns:    opencode.Integration.Turns,

	ParseLine: opencode.Integration.ParseLine,
	TimeField: opencode.Integration.TimeField,

	Resume: []string{"kilo", "--session", "{id}"},
	Start:  []string{"kilo", "--prompt", "{prompt}"},
}
