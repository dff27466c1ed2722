// Package disk reads and writes onrecord's own files: private, whole and versioned.
package disk

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// TempPrefix starts the name of a file that is still being written.
const TempPrefix = ".tmp-"

const maxFileSize = 64 << 20

// ErrNewer means that a later release wrote the document.
var ErrNewer = errors.New("needs a newer onrecord")

// Format is embedded in each stored document.
type Format struct {
	Version int `json:"version" jsonschema:"version of this format"`
}

// SetVersion is for Encode.
func (f *Format) SetVersion(version int) { f.Version = version }

// A Document is a value that embeds Format.
type Document interface {
	// FormatVersion returns the version that this release writes, which is the latest that it reads.
	FormatVersion() int
	SetVersion(int)
}

// Read returns a regular file's content without its byte-order mark.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	return TrimBOM(data), err
}

// TrimBOM drops a leading UTF-8 byte-order mark.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// Load reads the document at path.
func Load(path string, doc Document) error {
	data, err := Read(path)
	if err != nil {
		return err
	}
	if err := Decode(data, doc); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Decode parses a document, refusing one that a later release wrote.
func Decode(data []byte, doc Document) error {
	if v := gjson.GetBytes(data, "version").Int(); v > int64(doc.FormatVersion()) {
		return fmt.Errorf("format version %d %w", v, ErrNewer)
	}
	return json.Unmarshal(data, doc)
}

// Encode returns a document as one line of JSON, marked with its format's version.
func Encode(doc Document) ([]byte, error) {
	doc.SetVersion(doc.FormatVersion())
	return json.Marshal(doc)
}

// Save replaces the document at path.
func Save(path string, doc Document) error {
	data, err := Encode(doc)
	if err != nil {
		return err
	}
	return Write(path, append(data, '\n'))
}

// Write replaces a private file in one step, so that a kill leaves it wholly old or wholly new.
func Write(path string, data []byte) error {
	return publish(path, bytes.NewReader(data), os.Rename)
}

// Rewrite is Write for another program's file, which keeps its mode.
func Rewrite(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return publish(path, bytes.NewReader(data), func(from, to string) error {
		if err := os.Chmod(from, info.Mode()); err != nil {
			return err
		}
		return os.Rename(from, to)
	})
}

// Create writes a private file in one step and fails with fs.ErrExist if there is one.
func Create(path string, content io.Reader) error {
	return publish(path, content, func(from, to string) error {
		if err := os.Link(from, to); err != nil {
			return err
		}
		return os.Remove(from)
	})
}

// publish writes a temporary file, which move has to take to path.
func publish(path string, content io.Reader, move func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), TempPrefix+"*")
	if err != nil {
		return err
	}
	_, err = io.Copy(temp, content)
	err = cmp.Or(err, temp.Close())
	if err == nil {
		err = move(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Touch creates an empty private file or renews its time.
func Touch(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o600)
}

// Append adds to a private file, in one write.
func Append(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// ModTime returns when path last changed, or the zero time if it is absent.
func ModTime(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Names lists the finished files in dir that end in suffix, without it.
func Names(dir, suffix string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// Key turns arbitrary text into 12 hex digits, safe in a file or ref name.
func Key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
