package installer

import (
	"errors"
	"strings"
)

// Our part of a text file lies between these lines.
const (
	blockStart = "# >>> onrecord: 'onrecord repair' renews this part, 'onrecord uninstall' removes it\n"
	blockEnd   = "# <<< onrecord\n"
	blockMark  = "# >>> onrecord"
)

func block(body string) string { return blockStart + body + blockEnd }

// withoutBlocks returns text without our parts.
func withoutBlocks(text string) (string, error) {
	var rest strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, blockMark):
			inside = true
		case inside:
			inside = strings.TrimSpace(line) != strings.TrimSpace(blockEnd)
		default:
			rest.WriteString(line)
		}
	}
	if inside {
		return "", errors.New("onrecord's part has lost its last line; delete from '" + blockMark + "' to where that part ends")
	}
	return rest.String(), nil
}

// appendEditor keeps our part at the end of a file, unless it is current where it stands.
func appendEditor(ours string, strip func(string) (string, error)) editor {
	return func(text string, want bool) (string, error) {
		rest, err := strip(text)
		switch {
		case err != nil || !want:
			return rest, err
		case strings.Contains(text, ours) && len(text) == len(rest)+len(ours):
			return text, nil
		case rest != "" && !strings.HasSuffix(rest, "\n"):
			rest += "\n"
		}
		return rest + ours, nil
	}
}
