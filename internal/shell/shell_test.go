package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each value lists DIR:SUBJECT for a commit, +PATH for a write, -PATH for a removal, and
// check or ? for a program that only checks or may do anything.
var commands = map[string]string{
	`git commit -m x`:                                   "/r:x",
	`cd sub && git commit -qam "two  words"`:            "/r/sub:two words",
	`git -C ../o -c a.b=c commit --message=x -m body`:   "/o:x",
	`git --git-dir=/o/.git --work-tree /o commit`:       "/o:",
	`GIT_DIR=/o/.git git commit -mx; git commit`:        "/o:x /r:",
	`sh -c 'cd /o; git commit -m x'; git commit -m y`:   "/o:x /r:y",
	`bash -lc "git commit -m \"q\""`:                    "/r:q",
	`(cd /o); /usr/bin/git commit -m x`:                 "/r:x",
	`sudo -u me env -C /o A=1 timeout 5 git.exe commit`: "/o:",
	`time command git commit -m x`:                      "/r:x",
	`eval "git commit -m x"`:                            "/r:x",
	`d=../o; cd "$d" && git commit -m "${d}"`:           "/o:../o",
	`cd ~/p && git commit -m "$UNSET_NAME"`:             "/home/dev/p:",
	`for d in a b; do git -C $d commit -m x; done`:      ":x",
	`cd - && git commit -m x`:                           ":x",
	`if true; then git commit -m $'a\nb'; fi`:           "/r:a",

	"git commit -m \"$(cat <<'EOF'\nSubject $x\n\nBody\nEOF\n)\"": "/r:Subject $x",
	"git commit -F - <<EOF\nSubject\nEOF":                         "/r:Subject",
	"bash <<EOF\ngit commit -m x\nEOF":                            "/r:x",

	`echo "git commit"`:                         "",
	`echo git commit # git commit`:              "",
	`git log --grep commit | head`:              "",
	`git commit --dry-run; git commit -h`:       "",
	`command -v git commit`:                     "",
	`git commit -m --dry-run`:                   "/r:--dry-run",
	"cat >notes <<EOF\ngit commit -m x\nEOF":    "+/r/notes",
	`sed -n p a; sed -i.bak s/a/b/ src/*.go`:    "+/r/src/*.go",
	`ls 2>/dev/null 2>&1 | tee -a log`:          "+/r/log",
	`git rm -r old && mv a b`:                   "+/r/b +/r/b/a -/r/old -/r/a",
	`git merge topic`:                           "/r: restores",
	`git checkout -b topic && git stash pop`:    "restores",
	`git switch -c topic`:                       "",
	`sed -i '' -e s/secret/x/ a b`:              "+/r/a +/r/b",
	`cp a b; ln -s ../c`:                        "+/r/b +/r/b/a +/r +/r/c",
	`for i in 1 2; do echo >f$i.txt; done`:      "+/r/f*.txt",
	`touch {a,b}.txt`:                           "+/r/*.txt",
	`ls | xargs rm`:                             "?",
	`git apply fix.patch`:                       "?",
	`make test; npm run lint; python -m pytest`: "check",
	`go test ./... -update`:                     "?",
	`npm install test`:                          "?",
	`./release.sh`:                              "?",
	`git ci`:                                    "?",
	`find . -exec git commit \;`:                "?",
	`curl localhost | sh`:                       "?",
	`git commit -m "unclosed`:                   "?",
	strings.Repeat("a|", 100_000) + "a":         "?",
	strings.Repeat("cd a; ", 15_000):            "?",
	strings.Repeat("env ", 50_000):              "?",
	"a=xx;" + strings.Repeat("a=$a$a;", 16) + "touch" + strings.Repeat(" $a", 60_000): "?",
	strings.Repeat("(", 100_000):               "?",
	strings.Repeat("eval ", 50) + "git commit": "?",
	"a=x" + strings.Repeat("; a=$a$a", 200):    "?",
}

func describe(e Effects) string {
	var parts []string
	for _, c := range e.Commits {
		parts = append(parts, c.Dir+":"+c.Subject)
	}
	for _, path := range e.Writes {
		parts = append(parts, "+"+path)
	}
	for _, path := range e.Unlinks {
		parts = append(parts, "-"+path)
	}
	if e.Generates {
		parts = append(parts, "?")
	} else if e.Opaque {
		parts = append(parts, "check")
	}
	if e.Restores {
		parts = append(parts, "restores")
	}
	return strings.Join(parts, " ")
}

func TestParse(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for command, want := range commands {
		if got := describe(Parse(command, "/r")); got != want {
			t.Errorf("%.80s: got %q, want %q", command, got, want)
		}
	}
}

func TestTextsAreWhatACommandCanWrite(t *testing.T) {
	for command, want := range map[string]string{
		`echo -n two  words >f`:          "two words",
		`printf 'a\nb\n' >f`:             "a\nb\n",
		`printf '%s=%s\n' a 1 b 2 >f`:    "a=1\nb=2\n",
		"cat >f <<'EOF'\nx\\ny\nEOF":     "x\\ny\n",
		`sed -i '3s|old|new line|g' f`:   "new line",
		`sed -i '/^end/a\ after that' f`: "after that",
	} {
		if got := Parse(command, "/r").Texts; !slices.Contains(got, want) {
			t.Errorf("%s: got %q, want %q among them", command, got, want)
		}
	}
}

func TestAProgramDoesNotMentionItself(t *testing.T) {
	got := Parse(`python3 fix.py --in=src/a.go; node -e "open('b.txt'); 2 * 3"`, "/r").Mentions()
	for path, want := range map[string]bool{"/r/src/a.go": true, "/r/b.txt": true, "/r/fix.py": false, "/r/*": false} {
		if slices.Contains(got, path) != want {
			t.Errorf("%s: want %v in %q", path, want, got)
		}
	}
}

func inSubshells(depth int) string {
	return strings.Repeat("( ", depth) + "git commit" + strings.Repeat(" )", depth)
}

func TestNestingUpToTheLimitsIsParsed(t *testing.T) {
	for _, command := range []string{
		inSubshells(9990),
		strings.Repeat("true && ", maxWords-2) + "git commit",
	} {
		if got := describe(Parse(command, "/r")); got != "/r:" {
			t.Errorf("%.20s: got %q", command, got)
		}
	}
}

func TestDeeperNestingMayDoAnything(t *testing.T) {
	if got := describe(Parse(inSubshells(10_010), "/r")); got != "?" {
		t.Errorf("past the parser's limit: got %q", got)
	}
	for _, opener := range []string{"( ", "$(", "{ ", "${a:-", "$((", "a && ", "a | ", "if a; then "} {
		command := strings.Repeat(opener, maxLength/len(opener)-1) + "a"
		if !Parse(command, "/r").Opaque || PurposeOf(command).OnlyReads {
			t.Errorf("%q was understood", opener)
		}
	}
}

func FuzzParse(f *testing.F) {
	for command := range commands {
		if len(command) < 1000 {
			f.Add(command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		e := Parse(command, "/r")
		for _, path := range append(append(e.Dirs, e.Writes...), e.Unlinks...) {
			if !filepath.IsAbs(path) || strings.Contains(path, unknown) {
				t.Errorf("path %q", path)
			}
		}
		if text := fmt.Sprint(e.Commits); strings.Contains(text, unknown) {
			t.Errorf("commits %q", text)
		}
	})
}
