package observe

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// kind is what lies at a path.
type kind string

const (
	absent kind = ""
	text   kind = "text"
	binary kind = "binary" // or too large to compare
	link   kind = "link"
	folder kind = "folder"
)

// A snapshot tells whether a file has changed.
type snapshot struct {
	Kind       kind   `json:"kind,omitempty"`
	Executable bool   `json:"executable,omitempty"`
	Size       int64  `json:"size,omitempty"`
	Modified   int64  `json:"modified,omitempty"`
	Digest     string `json:"digest,omitempty"` // empty for a file that is too large to read
}

func (s snapshot) time() time.Time { return time.Unix(0, s.Modified) }

func (s snapshot) sameContent(other snapshot) bool {
	if s.Kind == binary && (s.Digest == "" || other.Digest == "") {
		return other.Kind == binary && s.Size == other.Size && s.Modified == other.Modified
	}
	return s.Kind == other.Kind && s.Digest == other.Digest
}

// A file is a snapshot and the content that it was taken of.
type file struct {
	snapshot
	content []byte
}

// Git calls a file binary if it has a zero byte this early.
const sniffLength = 8000

// look reads what lies at path. Memory stays bounded, whatever that is.
func look(path string) file {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return file{}
	case info.IsDir():
		return file{Kind: folder}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		return file{snapshot{Kind: link, Modified: info.ModTime().UnixNano(), Digest: disk.Key(target)}, []byte(target)}
	case !info.Mode().IsRegular():
		return file{}
	}
	f := file{Kind: binary, Executable: info.Mode()&0o100 != 0}
	f.Size, f.Modified = info.Size(), info.ModTime().UnixNano()
	if f.Size > gitrepo.MaxText {
		return f
	}
	content, err := readAtMost(path, f.Size)
	if err != nil {
		return f
	}
	return f.with(content)
}

func (f file) with(content []byte) file {
	f.content, f.Digest, f.Kind = content, disk.Key(string(content)), text
	if bytes.IndexByte(content[:min(len(content), sniffLength)], 0) >= 0 {
		f.Kind = binary
	}
	return f
}

func readAtMost(path string, size int64) ([]byte, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	content := make([]byte, size)
	n, _ := io.ReadFull(opened, content) // it may have shrunk
	return content[:n], nil
}
