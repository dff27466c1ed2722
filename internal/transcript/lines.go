package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unsafe"

	"onrecord/internal/disk"
)

const (
	bufferSize = 64 << 10
	hugeLine   = 16 << 20
)

// A Line is one line without its newline. Text is valid until the next line is read.
type Line struct {
	Text []byte
	End  int64 // the offset after it
}

// String returns the text to keep. A line that is longer than the buffer has memory of its own, and is not copied again.
func (l Line) String() string {
	if len(l.Text) > bufferSize {
		return unsafe.String(unsafe.SliceData(l.Text), len(l.Text))
	}
	return string(l.Text)
}

// Lines yields the lines after offset.
func (o *Opened) Lines(offset int64) iter.Seq2[Line, error] { return Lines(o.From(offset), offset) }

// Lines yields the lines of r that are not blank; r starts at offset. A last line
// that is still being written is left for later.
func Lines(r io.Reader, offset int64) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		reader := bufio.NewReaderSize(r, bufferSize)
		for {
			text, err := readLine(reader)
			offset += int64(len(text))
			if offset > MaxSize {
				err = errTooLarge
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(Line{}, err)
				return
			}
			text = disk.TrimBOM(bytes.TrimSuffix(text, []byte("\n")))
			last := err != nil
			if isWhole(text, last) && !yield(Line{text, offset}, nil) || last {
				return
			}
		}
	}
}

// Readable yields lines up to the first error, for a reader that makes do with a part.
func Readable(lines iter.Seq2[Line, error]) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for line, err := range lines {
			if err != nil || !yield(line) {
				return
			}
		}
	}
}

// isWhole is false for a blank line, and for a last one without a newline that is not yet a whole JSON object.
func isWhole(text []byte, unterminated bool) bool {
	if unterminated {
		return bytes.HasPrefix(text, []byte("{")) && json.Valid(text)
	}
	return len(bytes.TrimSpace(text)) > 0
}

func readLine(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		if len(line) >= MaxLine {
			return nil, fmt.Errorf("a line is longer than the limit of %d MiB", MaxLine>>20)
		}
		if len(line) == cap(line) {
			line = append(make([]byte, 0, roomAfter(len(line))), line...)
		}
		var piece []byte
		piece, err = r.ReadSlice('\n')
		line = append(line, piece...)
	}
	return line, err
}

// roomAfter gives a huge line all that it can need at once. What it does not fill takes no memory, and copies would.
func roomAfter(filled int) int {
	if filled >= hugeLine {
		return MaxLine
	}
	return 4 * filled
}

// Abridge cuts the strings of a huge line short, for a reader that wants only the course of the conversation.
func Abridge(line string) string {
	if len(line) < hugeLine {
		return line
	}
	const longestString = 1 << 20
	var short strings.Builder
	inString := false
	opened := 0
	for i := 0; i < len(line); {
		end := i + 1
		switch line[i] {
		case '\\':
			end = min(i+2, len(line))
		case '"':
			inString = !inString
			opened = i
		}
		if !inString || i-opened < longestString {
			short.WriteString(line[i:end])
		}
		i = end
	}
	return short.String()
}
