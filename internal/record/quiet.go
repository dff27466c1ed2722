package record

import (
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/session"
)

// Most events are tool calls in the middle of a turn. They are dealt with before the session's state is read.

func (v *event) isMainCall() bool {
	return (v.Kind == agent.BeforeTool || v.Kind == agent.AfterTool) && v.Subagent == ""
}

// routineAt returns the repository in which the session is at work, if the event would leave its state as it is.
func (v *event) routineAt() *gitrepo.Repo {
	announcesCommit := v.Kind == agent.BeforeTool && v.effects().Commits != nil
	if !v.isMainCall() || v.SubagentTranscript != "" || announcesCommit {
		return nil
	}
	repo, err := gitrepo.Find(v.Start)
	if err != nil || !session.AtWork(repo, v.key) {
		return nil
	}
	return repo
}

// onlyReads reports whether a call leaves nothing to do: it changes nothing, and no other is open.
func (v *event) onlyReads(repo *gitrepo.Repo) bool {
	return v.Tool.Files == nil && !v.effects().Acts() && repo.State().Calls().Empty()
}
