package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"onrecord/internal/gitrepo"
)

// among reports whether word is in a list of words.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

const (
	readers = ": [ true false echo printf cat head tail less more ls tree pwd grep egrep rg ag wc cut tr uniq diff cmp comm nl " +
		"stat file du df date sleep wait test which type whoami id uname hostname printenv basename dirname realpath readlink " +
		"jq seq ps set unset read exit return mkdir od xxd base64 sha256sum md5sum"
	writers  = "tee touch cp ln chmod truncate"
	shells   = "sh bash zsh dash ksh"
	wrappers = "env command exec builtin time nice nohup sudo doas timeout stdbuf xargs setsid ionice"
)

// run notes the effects of one simple command, whose standard input is input.
func (w *walker) run(args []string, input string) {
	if len(args) == 0 {
		return
	}
	if name, value, assigns := strings.Cut(args[0], "="); assigns && syntax.ValidName(name) {
		if name == "GIT_DIR" {
			w = w.subshell()
			w.cd(strings.TrimSuffix(value, ".git"))
		}
		w.run(args[1:], input)
		return
	}
	program, args := strings.TrimSuffix(path.Base(strings.ReplaceAll(args[0], `\`, "/")), ".exe"), args[1:]
	switch {
	case program == "git":
		w.subshell().git(args, input)
	case program == "cd" || program == "pushd":
		w.cd(append(operands(args), w.variable("HOME"))[0])
	case program == "popd":
		w.dir = ""
	case program == "eval":
		w.script(strings.Join(args, " "))
	case among(program, shells):
		w.shell(args, input)
	case among(program, wrappers):
		w.subshell().wrapped(program, args, input)
	case program == "rm" || program == "mv":
		w.unlink(program, args)
	case among(program, writers), program == "sed" && hasFlag(args, 'i', "--in-place"), program == "sort" && hasFlag(args, 'o', "--output"):
		for _, file := range operands(args) {
			w.Writes = append(w.Writes, w.path(file))
		}
	case program == "find" && slices.ContainsFunc(args, func(arg string) bool { return among(arg, "-exec -execdir -ok -delete") }):
		w.opaque()
	case among(program, readers+" sed sort find"):
	case onlyChecks(program, args):
		w.Opaque = true
		w.ranHere()
	default:
		w.opaque()
	}
}

// onlyChecks recognises tests and builds. They run long enough for a person to save a file meanwhile,
// and write no source unless they are asked to.
func onlyChecks(program string, args []string) bool {
	const (
		checkers = "pytest jest vitest tsc mypy eslint golangci-lint gh"
		runners  = "make just go cargo npm npx pnpm yarn bun deno mvn gradle gradlew dotnet bazel uv poetry python python3 bundle"
		checks   = "test tests check lint vet clippy build typecheck rspec " + checkers
	)
	rewrites := func(arg string) bool {
		return arg == "-u" || strings.Contains(arg, "update") || strings.Contains(arg, "fix") || strings.Contains(arg, "write")
	}
	verbs := slices.DeleteFunc(operands(args), func(verb string) bool { return verb == "run" || verb == "exec" })
	checking := among(program, runners) && len(verbs) > 0 && among(verbs[0], checks)
	return (checking || among(program, checkers)) && !slices.ContainsFunc(args, rewrites)
}

func (w *walker) shell(args []string, input string) {
	if i := slices.IndexFunc(args, func(arg string) bool { return hasFlag([]string{arg}, 'c', "") }); i >= 0 && i+1 < len(args) {
		input = args[i+1]
	} else if len(operands(args)) > 0 {
		input = unknown
	}
	// The placeholder keeps what cannot be told unknown to the inner shell too.
	w.subshell().script(strings.ReplaceAll(input, unknown, "${ONRECORD_UNKNOWN}"))
}

// wrapped skips a wrapper's own options and runs the rest.
func (w *walker) wrapped(wrapper string, args []string, input string) {
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		switch option := wrapper + args[0]; {
		case among(option, "command-v command-V"):
			return
		case len(args) == 1:
		case among(option, "env-C env--chdir sudo-D"):
			args = args[1:]
			w.cd(args[0])
		case among(option, "env-u sudo-u sudo-g doas-u nice-n ionice-c ionice-n timeout-k timeout-s xargs-I xargs-n xargs-P xargs-L xargs-d exec-a"):
			args = args[1:]
		}
	}
	if wrapper == "timeout" && len(args) > 0 {
		args = args[1:]
	}
	if wrapper == "xargs" && len(args) > 0 {
		args = append(slices.Clone(args), unknown)
	}
	w.run(args, input)
}

func (w *walker) unlink(program string, args []string) {
	files := operands(args)
	for _, file := range files {
		w.Unlinks = append(w.Unlinks, w.path(file))
		if program == "mv" {
			w.Unlinks = append(w.Unlinks, w.path(filepath.Join(files[len(files)-1], filepath.Base(file))))
		}
	}
}

const gitReaders = "add status diff log show push fetch branch tag remote config rev-parse rev-list ls-files ls-tree ls-remote " +
	"cat-file blame grep describe reflog shortlog for-each-ref merge-base help version init clone worktree gc"

func (w *walker) git(args []string, input string) {
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		option, value, joined := strings.Cut(args[0], "=")
		if !joined && len(args) > 1 && among(option, "-C -c --git-dir --work-tree --namespace --config-env") {
			value, args = args[1], args[1:]
		}
		switch option {
		case "-C", "--work-tree":
			w.cd(value)
		case "--git-dir":
			w.cd(strings.TrimSuffix(value, ".git"))
		}
	}
	if len(args) == 0 || among(args[0], gitReaders) {
		return
	}
	w.ranHere()
	switch verb, args := args[0], args[1:]; {
	case verb == "commit":
		if subject, commits := commitSubject(args, input); commits {
			w.Commits = append(w.Commits, Commit{Dir: w.dir, Subject: subject, Certain: true})
		}
	case verb == "rm" || verb == "mv":
		w.unlink(verb, args)
	case among(verb, "merge pull revert cherry-pick rebase am"):
		if verb == "merge" && slices.Contains(args, "--squash") {
			w.Squashes = append(w.Squashes, operands(args)...)
		}
		w.Commits = append(w.Commits, Commit{Dir: w.dir})
		w.Writes = append(w.Writes, w.path("."))
	case verb == "apply":
		w.Writes = append(w.Writes, w.path("."))
	case !among(verb, "checkout switch restore reset stash clean"): // these only bring back what was there
		w.opaque() // perhaps an alias
	}
}

// commitSubject reads git commit's arguments. It is false if they make no commit.
func commitSubject(args []string, input string) (subject string, commits bool) {
	message := ""
	for ; len(args) > 0 && args[0] != "--"; args = args[1:] {
		option, value, joined := strings.Cut(args[0], "=")
		if arg := args[0]; strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") { // as in -qam
			if i := strings.IndexAny(arg, "mFCct"); i > 0 {
				option, value, joined = "-"+arg[i:i+1], arg[i+1:], i+1 < len(arg)
			}
		}
		if !joined && len(args) > 1 && among(option, "-m --message -F --file -C -c -t --author --date --trailer --fixup --squash") {
			value, args = args[1], args[1:]
		}
		switch {
		case among(option, "--dry-run --short --porcelain -h --help"):
			return "", false
		case among(option, "--fixup --squash -e --edit"):
			message = unknown
		case message != "":
		case among(option, "-m --message"):
			message = value
		case among(option, "-F --file") && value == "-":
			message = input
		}
	}
	if subject = gitrepo.Subject(message); strings.Contains(subject, unknown) {
		return "", true
	}
	return subject, true
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return len(arg) > 1 && arg[0] == '-' })
}

func hasFlag(args []string, short rune, long string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return long != "" && strings.HasPrefix(arg, long)
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsRune(arg, short)
	})
}
