package transcript

import "onrecord/internal/agent"

// LatestPrompt returns the last prompt near the end of the main transcript, or nothing.
func (s Source) LatestPrompt() (prompt string) {
	const near = 1 << 20
	integration := s.Integration()
	f, _ := integration.Layout.Place(s.Transcript, s.Session, false)
	file, err := Open(f)
	if err != nil {
		return ""
	}
	defer file.Close()
	var reader agent.Reader
	for line := range Readable(file.Lines(max(0, file.Size()-near))) {
		for _, entry := range reader.Read(integration, string(line.Text)) {
			if entry.Kind == agent.Prompt {
				prompt = entry.Text
			}
		}
	}
	return prompt
}
