package hook

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"onrecord/installer"
	"onrecord/integrations"
	"onrecord/internal/checkpoint"
	"onrecord/internal/claim"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/journal"
	"onrecord/internal/rewrite"
	"onrecord/internal/session"
	"onrecord/internal/settings"
	"onrecord/internal/share"
)

func runGit(event string, args []string) int {
	repo, err := gitrepo.OfGitHook()
	if err != nil {
		return 0
	}
	s := &site{session.Recorder{Repo: repo, Settings: settings.Load(repo)}}
	// Hooks with no settings at all mean that the state was wiped, which must not silence them.
	if s.Settings.Enabled = s.Settings.Enabled || s.Settings.Absent; !s.Settings.Enabled {
		return 0
	}
	var refusal string
	switch event {
	case "prepare-commit-msg":
		refusal = s.prepareMessage(args[0], args[1])
	case "commit-msg":
		refusal = s.editedMessage(args[0])
	case "post-commit", "post-merge":
		err = s.afterCommit(event == "post-merge")
	case "post-rewrite":
		err = s.afterRewrite(input())
	case "pre-push":
		if s.Settings.PushRemote != "" {
			_, err = installer.HealGit(repo, s.Settings)
			err = errors.Join(err, share.BeforePush(repo, input()))
		}
	case "reference-transaction":
		say(share.AfterPush(s.Recorder, input()))
	case "watch":
		var missedPush bool
		if missedPush, err = installer.WatchGit(repo, s.Settings); missedPush {
			err = errors.Join(err, share.BeforePush(repo, ""))
		}
	}
	journal.Log(repo, err)
	if say(refusal); refusal != "" {
		return installer.BlockStatus
	}
	return 0
}

func input() string {
	text, _ := io.ReadAll(os.Stdin)
	return string(text)
}

// A draft is what prepare-commit-msg can see and the later hooks cannot.
type draft struct {
	disk.Format
	Picked   string   `json:"picked,omitempty"`
	Squashed []string `json:"squashed,omitempty"`
	Template string   `json:"template,omitempty"` // digest of the message, if it is only a template
}

func (s *site) draftPath() string { return s.Repo.State("drafts", s.Repo.WorktreeKey()+".json") }

func (s *site) draft() (d draft) {
	_ = disk.Load(s.draftPath(), &d)
	return d
}

// Git sets this for its hooks when no editor is going to run.
func noEditor() bool { return os.Getenv("GIT_EDITOR") == ":" }

func (s *site) prepareMessage(file, source string) (refusal string) {
	_ = os.Remove(s.draftPath())
	if s.Repo.Rebasing() {
		return ""
	}
	text, _ := os.ReadFile(file)
	d := draft{Picked: s.Repo.Picking(), Squashed: s.Repo.Squashing()}
	if source == "template" {
		d.Template = disk.Key(checkpoint.ParseMessage(string(text), s.commentPrefix(string(text))).Body())
	}
	if d.Picked != "" || d.Squashed != nil || d.Template != "" {
		journal.Log(s.Repo, disk.Save(s.draftPath(), &d))
	}
	if d.Picked != "" {
		return ""
	}
	subject := ""
	if noEditor() {
		subject = gitrepo.Subject(string(text))
	}
	who := s.identify(subject)
	if guard.Judge(s.facts(who)).Unrecorded() && s.Settings.OnUnrecorded == settings.Block {
		return guard.Refusal(who.suspects, noSession)
	}
	switch {
	case !noEditor() || source == "template":
		return ""
	case source == "message": // git keeps lines that look like comments
		return s.addTrailers(file, string(text), "", who)
	}
	return s.addTrailers(file, string(text), "#", who)
}

func (s *site) editedMessage(file string) (refusal string) {
	if integrations.Sight(os.Getenv) == nil && !claim.Pending(s.Repo) || noEditor() || s.Repo.Rebasing() {
		return ""
	}
	text, _ := os.ReadFile(file)
	comment := s.commentPrefix(string(text))
	body := checkpoint.ParseMessage(string(text), comment).Body()
	if d := s.draft(); d.Picked != "" || d.Template == disk.Key(body) { // git aborts on an untouched template
		return ""
	}
	return s.addTrailers(file, string(text), comment, s.identify(gitrepo.Subject(body)))
}

// commentPrefix returns what starts the comments in a message that git made for an editor.
func (s *site) commentPrefix(text string) string {
	config, _ := s.Repo.Git("config", "--get-regexp", `^core\.comment(char|string)$`)
	last := strings.TrimSpace(config)
	_, prefix, _ := strings.Cut(last[strings.LastIndexByte(last, '\n')+1:], " ")
	if prefix != "auto" {
		return cmp.Or(prefix, "#")
	}
	text = strings.TrimSpace(checkpoint.ParseMessage(text, "").Body())
	if line := text[strings.LastIndexByte(text, '\n')+1:]; line != "" && strings.ContainsAny(line[:1], "#;@!$%^&|:") {
		return line[:1]
	}
	return "#"
}

// addTrailers writes checkpoints, and only then names them. What fails is tried again after the commit.
func (s *site) addTrailers(file, text, comment string, who committer) (refusal string) {
	message := checkpoint.ParseMessage(text, comment)
	if message.Empty() {
		return ""
	}
	ids, err := s.prepare(who, checkpoint.InMessage(message.Body()))
	if ids != nil {
		err = errors.Join(err, disk.Rewrite(file, []byte(message.With(ids))))
	}
	journal.Log(s.Repo, err)
	if err != nil && who.suspects != nil && s.Settings.OnUnrecorded == settings.Block {
		return guard.Refusal(who.suspects, journal.Redacted(err))
	}
	return ""
}

func (s *site) afterCommit(merge bool) error {
	journal.Fired(s.Repo, journal.GitSide)
	move, err := s.Repo.LastMove()
	if err != nil || merge && !move.Merged() {
		return err
	}
	defer s.markSeen(move.New)
	d := s.draft()
	switch {
	case d.Picked != "":
		return rewrite.Follow(s.Repo, rewrite.Into(move.New, d.Picked))
	case s.Repo.Rebasing() && (!move.Authored() || !s.Repo.KeepsReflog()):
		return nil
	}
	subject := move.Subject
	if merge {
		subject = ""
	}
	say(s.finish(move, s.identify(subject)))
	return rewrite.Follow(s.Repo, rewrite.Into(move.New, d.Squashed...))
}

func (s *site) afterRewrite(list string) error {
	var pairs []rewrite.Pair
	for line := range strings.Lines(list) {
		if f := strings.Fields(line); len(f) >= 2 && gitrepo.IsHash(f[0]) && gitrepo.IsHash(f[1]) {
			pairs = append(pairs, rewrite.Pair{Old: f[0], New: f[1]})
			defer s.markSeen(f[1])
		}
	}
	return rewrite.Follow(s.Repo, pairs)
}
