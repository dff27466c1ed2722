package integrations

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

// Site is an agent about to be started at the top of a worktree.
type Site struct {
	Env  Env
	Root string // the worktree
	Main string // the main checkout or layout root; Root if there is neither
	Home string // the agent's active home

	// Project lists the project and personal files that hold our hooks and load here.
	Project []string
	// User is the file in Home, if it holds our hooks.
	User string
}

// A Gate is something that keeps an agent from running hooks that are installed.
type Gate struct {
	Shut bool // false if it cannot be known from here
	// Consent is set if the agent asks about it on first use, so that it is shut for everyone who has never run the agent.
	Consent bool
	Text    string
	Fix     string
}

func (g Gate) awaitingConsent() Gate {
	g.Consent = true
	return g
}

func shut(fix, format string, args ...any) Gate {
	return Gate{Shut: true, Text: fmt.Sprintf(format, args...), Fix: fix}
}

func (s Site) inRoot(name string) string { return filepath.Join(s.Root, name) }
func (s Site) inHome(name string) string { return filepath.Join(s.Home, name) }

// files lists every file that holds our hooks.
func (s Site) files() []string {
	if s.User == "" {
		return s.Project
	}
	return append(slices.Clone(s.Project), s.User)
}

// needsProject reports whether recording depends on the project's files alone.
func (s Site) needsProject() bool { return s.User == "" }

// readJSON reads a file that may have comments. One that is missing or broken has no keys.
func readJSON(path string) gjson.Result {
	text, _ := disk.Read(path)
	text, err := disk.PlainJSON(text)
	if err != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(text)
}

// setting returns a key's value from the first of the files that has it, and that file.
func setting(key string, files ...string) (gjson.Result, string) {
	for _, file := range files {
		if value := readJSON(file).Get(key); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, ""
}

// strictJSON is the gate of an agent that drops a file with comments in it.
func strictJSON(files []string) (gates []Gate) {
	for _, file := range files {
		if text, err := disk.Read(file); err == nil && !gjson.ValidBytes(text) {
			gates = append(gates, shut("remove the comments from it", "%s is not plain JSON, so the agent drops it", file))
		}
	}
	return gates
}

// switchedOff is the gate of a variable that turns hooks off.
func switchedOff(env Env, names ...string) (gates []Gate) {
	for _, name := range names {
		if slices.Contains([]string{"1", "true"}, strings.ToLower(env(name))) {
			gates = append(gates, shut("unset it before you start the agent", "%s is set, which turns hooks off", name))
		}
	}
	return gates
}

// covers reports whether dir is folder or lies below it.
func covers(folder, dir string) bool {
	_, ok := disk.Below(disk.Real(folder), dir)
	return ok
}

// ancestors yields dir and the folders above it.
func ancestors(dir string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// member returns the value that an object keyed by paths has for path.
func member(object gjson.Result, path string) gjson.Result {
	for key, value := range object.ForEach {
		if disk.SameSpelling(key.Str, path) {
			return value
		}
	}
	return gjson.Result{}
}
