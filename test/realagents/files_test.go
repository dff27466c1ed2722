//go:build realagents

package realagents

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

type object = map[string]any

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// mkdir makes the named folder below the world's root, if it is not there.
func (w *world) mkdir(name string) string {
	w.t.Helper()
	dir := filepath.Join(w.root, name)
	w.check(os.MkdirAll(dir, 0o755))
	return dir
}

func (w *world) newDir(prefix string) string {
	w.t.Helper()
	dir, err := os.MkdirTemp(w.root, prefix)
	w.check(err)
	return dir
}

// readFile reads a missing file as empty.
func (w *world) readFile(path string) string {
	w.t.Helper()
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		w.check(err)
	}
	return string(text)
}

// writeFile replaces a link rather than its target, which other worlds may share.
func (w *world) writeFile(path, text string) {
	w.t.Helper()
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		w.check(err)
	}
	w.check(os.WriteFile(path, []byte(text), 0o644))
}

// setJSON sets the value at an sjson path in a settings file, which need not
// exist. A file that already has the value is not touched; another loses its comments.
func (w *world) setJSON(file, path string, value any) {
	w.t.Helper()
	text := w.readFile(file)
	if text == "" {
		text = "{}"
	}
	plain, err := hujson.Standardize([]byte(text))
	w.check(err)
	if toJSON(gjson.GetBytes(plain, path).Value()) == toJSON(value) {
		return
	}
	edited, err := sjson.SetBytes(plain, path, value)
	w.check(err)
	w.writeFile(file, string(edited))
}
