package attribution

import (
	"slices"
	"strings"
	"testing"

	"onrecord/internal/gitrepo"
)

func TestASecretLineIsStoredWithoutItsKey(t *testing.T) {
	const added, removed, kept = "password = hunter2", "password = hunter1", "token = hunter3"
	diff := NewDiff(gitrepo.Patch{Path: "settings", Lines: []gitrepo.PatchLine{
		{Op: ' ', Text: kept}, {Op: '-', Text: removed}, {Op: '+', Text: added}, {Op: '+', Text: "user = admin"},
	}})
	d := Whole([]*Diff{diff})
	d.Files[0].From = diff
	d.Files[0].Dropped = Lines{{Key: KeyOf(removed)}}
	data, err := d.Encode(strings.NewReplacer("hunter", "MASK").Replace)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	keys := stored.Files[0].keys()
	if slices.ContainsFunc(Keys([]string{added, removed, kept}), func(k Key) bool { return keys[k] }) {
		t.Errorf("a secret's key is stored: %s", data)
	}
	if !keys[KeyOf("user = admin")] {
		t.Errorf("the other line's key is missing: %s", data)
	}
	if writers := Attribute(Commit{Diffs: []*Diff{diff}}, stored).Writers[diff]; writers[2].Step == nil {
		t.Error("the secret line has lost its writer")
	}
	if !dropsAny(diff, stored.Files[0].Dropped) {
		t.Error("the deletion is not known again")
	}
}
