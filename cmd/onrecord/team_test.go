package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// teammate returns a person with a home of their own, Claude Code, and a clone of remote.
func teammate(t *testing.T, name, remote string) *scene {
	s := newScene(t, "mkdir ~/.claude && git config --global user.name "+name+" && git clone -q "+remote+" ../clone")
	s.repo = filepath.Join(s.root, "clone")
	s.person.dir = s.repo
	return s
}

// follow runs the commands of one of the README's first steps, and returns what they print.
func (s *scene) follow(step string) string {
	s.Helper()
	readme, err := os.ReadFile("../../README.md")
	s.person.check(err)
	block := regexp.MustCompile(`(?s)\*\*` + step + "\\.\\*\\*.*?```sh\n(.*?)```").FindSubmatch(readme)
	if block == nil {
		s.Fatalf("the README has no step %s", step)
	}
	return s.sh("set -e\n" + string(block[1]))
}

func (s *scene) expect(output string, patterns ...string) {
	s.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(output) {
			s.Errorf("no %s in:\n%s", pattern, output)
		}
	}
}

func TestATeamOfThreeFollowsTheReadme(t *testing.T) {
	t.Parallel()
	host := newScene(t, "printf '"+retries+"' >retry.go && git add -A && git commit -qm start && git clone -q --bare . ../remote")
	remote := filepath.Join(host.root, "remote")

	author := teammate(t, "Author", remote)
	author.expect(author.follow("Install"), `checkpoints stay`)
	author.sh("git checkout -qb retries")
	session := author.addRetries(author.repo)
	author.expect(author.follow("Commit"), `Wait longer`, `claude \S+ Author 3\)`, `^ +agent +1 `)
	author.expect(host.sh("git -C ../remote for-each-ref refs/onrecord"), `\A\z`)
	author.follow("Share")

	reviewer := teammate(t, "Reviewer", remote)
	reviewer.follow("Join")
	reviewer.expect(reviewer.sh("git status --porcelain && git checkout -q retries"), `\A\z`)
	reviewer.expect(reviewer.follow("Review"), `100%`, `Wait longer`, `passed.*make test`, `coverage 1 of 1`)
	reviewer.expect(reviewer.sh("cat ~/review.html"), `Doubling the wait`)
	reviewer.expect(reviewer.follow("Continue"), `^claude --resume `+session.id)

	third := teammate(t, "Third", remote)
	third.follow("Join")
	commit := func(file string) (message string) {
		a := third.start("claude", third.repo)
		a.prompt("Write " + file)
		a.write(file, "the text of "+file+"\n")
		a.must("git add -A && git commit -qm " + file)
		a.stop("Done.")
		return third.sh("git log -1 --format=%B")
	}
	third.expect(commit("before"), `^Onrecord-Checkpoint: `)
	third.follow("Leave")
	third.expect(third.sh("git status --porcelain"), `\A\z`)
	if message := commit("after"); strings.Contains(message, "Onrecord") {
		t.Errorf("it is still recorded:\n%s", message)
	}
	third.sh("git push -q")
	author.sh("git pull -q --rebase origin main")
	author.expect(author.sh("onrecord blame retry.go && onrecord status"), `claude \S+ Author 3\)`, `recording is on`)
}
