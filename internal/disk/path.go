package disk

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Resolve returns path as seen from dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Real resolves the links in as much of an absolute path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Below returns path relative to dir, with forward slashes, if it is dir or lies inside.
// It goes by spelling and never touches the file system.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), dir != "" && err == nil && filepath.IsLocal(rel)
}

// SameSpelling reports whether two paths are written alike by this system's rules.
func SameSpelling(a, b string) bool { return sameSpelling(runtime.GOOS, a, b) }

func sameSpelling(system, a, b string) bool {
	if system == "windows" {
		a, b = strings.ReplaceAll(a, `\`, "/"), strings.ReplaceAll(b, `\`, "/")
	}
	a, b = filepath.Clean(a), filepath.Clean(b)
	return a == b || (system == "windows" || system == "darwin") && strings.EqualFold(a, b)
}

// Same reports whether two paths name one place, through links too.
func Same(a, b string) bool { return SameSpelling(a, b) || SameSpelling(Real(a), Real(b)) }
