package checkpoint

import (
	"cmp"
	"slices"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/derived"
	"onrecord/internal/gitrepo"
	"onrecord/internal/transcript"
)

// currentReading goes up when the readers come to find other prompts or tokens in the same transcripts.
const currentReading = 1

func outdated(r *Record) bool { return r.Reading < currentReading }

// Outdated reports whether an earlier reading summarised any of the checkpoint's records.
func (k *Checkpoint) Outdated() bool { return slices.ContainsFunc(k.Records, outdated) }

// Restate corrects, in memory, the prompts and tokens of the records up to the checkpoint's end that an earlier
// reading summarised. It reads each of them once for all of a chain's checkpoints. From one that it cannot read on,
// they stay as they are stored.
func (k *Checkpoint) Restate(blobs *gitrepo.Blobs, cache *derived.Cache) {
	c := k.Chain
	integration := integrations.Named(k.Own.Agent)
	if integration == nil {
		return
	}
	if c.cursors == nil {
		c.cursors = map[string]Cursor{}
	}
	for c.restated < k.Last().Number {
		c.restated++
		record, err := c.Record(c.restated)
		if err == nil && outdated(record) {
			err = c.restate(blobs, cache, integration, record)
		}
		if err != nil {
			c.restated = c.Len()
			return
		}
		for _, part := range record.Parts {
			c.cursors[part.Name] = part.Cursor
		}
	}
}

// A restatement is what today's readers find in a record's transcripts.
type restatement struct {
	Usage                          map[string]agent.Tokens
	Model, FirstPrompt, LastPrompt string
	Readers                        []agent.Reader // after each part
}

func (c *Chain) restate(blobs *gitrepo.Blobs, cache *derived.Cache, integration *agent.Integration, record *Record) error {
	key := derived.Key("record", c.Hash(record.Number))
	found, err := cache.Remember(SessionOf(c.Name), key, func() (restatement, error) {
		return c.reread(blobs, integration, record)
	})
	if err != nil {
		return err
	}
	if integration.Layout.Totals == nil { // totals come from a file that is not stored
		record.Usage = found.Usage
	}
	record.Model = cmp.Or(found.Model, record.Model)
	record.FirstPrompt = found.FirstPrompt
	record.LastPrompt = cmp.Or(found.LastPrompt, record.LastPrompt)
	for i := range min(len(record.Parts), len(found.Readers)) {
		record.Parts[i].Reader = found.Readers[i]
	}
	return nil
}

func (c *Chain) reread(blobs *gitrepo.Blobs, integration *agent.Integration, stored *Record) (restatement, error) {
	r := Record{Usage: map[string]agent.Tokens{}}
	if before, err := c.Record(stored.Number - 1); err == nil {
		r.Model = before.Model
		r.LastPrompt = before.LastPrompt
	}
	var readers []agent.Reader
	for i, part := range stored.Parts {
		reader := part.readerAfter(c.cursors[part.Name])
		text := &chunks{blobs: blobs, tip: c.Hash(stored.Number), pieces: []piece{{&part, stored.Number, i}}}
		for line, err := range transcript.Lines(text, 0) {
			if err != nil {
				return restatement{}, err
			}
			for _, entry := range reader.Read(integration, string(line.Text)) {
				r.summarise(entry, part.Subagent || entry.Subagent)
			}
		}
		readers = append(readers, reader)
	}
	return restatement{r.Usage, r.Model, r.FirstPrompt, r.LastPrompt, readers}, nil
}
