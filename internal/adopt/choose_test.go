package adopt

import (
	"strings"
	"testing"

	"onrecord/internal/agent"
	"onrecord/internal/session"
)

func TestChoose(t *testing.T) {
	info := func(id string, status session.Status, worktree string) session.Info {
		return session.Info{Agent: "a", Session: id, Status: status, Worktree: worktree}
	}
	all := []session.Info{
		info("live", session.StatusLive, "/w"),
		info("idle", session.StatusIdle, "/w"),
		info("first", session.StatusLive, "/busy"),
		info("second", session.StatusLive, "/busy"),
	}
	caller := func(id string) []agent.Sighting {
		return []agent.Sighting{{Agent: &agent.Integration{Name: "a"}, Session: id, Sure: true}}
	}
	for _, c := range []struct {
		worktree string
		callers  []agent.Sighting
		req      Request
		want     string // the id, or a part of the error
	}{
		{"/w", nil, Request{}, "live"},
		{"/w", nil, Request{ID: "id"}, "idle"},
		{"/w", caller("idle"), Request{}, "idle"},
		{"/w", caller(""), Request{}, "live"},
		{"/w", caller("other"), Request{}, "--take-over"},
		{"/w", caller("other"), Request{TakeOver: true}, "live"},
		{"/busy", nil, Request{}, "several sessions"},
		{"/empty", nil, Request{}, "no session is live"},
	} {
		got, err := choose(all, c.worktree, c.callers, c.req)
		if err == nil && got.Session != c.want || err != nil && (len(c.want) < 5 || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q, %v", c, got.Session, err)
		}
	}
}
