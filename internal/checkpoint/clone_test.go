package checkpoint

import "testing"

func TestSameClone(t *testing.T) {
	was := location{Host: "a", Path: "/r", Device: 1, Inode: 10, Changed: 100}
	for _, c := range []struct {
		name          string
		here          location
		vacated, want bool
	}{
		{"unchanged", was, false, true},
		{"renamed", location{"a", "/s", 1, 10, 100}, true, true},
		{"mounted anew", location{"b", "/r", 2, 10, 100}, false, true},
		{"moved to another file system", location{"a", "/s", 2, 20, 200}, true, true},
		{"copied", location{"a", "/s", 1, 20, 200}, false, false},
		{"copied to another file system", location{"a", "/s", 2, 20, 200}, false, false},
		{"copied, and the original renamed", location{"a", "/s", 1, 20, 200}, true, false},
		{"copied to another machine", location{"b", "/s", 2, 20, 200}, true, false},
		{"restored from a backup, with the same inode", location{"a", "/r", 1, 10, 200}, false, false},
	} {
		if got := was.sameClone(c.here, c.vacated); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
