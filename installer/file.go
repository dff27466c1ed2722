package installer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const maxFileSize = 16 << 20

// file is what a path holds. Its zero value means absent.
type file struct {
	text string      // the target, if it is a link
	mode fs.FileMode // never zero for a file that exists
}

func (f file) absent() bool { return f.mode == 0 }
func (f file) link() bool   { return f.mode&fs.ModeSymlink != 0 }

// executable reports whether git would run the file as a hook.
func (f file) executable() bool { return runtime.GOOS == "windows" || f.mode&0o100 != 0 }

// with returns f with other text. Empty text makes it absent.
func (f file) with(text string) file {
	switch {
	case text == f.text:
		return f
	case text == "":
		return file{}
	case f.absent():
		return file{text, 0o644}
	}
	return file{text, f.mode}
}

// read does not follow a link.
func read(path string) (file, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file{}, nil
	case err != nil:
		return file{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return file{target, fs.ModeSymlink}, err
	case !info.Mode().IsRegular():
		return file{}, errors.New("not a regular file")
	case info.Mode().Perm() == 0:
		return file{}, fs.ErrPermission
	case info.Size() > maxFileSize:
		return file{}, fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	return file{string(text), info.Mode().Perm()}, err
}

// tempMark is in the name of a file that is about to replace another.
const tempMark = ".onrecord-tmp-"

// replace makes path hold after in one step, unless it no longer holds before. With lock it
// follows git's protocol for a file that git also writes.
func replace(path string, before, after file, lock bool) error {
	defer sweep(firstMissing(path))
	var err error
	if after.absent() {
		if err = unchanged(path, before); err == nil {
			err = os.Remove(path)
		}
	} else {
		err = swap(path, before, after, lock)
	}
	if now, unread := read(path); err != nil && unread == nil && now != before && now.text == after.text && now.absent() == after.absent() {
		return nil // another onrecord was quicker
	}
	return err
}

func swap(path string, before, after file, lock bool) error {
	// New folders arrive together with the file: an empty one would pass for the user's.
	top := firstMissing(path)
	temp := fmt.Sprintf("%s%s%x", top, tempMark, rand.Uint32())
	err := create(temp+strings.TrimPrefix(path, top), after, before.absent())
	if err == nil && lock {
		err = takeLock(path+".lock", temp, after)
		temp = path + ".lock"
	}
	if err != nil {
		return err
	}
	if err = unchanged(path, before); err == nil {
		err = os.Rename(temp, top)
	}
	if err != nil {
		_ = os.RemoveAll(temp)
	}
	return err
}

// firstMissing returns the outermost folder of path that does not exist, or else path.
func firstMissing(path string) string {
	for dir := filepath.Dir(path); !exists(dir) && dir != path; dir = filepath.Dir(path) {
		path = dir
	}
	return path
}

// takeLock moves temp, which holds f, to a free lock. The lock appears with all its text, so
// that one left by a killed run of the same command can be told from another program's.
func takeLock(lock, temp string, f file) error {
	err := os.Link(temp, lock)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = create(lock, f, false) // a file system without hard links
	}
	if !errors.Is(err, fs.ErrExist) {
		return errors.Join(err, os.RemoveAll(temp))
	}
	if found, _ := read(lock); found.text != f.text {
		return fmt.Errorf("%s exists; if no git command is running, delete it and run this again", lock)
	}
	return os.RemoveAll(temp)
}

func unchanged(path string, before file) error {
	now, err := read(path)
	if err == nil && now != before {
		return errors.New("another program changed it meanwhile; run the command again")
	}
	return err
}

// sweep removes path's temporary files, also those of a run that was killed.
func sweep(path string) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+tempMark) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// create leaves the mode of a fresh file to the umask, and sets any other's exactly.
func create(path string, f file, fresh bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if f.link() {
		return os.Symlink(f.text, path)
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, f.text)
	if !fresh {
		err = errors.Join(err, out.Chmod(f.mode))
	}
	if err = errors.Join(err, out.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// prune removes dir and the folders above it while they are empty, short of keep and the user's home.
func prune(dir, keep string) {
	home, _ := os.UserHomeDir()
	for dir != keep && dir != home && isEmptyDir(dir) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

func isEmptyDir(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
