package integrations

// Wiring says how onrecord's hooks get into an agent and what can keep them from running.
type Wiring struct{}
