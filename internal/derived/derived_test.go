package derived

import (
	"errors"
	"os"
	"testing"

	"onrecord/internal/state"
)

func TestAValueIsWorkedOutOnlyWhenItIsNotKnown(t *testing.T) {
	dir := state.Of(t.TempDir())
	var failure error
	works := func(c *Cache) (worked bool) {
		value, err := c.Remember("session", "key", func() (int, error) {
			worked = true
			return 7, failure
		})
		if value != 7 || !errors.Is(err, failure) {
			t.Errorf("got %d, %v", value, err)
		}
		c.Save()
		return worked
	}
	failure = errors.New("damaged")
	works(Open(dir))
	failure = nil
	if !works(Open(dir)) {
		t.Error("a failure was kept")
	}
	if works(Open(dir)) {
		t.Error("a result was not kept")
	}
	upgraded := Open(dir)
	upgraded.build = "another"
	if !works(upgraded) || !works(nil) {
		t.Error("another build, or no cache, has a result")
	}
	for _, damage := range []string{"", "{", "null", `{"build":"` + Open(dir).build + `","values":{"key":"text"}}`} {
		if err := os.WriteFile(dir.Derived().Path("session"), []byte(damage), 0o600); err != nil {
			t.Fatal(err)
		}
		if !works(Open(dir)) || works(Open(dir)) {
			t.Errorf("a file of %q is not replaced", damage)
		}
	}
}
