package githook

import (
	"strings"
	"testing"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/settings"
)

func TestEquivalent(t *testing.T) {
	const core, branch = "[core]\n\tbare = false\n", "[branch \"main\"]\n\tremote = origin\n"
	config := func(binary string) string { return sections(Events(settings.Settings{}), binary) }
	script := func() string { return strings.Join(ForCommit()[1].Function("/bin/onrecord"), "\n") }
	current, currentScript := config("/bin/onrecord"), script()

	all := integrations.All
	defer func() { integrations.All = all }()
	integrations.All = []*agent.Integration{{Markers: agent.Markers{Sure: [][]string{{"NEW_1", "NEW_2"}}}}}
	other, otherScript := config("/bin/onrecord"), script()
	if other == current || otherScript == currentScript {
		t.Fatal("the hooks name no markers")
	}

	for name, c := range map[string]struct {
		found, wanted string
		want          bool
	}{
		"other markers":               {core + other, core + current, true},
		"other markers in a file":     {otherScript, currentScript, true},
		"a section added since":       {core + other + branch, core + branch + current, true},
		"asked for by the user":       {core + current + settings.ForUser, core + current, true},
		"another binary":              {core + config("/old/onrecord"), core + current, false},
		"a hook is missing":           {core + other, core + sections(All, "/bin/onrecord"), false},
		"no hooks":                    {core, core + current, false},
		"a command among the markers": {strings.Replace(otherScript, "${NEW_1", "$(true)${NEW_1", 1), currentScript, false},
	} {
		if got := Equivalent(c.found, c.wanted); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestSplitLeavesWhatIsTheUsers(t *testing.T) {
	const theirs = "[hook \"lint\"]\n\tcommand = onrecord audit\n"
	ours, rest := split("[hook \"onrecord-pre-push\"]\r\n\t# mine\n\tevent = pre-push\n\n" + theirs)
	if ours != "[hook \"onrecord-pre-push\"]\r\n\tevent = pre-push\n" || rest != "\t# mine\n\n"+theirs {
		t.Errorf("got %q and %q", ours, rest)
	}
}
