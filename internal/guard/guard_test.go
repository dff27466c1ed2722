package guard

import "testing"

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Facts)
		want   Verdict
	}{
		"no session is live":             {func(*Facts) {}, Warn},
		"recording is off":               {func(f *Facts) { f.Enabled = false }, Quiet},
		"no marker":                      {func(f *Facts) { f.Marked = false }, Quiet},
		"replaying":                      {func(f *Facts) { f.Replaying = true }, Quiet},
		"an IDE's terminal":              {func(f *Facts) { f.Doubtful, f.Terminal = true, true }, Quiet},
		"an IDE's marker, no terminal":   {func(f *Facts) { f.Doubtful = true }, Warn},
		"a sure marker on a terminal":    {func(f *Facts) { f.Terminal = true }, Warn},
		"known":                          {func(f *Facts) { f.Known = true }, Recorded},
		"another is live":                {func(f *Facts) { f.OtherLive = true }, Missed},
		"already warned":                 {func(f *Facts) { f.Warned = true }, Missed},
		"muted":                          {func(f *Facts) { f.Muted = true }, Missed},
		"recorded in another repository": {func(f *Facts) { f.Elsewhere, f.OtherLive = true, true }, Warn},
		"known, but it failed":           {func(f *Facts) { f.Known, f.Failed, f.Warned = true, true, true }, Warn},
	} {
		facts := Facts{Enabled: true, Marked: true}
		c.change(&facts)
		if got := Judge(facts); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
