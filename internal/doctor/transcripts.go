package doctor

import (
	"context"

	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
)

// checkTranscripts reports each agent whose latest stored transcript is in a format that this build does not know.
func (r *Report) checkTranscripts(repo *gitrepo.Repo) {
	history := query.Open(context.Background(), repo)
	defer history.Close()
	for _, summary := range history.LatestUnread() {
		r.add(Note, "upgrade onrecord; transcripts are stored whole, so a newer one can still read these",
			"onrecord understands none of %s's transcript in checkpoint %s; its format may have changed",
			integrations.Title(summary.Agent), summary.ID)
	}
}
