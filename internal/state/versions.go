package state

// The version of each format in the state folder. An older binary refuses a document with a later one,
// so raise it only for a change that such a binary would misread.
const (
	SessionVersion  = 1
	MissVersion     = 1
	CallVersion     = 1
	HandoverVersion = 1
	ClaimVersion    = 1
	FailureVersion  = 1
	ReceiptVersion  = 1
	PushingVersion  = 1
	WritersVersion  = 1
	PatternsVersion = 1
	SubagentVersion = 1
	LedgerVersion   = 1
	WindowVersion   = 1
	TipsVersion     = 1
	SentVersion     = 1
	DerivedVersion  = 1
)
