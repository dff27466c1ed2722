// Package transcript finds a session's transcripts and reads them without leaving their store.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"onrecord/internal/agent"
)

// The largest line and the largest transcript that are read.
const (
	MaxLine = 128 << 20
	MaxSize = 4 << 30
)

// An agent writes its header before this many lines of anything else.
const headerLines = 200

// A session that continues another may begin with this many lines that carry the other's id.
const inheritedLines = 20_000

var errTooLarge = fmt.Errorf("it is larger than the limit of %d GiB", MaxSize>>30)

// Opened is an open transcript. Offsets count its bytes after decompression.
type Opened struct {
	agent.File
	file    *os.File
	size    int64
	decoder *zstd.Decoder
}

// Open opens a regular file that lies in its store.
func Open(f agent.File) (*Opened, error) {
	opened, err := open(f)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	return opened, nil
}

func open(f agent.File) (*Opened, error) {
	root, err := os.OpenRoot(f.Store)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	name, err := filepath.Rel(f.Store, f.Path)
	if err != nil {
		return nil, err
	}
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxSize:
		return nil, errTooLarge
	}
	o := &Opened{File: f, size: info.Size()}
	if strings.HasSuffix(name, ".zst") {
		o.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
	}
	o.file, err = root.Open(name)
	return o, err
}

// Size returns the size of the file on disk.
func (o *Opened) Size() int64 { return o.size }

// Close closes the file.
func (o *Opened) Close() { _ = o.file.Close() }

// From returns the content after offset, as it was when the file was opened.
// It ends the use of any reader that it returned before.
func (o *Opened) From(offset int64) io.Reader {
	if o.decoder == nil {
		return io.NewSectionReader(o.file, offset, max(0, o.size-offset))
	}
	// The decoder keeps an error, and gives it to the next read.
	_ = o.decoder.Reset(io.NewSectionReader(o.file, 0, o.size))
	_, _ = io.CopyN(io.Discard, o.decoder, offset)
	return o.decoder
}

// Identify returns what a transcript says about itself.
func Identify(integration *agent.Integration, f agent.File) (agent.Header, error) {
	opened, err := Open(f)
	if err != nil {
		return agent.Header{}, err
	}
	defer opened.Close()
	var first agent.Header
	found := false
	read := 0
	for line, err := range opened.Lines(0) {
		read++
		if err != nil || read > headerLines && !found || read > inheritedLines {
			break
		}
		header, ok := integration.Layout.Header(gjson.ParseBytes(line.Text))
		if !ok {
			continue
		}
		if integration.Layout.Locate != nil {
			return integration.Layout.Locate(f), nil
		}
		if integration.Layout.Project != nil {
			header.Dir = integration.Layout.Project(f.Store)
		}
		if !namesAnother(integration, f, header) {
			return header, nil
		}
		first = cmp.Or(first, header)
		found = true
	}
	if found {
		return first, nil
	}
	return agent.Header{}, fmt.Errorf("%s is not a %s transcript", f.Path, integration.Title)
}

// namesAnother reports whether a header is not of the session that the file is named after.
func namesAnother(integration *agent.Integration, f agent.File, header agent.Header) bool {
	if f.Home == "" || header.Subagent || f.Subagent {
		return false
	}
	_, fits := integration.Layout.Place(f.Path, header.Session, false)
	return !fits
}

// Vet is Identify for a file that has to be a transcript of session id.
func Vet(integration *agent.Integration, id string, f agent.File) (agent.Header, error) {
	header, err := Identify(integration, f)
	unnamedChild := header.Subagent && header.Session == ""
	if err == nil && (header.Subagent != f.Subagent || header.Session != id && !unnamedChild) {
		err = fmt.Errorf("%s is not a transcript of session %s: its header says otherwise", f.Path, id)
	}
	return header, err
}
