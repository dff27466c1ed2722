package state

// DerivedVersion is the version of the files in Derived.
const DerivedVersion = 1

// Derived caches what commands have worked out from each session's stored transcripts, by its key. Hooks never read it.
func (d Dir) Derived() Folder { return d.documents("derived") }
