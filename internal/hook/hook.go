// Package hook is what runs when an agent or git calls onrecord. It decodes the call, passes it to record and encodes the reply.
package hook

import (
	"errors"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"onrecord/installer"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/journal"
	"onrecord/internal/record"
	"onrecord/internal/ui"
)

// Run handles `onrecord hook ARGS`. Whatever goes wrong, it returns 0 or installer.BlockStatus.
func Run(args []string) (status int) {
	tell := say
	defer func() {
		if failure := recover(); failure != nil {
			// Agents read status 2, a panic's, as a veto. The value could quote a transcript.
			const text = "[onrecord] a hook failed (%T). run 'onrecord recover --scan' to save any commit that this cost."
			tell(fmt.Sprintf(text, failure))
		}
	}()
	args = append(args, "", "", "")
	if args[0] == journal.GitSide {
		return runGit(args[1], args[2:])
	}
	integration := integrations.Named(args[0])
	if integration == nil {
		ui.Warnf("'onrecord hook' is for agents and git to call, and %q is neither", args[0])
		return 0
	}
	payload := readInput(stdin(), func(sofar []byte) bool { return gjson.ValidBytes(disk.TrimBOM(sofar)) })
	dir, _ := os.Getwd()
	event, err := integrations.ParseEvent(integration, args[1], payload, os.Getenv, dir)
	if errors.Is(err, agent.ErrForeign) { // git's hooks see its commits
		return 0
	}
	if err != nil {
		ui.Warnf("%v", err)
		return 0
	}
	exportSession(event)
	tell = func(text string) { _, _ = os.Stdout.Write(event.Answer(agent.Reply{User: text})) }
	_, _ = os.Stdout.Write(event.Answer(record.Event(event, string(payload))))
	return 0
}

func runGit(event string, args []string) (status int) {
	git, recorded := record.ForGitHook()
	if !recorded {
		return 0
	}
	input := func() string { return string(readInput(stdin(), func([]byte) bool { return false })) }
	var refusal string
	switch event {
	case "prepare-commit-msg":
		refusal = git.PrepareMessage(args[0], args[1])
	case "commit-msg":
		refusal = git.EditedMessage(args[0])
	case "post-commit", "post-merge":
		if squash := args[0] == "1"; !squash { // which makes no commit
			say(git.AfterCommit(event == "post-merge"))
		}
	case "post-rewrite":
		git.AfterRewrite(input())
	case "pre-push":
		say(git.BeforePush(args[0], input()))
	case "reference-transaction":
		say(git.AfterTransaction(input()))
	case "watch":
		git.Watch()
	}
	if refusal == "" {
		return 0
	}
	say(refusal)
	return installer.BlockStatus
}

func say(text string) {
	if text != "" {
		fmt.Fprintln(os.Stderr, text)
	}
}
