package agent

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Layout says where in its home an agent keeps transcripts. Nothing else there is ever read.
type Layout struct {
	Main      []Place
	Subagents []Place

	// Folder returns the store of the sessions that begin in dir. It is nil if all
	// projects share the stores, so that only a transcript's header names its project.
	Folder func(home, dir string) string
	// Project is Folder's inverse, for agents whose headers name no folder.
	Project func(store string) string
	// Elsewhere is a variable that names a flat store outside the home.
	Elsewhere string
	// StoreSetting reads the setting that does so if that variable is unset. An empty project has no say in it.
	StoreSetting func(home, project string) string

	// Header reads the line that identifies a transcript, and is false for any other.
	Header func(line gjson.Result) (Header, bool)

	// Locate gives the header by the file's place, for an agent whose transcripts name neither session nor folder.
	Locate func(File) Header
	// Totals reads all that a transcript's session has spent, for an agent that keeps that beside it.
	Totals func(File) Tokens

	// Restore returns the folder where the agent, started in dir, looks for a main
	// transcript of that name. It defaults to Folder.
	Restore func(home, dir, id, name string) (string, error)
	// Anchors are the fields of the first line that tie a resumed session to a folder.
	Anchors []string
	// Roams is set if the agent continues a session from any folder, although it has a Folder for each.
	Roams bool
	// UniqueIDs is a regular expression for the ids, besides those of files, that no two sessions may share.
	UniqueIDs string
	// Bases is set if a transcript can leave its earlier history in another file.
	Bases *Bases

	// These are for an agent whose transcripts are copies from its database. Both start the agent.
	// Export reads from home the sessions that began in a wanted folder, and updates their transcripts
	// below into. That is home itself, or a scratch folder that Find can then search like a home.
	Export func(home, into string, wanted func(start string) bool) error
	// Import makes a restored main transcript a session that can be continued in dir.
	Import func(home, dir, id, file string) error
	// Refresh is Export of one session into its own home.
	Refresh func(home, id string) error
}

// A Place is a pattern for transcripts: File, below a Store, below the home. File may hold
// {id}, {id8} (the id's first eight characters) and {child} (a subagent's id).
type Place struct{ Store, File string }

// Header identifies a transcript.
type Header struct {
	Session  string // the root session; empty if a subagent's header does not name it
	Subagent bool
	Dir      string // where the session began
	// Continues is set if the session's earlier history may be in another file.
	Continues bool
}

const maxIDLength = 256

// ValidID reports whether id can name a session.
func ValidID(id string) bool {
	return id != "" && len(id) <= maxIDLength && utf8.ValidString(id) && !strings.ContainsRune(id, 0)
}

// Any stands for every session, or every subagent, in a search.
const Any = "\x00"

// pattern returns the glob for the place's files; ids stay literal in it.
func (p Place) pattern(id, child string) string {
	pattern := strings.ReplaceAll(p.File, "{id}", literal(id))
	pattern = strings.ReplaceAll(pattern, "{id8}", literal(id[:min(len(id), 8)]))
	return strings.ReplaceAll(pattern, "{child}", literal(child))
}

// literal escapes an id for a glob. One with a slash matches nothing.
func literal(id string) string {
	var glob strings.Builder
	for _, c := range id {
		switch c {
		case rune(Any[0]):
			glob.WriteByte('*')
		case '/':
			glob.WriteByte(0)
		case '\\', '*', '?', '[', '{', '}':
			glob.WriteString(`\` + string(c))
		default:
			glob.WriteRune(c)
		}
	}
	return glob.String()
}

// A File is a transcript, and the store that reading it must not leave.
type File struct {
	Home     string // empty if the file fits no place in a home
	Store    string
	Path     string
	Subagent bool
}

// Name is the same wherever the file moves, compressed or not.
func (f File) Name() string { return strings.TrimSuffix(filepath.Base(f.Path), ".zst") }

// Place works out from its spelling alone where a transcript of session id lies.
// It is false if the path fits none of the agent's places.
func (l Layout) Place(file, id string, subagent bool) (File, bool) {
	file = filepath.Clean(file)
	for _, place := range l.places(subagent) {
		if store, ok := trim(file, place.pattern(id, Any)); ok {
			if home, ok := trim(store, place.Store); ok {
				return File{Home: home, Store: store, Path: file, Subagent: subagent}, true
			}
		}
	}
	return File{Store: filepath.Dir(file), Path: file, Subagent: subagent}, false
}

// Named reports whether a file in a flat store has the name of a main transcript of session id.
func (l Layout) Named(file, id string) bool {
	return slices.ContainsFunc(l.Main, func(p Place) bool {
		_, ok := trim(file, p.pattern(id, Any))
		return ok
	})
}

// Subfolder returns where a transcript of session id lies, below the folder that Restore or Folder gives.
func (l Layout) Subfolder(id string, subagent bool) string {
	file := l.places(subagent)[0].File
	if l.Restore != nil && (!subagent || !strings.HasPrefix(file, "{id}/")) {
		return ""
	}
	return strings.ReplaceAll(path.Dir(file), "{id}", id)
}

func (l Layout) places(subagent bool) []Place {
	if subagent {
		return l.Subagents
	}
	return l.Main
}

// trim removes from file the trailing components that match pattern.
func trim(file, pattern string) (string, bool) {
	for _, part := range slices.Backward(strings.Split(pattern, "/")) {
		if ok, _ := path.Match(part, filepath.Base(file)); !ok {
			return "", false
		}
		file = filepath.Dir(file)
	}
	return file, true
}

// Find lists the files in home that are named like main transcripts of session id, oldest first.
func (l Layout) Find(home, id string) (found []File) {
	for _, place := range l.Main {
		for _, file := range Glob(home, place.Store+"/"+place.pattern(id, Any)) {
			if f, ok := l.Place(file, id, false); ok {
				found = append(found, f)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b File) int { return strings.Compare(a.Name(), b.Name()) })
	return found
}

// FindFlat is Find for a store outside the home.
func (l Layout) FindFlat(store, id string) (found []File) {
	for _, file := range Glob(store, l.Main[0].pattern(id, Any)) {
		found = append(found, File{Store: store, Path: file})
	}
	return found
}

// FindSubagents lists the subagent transcripts beside main, and those of the named children.
func (l Layout) FindSubagents(main File, id string, children []string) (found []File) {
	if main.Home == "" {
		return nil
	}
	var files []string
	for _, place := range l.Subagents {
		if !strings.Contains(place.File, "{child}") {
			files = append(files, Glob(main.Store, place.pattern(id, Any))...)
			continue
		}
		for _, child := range children {
			files = append(files, Glob(main.Home, place.Store+"/"+place.pattern(id, child))...)
		}
	}
	for _, file := range files {
		if f, ok := l.Place(file, id, true); ok {
			found = append(found, f)
		}
	}
	return found
}

// FlatStore returns the store outside the home that env or the user's settings make active, if any.
// A project's settings are left out, as a checked-in file cannot make a store trusted.
func (a *Integration) FlatStore(env Env, dir string) string { return a.flatStore(env, dir, "") }

// FlatStoreToResume is FlatStore with the settings of the project in dir, where the agent is going to look.
func (a *Integration) FlatStoreToResume(env Env, dir string) string {
	return a.flatStore(env, dir, dir)
}

func (a *Integration) flatStore(env Env, dir, project string) string {
	store := env(a.Layout.Elsewhere)
	if store == "" && a.Layout.StoreSetting != nil {
		store = a.Layout.StoreSetting(a.Home.Active(env, dir), project)
	}
	if store == "" {
		return ""
	}
	return a.Home.Expand(store, dir)
}

// Glob lists the files below dir that match pattern. dir itself is taken literally.
func Glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}
