// Package shell works out what a shell command may do to a repository, without running it.
package shell

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"onrecord/internal/disk"
)

// A command past these limits counts as opaque.
const (
	maxLength = 256 << 10
	maxWords  = 5000 // once expanded; a long one counts for each 100 bytes
	maxDirs   = 64
	maxPath   = 1024
	maxShells = 8 // sh -c inside sh -c
)

// A Commit is a git command that can make or replay commits.
type Commit struct {
	Dir     string // empty if it cannot be told
	Subject string // empty if the command does not spell it out
	Certain bool   // it makes a new commit whenever it succeeds
}

// walker follows a script in order. Its copy is a subshell.
type walker struct {
	*Effects
	start  string
	dir    string            // empty after a cd that cannot be followed
	vars   map[string]string // unknown marks a value that cannot be told
	shells int
	words  *int // read so far
}

func (w *walker) subshell() *walker {
	sub := *w
	sub.vars = maps.Clone(w.vars)
	return &sub
}

func (w *walker) script(text string) {
	w.shells++
	if len(text) > maxLength || w.shells > maxShells {
		w.unreadable(text)
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		w.unreadable(text)
		return
	}
	w.walk(file.Stmts)
}

func (w *walker) walk(statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, w.visit)
	}
}

func (w *walker) visit(node syntax.Node) bool {
	if *w.words > maxWords {
		return false
	}
	switch node := node.(type) {
	case *syntax.Subshell:
		w.subshell().walk(node.Stmts)
		return false
	case *syntax.CmdSubst:
		w.subshell().walk(node.Stmts)
		return false
	case *syntax.WordIter:
		w.vars[node.Name.Value] = unknown
		for _, item := range node.Items {
			w.hold(w.text(item))
		}
	case *syntax.Assign:
		if node.Name != nil && !node.Naked {
			w.vars[node.Name.Value] = w.text(node.Value)
		}
	case *syntax.Stmt:
		w.statement(node)
	}
	return true
}

func (w *walker) statement(s *syntax.Stmt) {
	w.Detaches = w.Detaches || s.Background
	input := unknown
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if target := w.text(r.Word); !strings.HasPrefix(target, "/dev/") {
				w.write(target)
			}
		case syntax.Hdoc, syntax.DashHdoc:
			input = w.text(r.Hdoc)
			w.hold(heredoc(r.Hdoc), input)
		case syntax.WordHdoc, syntax.RdrIn:
			w.hold(w.text(r.Word))
		}
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		var args []string
		for _, word := range slices.Concat(assignments(call), call.Args) {
			args = append(args, w.text(word))
			if *w.words > maxWords {
				return
			}
		}
		w.run(args, input)
	}
}

// assignments spells a command's leading NAME=value words as env would get them.
func assignments(call *syntax.CallExpr) (words []*syntax.Word) {
	for _, assign := range call.Assigns {
		if assign.Name != nil && assign.Value != nil {
			name := &syntax.Lit{Value: assign.Name.Value + "="}
			words = append(words, &syntax.Word{Parts: append([]syntax.WordPart{name}, assign.Value.Parts...)})
		}
	}
	return words
}

// heredoc returns a here-document that is all literal, with its backslashes.
func heredoc(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return word.Lit()
}

// hold notes text that the command has, and so may write.
func (w *walker) hold(texts ...string) {
	for _, text := range texts {
		if text != "" && text != unknown && (len(w.Texts) == 0 || w.Texts[len(w.Texts)-1] != text) {
			w.Texts = append(w.Texts, text)
		}
	}
}

// write notes a file that is written. One whose name only running the command would give may be any.
func (w *walker) write(arg string) {
	if computed(arg) || w.dir == "" && !filepath.IsAbs(arg) {
		w.Generates = true
		w.ranHere()
		return
	}
	w.Writes = append(w.Writes, w.path(arg))
}

func computed(file string) bool { return strings.Trim(filepath.Base(file), unknown) == "" }

func (w *walker) unreadable(script string) {
	w.opaque()
	w.hold(script[:min(len(script), maxLength)])
}

func (w *walker) opaque() {
	w.Opaque, w.Generates = true, true
	w.ranHere()
}

func (w *walker) ranHere() {
	if dir := w.path("."); len(w.Dirs) < maxDirs && !slices.Contains(w.Dirs, dir) {
		w.Dirs = append(w.Dirs, dir)
	}
}

func (w *walker) cd(target string) {
	untold := strings.ContainsAny(target, unknown+"*?") || target == "-"
	lost := w.dir == "" && !filepath.IsAbs(target)
	if untold || lost || len(w.dir)+len(target) > maxPath {
		w.dir = ""
	} else {
		w.dir = disk.Resolve(w.dir, target)
	}
}

// path resolves a file argument. What cannot be told, and a choice in braces, become a star.
func (w *walker) path(arg string) string {
	arg = strings.ReplaceAll(arg, unknown, "*")
	if start, end := strings.IndexByte(arg, '{'), strings.LastIndexByte(arg, '}'); start >= 0 && start < end {
		arg = arg[:start] + "*" + arg[end+1:]
	}
	if w.dir == "" && !filepath.IsAbs(arg) {
		return w.start
	}
	return disk.Resolve(w.dir, arg)
}

// unknown stands in a word for a part that only running the command would give.
const unknown = "\x00"

func (w *walker) text(word *syntax.Word) string {
	if word == nil || len(word.Parts) == 0 {
		return ""
	}
	if *w.words > maxWords {
		return unknown
	}
	text := w.parts(word.Parts, "")
	*w.words += 1 + len(text)/100
	if *w.words > maxWords {
		w.opaque()
	}
	if first, ok := word.Parts[0].(*syntax.Lit); ok && (first.Value == "~" || strings.HasPrefix(first.Value, "~/")) {
		return w.variable("HOME") + text[1:]
	}
	return text
}

// parts joins a word's parts. A backslash escapes the characters in special, or all if it is empty.
func (w *walker) parts(parts []syntax.WordPart, special string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i, s := 0, part.Value; i < len(s); i++ {
				if s[i] == '\\' && i+1 < len(s) && (special == "" || strings.IndexByte(special, s[i+1]) >= 0) {
					i++
				}
				text.WriteByte(s[i])
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(strings.NewReplacer(`\n`, "\n", `\'`, "'", `\`, unknown).Replace(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(w.parts(part.Parts, "\"\\$`"))
		default:
			text.WriteString(w.expansion(part))
		}
		if text.Len() > maxLength { // a=$a$a, over and over
			return unknown
		}
	}
	return text.String()
}

func (w *walker) expansion(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.ParamExp:
		if part.Param != nil && int(part.End().Offset()-part.Pos().Offset()) <= len(part.Param.Value)+len("${}") {
			return w.variable(part.Param.Value)
		}
	case *syntax.CmdSubst: // $(cat <<EOF), the usual way to give a long message
		if len(part.Stmts) == 1 && len(part.Stmts[0].Redirs) == 1 && part.Stmts[0].Redirs[0].Hdoc != nil {
			if call, ok := part.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "cat" {
				return w.parts(part.Stmts[0].Redirs[0].Hdoc.Parts, unknown)
			}
		}
	}
	return unknown
}

func (w *walker) variable(name string) string {
	value, ok := w.vars[name]
	if name == "PWD" {
		value = w.dir
	} else if !ok && name != "OLDPWD" {
		value = os.Getenv(name)
	}
	if value == "" {
		return unknown
	}
	return value
}
