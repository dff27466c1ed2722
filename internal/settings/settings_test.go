package settings

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// files are the texts of a repository's settings. An empty one does not exist.
type files struct{ user, project, clone, gitConfig string }

func (f files) load(t *testing.T, repo *gitrepo.Repo) Settings {
	t.Setenv("HOME", "/home/dev")
	t.Setenv("XDG_CONFIG_HOME", "")
	texts := map[string]string{
		User.Path(repo): f.user, Project.Path(repo): f.project, Clone.Path(repo): f.clone,
		filepath.Join(repo.CommonDir, "config"): f.gitConfig,
	}
	return LoadWith(repo, func(path string) ([]byte, error) {
		if texts[path] == "" {
			return nil, fs.ErrNotExist
		}
		return disk.TrimBOM([]byte(texts[path])), nil
	})
}

func repoAt(root string) *gitrepo.Repo {
	return &gitrepo.Repo{Root: root, GitDir: root + "/.git", CommonDir: root + "/.git"}
}

func load(t *testing.T, project, clone string) Settings {
	return files{project: project, clone: clone}.load(t, repoAt("/home/dev/work/app"))
}

func TestWhatDecidesToRecord(t *testing.T) {
	const (
		on, off, broken = `{"enabled": true}`, `{"enabled": false}`, `{`
		folders         = `{"enabled_under": ["/elsewhere", "~/work/"]}`
		hooks           = HookSection + "post-commit\"]\n"
	)
	for name, c := range map[string]struct {
		files
		on     bool
		reason reason
		layer  Layer
	}{
		"nothing":                    {files{}, false, notInstalled, ""},
		"the project":                {files{project: on}, true, stated, Project},
		"the clone over the project": {files{project: on, clone: off}, false, stated, Clone},
		"the project over the user":  {files{user: off, project: on}, true, stated, Project},
		"a folder":                   {files{user: folders}, true, under, User},
		"the project over a folder":  {files{user: folders, project: off}, false, stated, Project},
		"the clone over a folder":    {files{user: folders, clone: off}, false, stated, Clone},
		"a folder over the user":     {files{user: `{"enabled": false, "enabled_under": ["~"]}`}, true, under, User},
		"a folder's namesake":        {files{user: `{"enabled_under": ["/home/dev/wo"]}`}, false, notInstalled, ""},
		"a relative folder":          {files{user: `{"enabled_under": [".", ""]}`}, false, notInstalled, ""},
		"the project's folder":       {files{project: folders}, false, notInstalled, ""},
		"hooks alone":                {files{gitConfig: hooks}, true, hooksInClone, ""},
		"hooks for the user alone":   {files{gitConfig: hooks + ForUser}, false, notInstalled, ""},
		"hooks, turned off":          {files{clone: off, gitConfig: hooks}, false, stated, Clone},
		"a broken project":           {files{project: broken}, true, unreadable, Project},
		"a broken user":              {files{user: broken}, false, notInstalled, ""},
		"a broken user, with hooks":  {files{user: broken, gitConfig: hooks + ForUser}, true, unreadable, User},
	} {
		got := c.load(t, repoAt("/home/dev/work/app")).Recording
		if got.On != c.on || got.reason != c.reason || got.Layer != c.layer {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestALinkedWorktreeGoesByItsClone(t *testing.T) {
	for _, c := range []struct {
		root, clone string
		want        bool
	}{{"/scratch/fix", "/work/app", true}, {"/work/fix", "/private/app", false}} {
		repo := &gitrepo.Repo{Root: c.root, GitDir: c.clone + "/.git/worktrees/fix", CommonDir: c.clone + "/.git"}
		if got := (files{user: `{"enabled_under": ["/work"]}`}).load(t, repo).Recording; got.On != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestOnlyFilesOutsideTheWorktreeChooseADestination(t *testing.T) {
	remote := func(name string) string { return `{"push": {"remote": "` + name + `"}}` }
	for _, c := range []struct {
		files
		root, want string
	}{
		{files{user: remote("mine"), project: remote("theirs")}, "/work/app", "mine"},
		{files{user: remote("mine"), clone: remote("here")}, "/work/app", "here"},
		{files{user: remote("mine"), clone: remote("")}, "/work/app", ""},
		{files{user: remote("checked-in")}, "/home/dev", ""},
	} {
		if got := c.load(t, repoAt(c.root)).PushRemote; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTrailersAreOnUnlessALayerSaysOtherwise(t *testing.T) {
	const on, off = `{"trailers": true}`, `{"trailers": false}`
	for f, want := range map[files]bool{
		{}: true, {user: off}: false, {user: off, project: on}: true, {project: on, clone: off}: false,
	} {
		if got := f.load(t, repoAt("/work/app")).Trailers; got != want {
			t.Errorf("%+v: got %v", f, got)
		}
	}
}

func TestParsingWhatAUserTyped(t *testing.T) {
	for _, c := range []struct {
		layer     Layer
		key, text string
		want      any // nil if it is refused
	}{
		{Clone, "Trailers", "No", false},
		{Clone, "enabled", "maybe", nil},
		{Project, "on_unrecorded", "Block", "block"},
		{Project, "on_unrecorded", "", nil},
		{User, "live_window", "2h", "2h"},
		{User, "live_window", "-2h", nil},
		{Project, "redact.patterns", `acme_"\d+`, `acme_"\d+`},
		{Project, "redact.patterns", "(", nil},
		{Clone, "push.remote", "", ""},
		{Project, "push.remote", "origin", nil},
		{User, "enabled_under", "/work", "/work"},
		{User, "enabled_under", "work", nil},
		{Clone, "enabled_under", "/work", nil},
		{User, "agents", "any", nil},
	} {
		key, err := KeyNamed(c.key)
		if err != nil {
			t.Fatal(err)
		}
		got, err := key.Parse(c.layer, c.text)
		if (err != nil) != (c.want == nil) || err == nil && got != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "{\n  \"enabled\": true, \"on_unrecorded\": \"Block \",\n  \"live_window\": \"2h\"\n}\n"
	for _, text := range []string{
		clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "  ", "\t"),
		strings.Replace(clean, "\"\n", "\", // why\n", 1) + "// the end",
	} {
		s := load(t, text, " \n")
		if !s.Recording.On || s.OnUnrecorded != Block || s.LiveWindow != 2*time.Hour || s.Err != nil || s.Ignored != nil {
			t.Errorf("%q: got %+v", text, s)
		}
	}
}

func TestPersonalSettingsWinAndOnlyTheyNameARemote(t *testing.T) {
	s := load(t, `{"enabled": true, "push": {"remote": "public"}, "redact": {"patterns": ["a"]}}`,
		`{"enabled": false, "redact": {"patterns": ["b"]}}`)
	if s.Recording.On || s.PushRemote != "" || len(s.Patterns) != 2 || len(s.Ignored) != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyUnreadableRedactionRulesStopRecording(t *testing.T) {
	s := load(t, `{"enabled": true, "later": 1, "warnings": {"more": 1}, "live_window": 5, "on_unrecorded": "blok"}`, "")
	if !s.Recording.On || s.Err != nil || len(s.Ignored) != 4 || s.OnUnrecorded != Note {
		t.Errorf("got %+v", s)
	}
	for _, text := range []string{
		`{"redact": {"patterns": "a"}}`, `{"enabled": true`, `[]`, "\xff\xfe{\x00}\x00", strings.Repeat("[", 10<<20),
	} {
		if s := load(t, text, ""); s.Err == nil || !strings.Contains(s.Err.Error(), "settings.json") {
			t.Errorf("%.30q: got %+v", text, s)
		}
	}
}
