package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CheckKind says what a check does.
type CheckKind string

// The kinds of check.
const (
	Test  CheckKind = "test"
	Lint  CheckKind = "lint"
	Build CheckKind = "build"
)

// Purpose is what a command is for, as a reviewer would put it.
type Purpose struct {
	OnlyReads bool

	Checks      []string  // its tests, linters and builds, as they are spelled
	Kind        CheckKind // the first of Test, Lint and Build that is among them
	Masked      bool      // the command can succeed although one of them fails
	EndsInCheck bool      // its exit status is that of one of them
}

// PurposeOf reads a command. One that cannot be read has no purpose.
func PurposeOf(command string) Purpose {
	if len(command) > maxLength {
		return Purpose{}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return Purpose{}
	}
	s := survey{OnlyReads: true, source: command}
	s.list(file.Stmts, false)
	s.OnlyReads = s.OnlyReads && !Parse(command, "/").writesFiles()
	return s.Purpose
}

func (e Effects) writesFiles() bool {
	return e.Generates || e.Unlinks != nil || slices.ContainsFunc(e.Writes, func(file string) bool { return file != "/dev/null" })
}

// A survey follows a script in order. In its methods, masked says that a failure there does not fail the script.
type survey struct {
	Purpose
	source            string
	errexit, pipefail bool
}

func (s *survey) list(statements []*syntax.Stmt, masked bool) {
	for i, statement := range statements {
		s.statement(statement, masked || i < len(statements)-1 && !s.errexit)
	}
}

func (s *survey) statement(statement *syntax.Stmt, masked bool) {
	masked = masked || statement.Background || statement.Negated
	switch cmd := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.call(cmd, masked)
	case *syntax.BinaryCmd:
		passesOn := cmd.Op == syntax.AndStmt || cmd.Op != syntax.OrStmt && s.pipefail
		s.statement(cmd.X, masked || !passesOn)
		s.statement(cmd.Y, masked)
	case *syntax.Subshell:
		s.list(cmd.Stmts, masked)
	case *syntax.Block:
		s.list(cmd.Stmts, masked)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.statement(cmd.Stmt, masked)
		}
	default:
		syntax.Walk(cmd, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok {
				s.call(call, true)
			}
			return true
		})
	}
}

func (s *survey) call(call *syntax.CallExpr, masked bool) {
	var args []string
	for _, word := range call.Args {
		args = append(args, word.Lit())
	}
	args = unwrapped(args)
	s.EndsInCheck = false
	if len(args) == 0 {
		return
	}
	program := path.Base(args[0])
	args = args[1:]
	if program == "set" {
		s.errexit = s.errexit || hasFlag(args, 'e', "")
		s.pipefail = s.pipefail || slices.Contains(args, "pipefail")
	}
	s.OnlyReads = s.OnlyReads && onlyReads(program, args)
	kind := checkKind(program, args)
	if kind == "" {
		return
	}
	s.Checks = append(s.Checks, s.source[call.Pos().Offset():call.End().Offset()])
	s.Masked = s.Masked || masked
	s.EndsInCheck = !masked
	if s.Kind == "" || s.Kind == Build || kind == Test {
		s.Kind = kind
	}
}

// unwrapped skips programs such as env and timeout, with their options.
func unwrapped(args []string) []string {
	if len(args) == 0 || !among(args[0], wrappers) {
		return args
	}
	isProgram := func(arg string) bool {
		return arg != "" && !strings.ContainsAny(arg[:1], "-0123456789") && !strings.Contains(arg, "=")
	}
	if i := slices.IndexFunc(args[1:], isProgram); i >= 0 && !slices.Contains(args[:i+1], "-v") {
		return unwrapped(args[i+1:])
	}
	return nil
}

func onlyReads(program string, args []string) bool {
	if program == "git" {
		verbs := operands(args)
		const looking = "status diff log show rev-parse rev-list ls-files ls-tree cat-file blame grep merge-base"
		return len(verbs) > 0 && among(verbs[0], looking)
	}
	return among(program, readers+" cd sed sort find")
}

// checkKind is empty for a program that checks nothing. Beyond onlyChecks it knows
// task runners, and tasks such as test:unit, which may write files but are checks to a reader.
func checkKind(program string, args []string) CheckKind {
	const taskRunners = "make just mise task rake npm pnpm yarn bun turbo nx swift mix zig"
	words := slices.DeleteFunc(operands(args), func(word string) bool { return word == "run" || word == "exec" })
	task := ""
	if len(words) > 0 {
		task = words[0][:strings.IndexAny(words[0]+":", ":-_")]
	}
	switch {
	case program == "gh":
		return ""
	case program == "node" && slices.Contains(args, "--test"), strings.HasPrefix(program, "python") && task == "unittest":
		return Test
	case program == "ruff" && task == "check":
		return Lint
	case kindNamed(program) != "" && !among(program, "test build"):
		return kindNamed(program)
	case onlyChecks(program, words), among(program, taskRunners):
		return kindNamed(task)
	}
	return ""
}

func kindNamed(word string) CheckKind {
	switch {
	case among(word, "test tests pytest jest vitest rspec phpunit ctest tox gotestsum"):
		return Test
	case among(word, "check lint vet clippy typecheck mypy eslint golangci golangci-lint staticcheck shellcheck"):
		return Lint
	case among(word, "build tsc"):
		return Build
	}
	return ""
}
