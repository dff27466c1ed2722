package ui

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"
)

// Style is an SGR colour code.
type Style string

// The styles in use.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Styled is text that Printf prints as it is.
type Styled string

// Output is a command's standard output.
type Output struct {
	*bufio.Writer
	Terminal bool
	Width    int // columns on a terminal, else 0

	colour bool
	finish func()
}

// Stdout returns the process's standard output. Close flushes it.
func Stdout() *Output {
	out := &Output{Writer: bufio.NewWriter(afterProgress{os.Stdout}), Terminal: IsTerminal(os.Stdout), finish: func() {}}
	out.Width, _, _ = term.GetSize(int(os.Stdout.Fd()))
	out.colour = out.Terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return out
}

// IsTerminal reports whether a person may be reading file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Printf prints with every string and error argument cleaned, so no caller can forget to.
func (o *Output) Printf(format string, args ...any) { printf(o, format, args) }

// Warnf prints a diagnostic on standard error.
func Warnf(format string, args ...any) {
	progress.aside(func() { printf(os.Stderr, "onrecord: "+format+"\n", args) })
}

func printf(w io.Writer, format string, args []any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = Clean(arg)
		case error:
			args[i] = Clean(arg.Error())
		}
	}
	_, _ = fmt.Fprintf(w, format, args...) // Close reports a failed write
}

// Paint returns text in a style, where colour is wanted.
func (o *Output) Paint(style Style, text string) Styled {
	if !o.colour {
		return Styled(Clean(text))
	}
	return Styled("\x1b[" + string(style) + "m" + Clean(text) + "\x1b[m")
}

// JSON prints value as one indented document.
func (o *Output) JSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return o.Raw(text.String())
}

// Raw prints data unchanged, except on a terminal.
func (o *Output) Raw(data string) error {
	if o.Terminal {
		data = Clean(data)
	}
	_, err := o.WriteString(data)
	return err
}

// Page sends what follows through pager, a shell command as git's core.pager is.
func (o *Output) Page(pager string) {
	if pager == "" || pager == "cat" {
		return
	}
	if program, _, _ := strings.Cut(pager, " "); program == "less" {
		if _, err := exec.LookPath(program); err != nil {
			return // git's default, which small systems lack
		}
	}
	cmd := exec.Command("sh", "-c", pager)
	cmd.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FRX"))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return
	}
	o.Reset(afterProgress{quitEarly{input}})
	o.finish = func() {
		_ = input.Close()
		_ = cmd.Wait()
	}
}

// quitEarly ignores write errors: leaving the pager before the end is no failure.
type quitEarly struct{ io.Writer }

func (q quitEarly) Write(data []byte) (int, error) {
	_, _ = q.Writer.Write(data)
	return len(data), nil
}

// Close flushes the output and waits for the pager.
func (o *Output) Close() error {
	defer o.finish()
	progress.end()
	return o.Flush()
}
