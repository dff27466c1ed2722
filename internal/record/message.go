package record

import (
	"errors"
	"os"
	"slices"
	"time"

	"onrecord/integrations"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/journal"
	"onrecord/internal/session"
	"onrecord/internal/settings"
)

// Git sets this for its hooks when no editor is going to run.
func noEditor() bool { return os.Getenv("GIT_EDITOR") == ":" }

// PrepareMessage is for prepare-commit-msg. Unless an editor is still to run, it adds the trailers.
func (g Git) PrepareMessage(file, source string) (refusal string) {
	g.dropHandover()
	if g.Repo.Rebasing() {
		return ""
	}
	content, _ := os.ReadFile(file)
	text := string(content)
	h := handover{Picked: g.Repo.Picking(), Squashed: g.Repo.Squashing()}
	if source == "template" {
		h.Template = disk.Key(checkpoint.ParseMessage(text, g.commentPrefix(text)).Body())
	}
	if h.Picked != "" || h.Squashed != nil || h.Template != "" {
		g.note(journal.FollowRewrite, g.saveHandover(h))
	}
	if h.Picked != "" {
		return ""
	}
	subject := ""
	if noEditor() {
		subject = gitrepo.Subject(text)
	}
	who := g.identify(subject)
	if guard.Judge(g.facts(who)).Unrecorded() && g.Settings.OnUnrecorded == settings.Block {
		return guard.Refusal(who.suspects, noSession)
	}
	if !noEditor() || source == "template" || who.suspects == nil && !observe.Pending(g.Repo) {
		return ""
	}
	return g.addTrailers(file, text, g.commentsDropped(text, source), who)
}

// EditedMessage is for commit-msg. It adds the trailers if an editor has run.
func (g Git) EditedMessage(file string) (refusal string) {
	if noEditor() || g.Repo.Rebasing() || integrations.Sight(os.Getenv) == nil && !observe.Pending(g.Repo) {
		return ""
	}
	content, _ := os.ReadFile(file)
	text := string(content)
	comment := g.commentPrefix(text)
	body := checkpoint.ParseMessage(text, comment).Body()
	if h := g.handover(); h.Picked != "" || h.Template == disk.Key(body) { // git aborts on an untouched template
		return ""
	}
	return g.addTrailers(file, text, comment, g.identify(gitrepo.Subject(body)))
}

// addTrailers writes checkpoints, and only then names them. What fails is tried again, and reported, after the commit.
func (s *site) addTrailers(file, text, comment string, who committer) (refusal string) {
	message := checkpoint.ParseMessage(text, comment)
	if message.Empty() || !s.Settings.Trailers { // without trailers, it is linked by ref once it is made
		return ""
	}
	owed, unexamined := s.credit(who, s.staged())
	ids, err := s.writeCheckpoints(owed, checkpoint.InMessage(message.Body()))
	if ids != nil {
		err = errors.Join(err, disk.Rewrite(file, []byte(message.With(ids))))
	}
	if err != nil && who.suspects != nil && s.Settings.OnUnrecorded == settings.Block {
		return guard.Refusal(who.suspects, journal.Redacted(err))
	}
	if unexamined != nil {
		s.note(journal.ObserveEdits, unexamined)
	}
	if err != nil || unexamined != nil || len(ids) < len(owed.sessions) {
		return ""
	}
	h := s.handover()
	h.Prepared = &prepared{File: disk.Resolve(s.Repo.Root, file), Comment: comment, Spent: owed.Spent}
	h.Prepared.Unexplained = owed.Unexplained.Files
	for _, id := range ids {
		h.Prepared.Trailers = append(h.Prepared.Trailers, id.String())
	}
	_ = s.saveHandover(h) // without it, the commit is examined again
	return ""
}

// writeCheckpoints writes one for each session that is owed it, and that the message does not name yet.
func (s *site) writeCheckpoints(owed credit, named []checkpoint.ID) (ids []checkpoint.ID, err error) {
	for _, key := range owed.sessions {
		if slices.ContainsFunc(named, func(id checkpoint.ID) bool { return id.Session() == key }) {
			continue
		}
		err = errors.Join(err, s.update(key, func(state *session.State) error {
			id, err := s.Checkpoint(state, owed.work(key), time.Time{})
			if err == nil {
				ids = append(ids, id)
			}
			return err
		}))
	}
	return ids, err
}
