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

// replace makes path hold after in one step, unless it no longer holds before. With lock it
// follows git's protocol for a file that git also writes.
func replace(path string, before, after file, lock bool) error {
	temp := fmt.Sprintf("%s.%x.tmp", path, rand.Uint32())
	if lock {
		temp = path + ".lock"
	}
	if !after.absent() {
		if err := create(temp, after, before.absent()); err != nil {
			return err
		}
	}
	now, err := read(path)
	if err == nil && now != before && now.text != after.text {
		err = errors.New("another program changed it meanwhile; run the command again")
	}
	if after.absent() {
		if err != nil || now.absent() {
			return err
		}
		return os.Remove(path)
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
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
