package oldgit

import (
	"strings"
	"testing"

	"onrecord/installer/reconcile"
)

func TestEveryKindOfHookFileComesBack(t *testing.T) {
	script := func(text string) reconcile.File { return reconcile.File{Text: text, Mode: 0o750} }
	for name, c := range map[string]struct {
		original reconcile.File
		wrapped  bool
	}{
		"none":           {reconcile.File{}, false},
		"sh":             {script("#!/bin/sh -eu\nmake lint\n"), false},
		"bash by env":    {script("#!/usr/bin/env bash\n[[ -z $VETO ]]"), false},
		"git-lfs's":      {script("#!/bin/sh\ncommand -v git-lfs || exit 2\ngit lfs pre-push \"$@\"\n"), false},
		"another kind":   {script("#!/usr/bin/env python3\npass\n"), true},
		"sh at first":    {script("#!/bin/sh\nexec ruby -x \"$0\"\n#!ruby\nputs(1))\n"), true},
		"CRLF":           {script("#!/bin/sh\r\ntrue\r\n"), true},
		"no first line":  {script("true\n"), true},
		"not executable": {reconcile.File{Text: "#!/bin/sh\ntrue\n", Mode: 0o644}, true},
	} {
		for _, yields := range []bool{false, true} {
			f := folder{dir: t.TempDir(), binary: "/bin/onrecord", yieldsToLFS: yields}
			installed, wrapped := f.withOurs(hook{Name: "pre-push", Input: true}, c.original)
			if wrapped != c.wrapped || !strings.Contains(installed.Text, "hook git pre-push") {
				t.Errorf("%s: wrapped is %v for\n%s", name, wrapped, installed.Text)
			}
			var saved reconcile.File
			if wrapped {
				saved = c.original
			}
			if back, err := withoutOurs(installed, saved); err != nil || back != c.original {
				t.Errorf("%s: came back as %+v (%v)", name, back, err)
			}
		}
	}
}

func TestWhichGitIsOld(t *testing.T) {
	for version, want := range map[string]bool{
		"git version 2.39.5 (Apple Git-154)\n": true,
		"git version 2.53.9":                   true,
		"git version 2.54.0.windows.1":         false,
		"git version 2.100.0":                  false,
		"git version 3.0.0":                    false,
		"":                                     true,
	} {
		if got := isOld(version); got != want {
			t.Errorf("%q: got %v", version, got)
		}
	}
}
