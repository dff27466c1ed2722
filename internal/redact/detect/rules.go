package detect

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A rule is a gitleaks rule, with what gen worked out about its matches.
type rule struct {
	id, pattern string
	shortest    int     // no match is shorter
	entropy     float64 // a secret has more than this
	group       int     // holds the secret; 0 means the first group that matched
	triggers    []trigger
	allowlists  []allowlist
}

const (
	wholeMatch  = -1
	genericRule = "generic-api-key"
)

// A trigger is a keyword that is worth a run of its rule when follows bytes of class come next.
type trigger struct {
	keyword string
	window  window
	follows int
	class   byteSet
}

// A window says where a match can lie, relative to its keyword.
type window uint8

const (
	inWord       window = iota // in the unbroken run of characters around it
	inAssignment               // from the name it is part of to the end of that name's value
	nearby                     // within nearbyBytes of it
)

const (
	nearbyBytes  = 200
	maxRuleValue = 512 // how much of an assigned value a rule sees
)

type allowlist struct {
	target    string // what pattern is tried on: "match", "line" or else the secret
	pattern   string
	stopwords string // one a line
}

var compiledPatterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	re, ok := compiledPatterns.Load(pattern)
	if !ok {
		re, _ = compiledPatterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return re.(*regexp.Regexp)
}

// applyRule runs a rule around the keyword at start:end, if cheap checks allow a match there.
func (sc *Scanner) applyRule(i int, t *trigger, start, end int) (resume int) {
	s, r := sc.text, &rules[i]
	if skip(upTo(s, end+t.follows), end, t.class) < end+t.follows {
		return 0
	}
	var from, to int
	switch t.window {
	case inWord:
		if sc.skipBlob(start, end) {
			return 0
		}
		from, to = skipBack(s, start, wordChar), skip(s, end, wordChar)
		resume = to
	case inAssignment:
		from, to, resume = sc.assignmentWindow(r, start, end)
	case nearby:
		// Twice the reach, so that this run serves the keywords that follow too.
		from, to = max(0, start-nearbyBytes), min(len(s), end+2*nearbyBytes)
		to = skip(upTo(s, to+nearbyBytes), to, wordChar)
		resume = start + nearbyBytes
	}
	if to-from < r.shortest {
		return resume
	}
	for _, m := range compiled(r.pattern).FindAllStringSubmatchIndex(s[from:to], -1) {
		first, last := r.secretIn(m)
		first, last = from+first, from+last
		isName := isSelector(s[first:last]) || at(s, first+1) == '.' && at(s, last) == '(' // a field, or s.method(
		if t.window == inWord && isName || r.allows(s, from, first, last) {
			continue
		}
		if t.window == inWord { // tokens grow longer than the rules written for them
			last = skip(upTo(s, last+nearbyBytes), last, slugChar)
		} else if last == to { // the window cut it short
			last = skip(s, last, blobChar)
			resume = max(resume, last)
		}
		sc.report(first, last)
	}
	return resume
}

// assignmentWindow returns the assignment whose name has a keyword at start:end. It is empty if r need not run there.
func (sc *Scanner) assignmentWindow(r *rule, start, end int) (from, to, resume int) {
	s := sc.text
	lead := before(s, start, 50)
	from = start - len(lead) + skipBack(lead, len(lead), nameChar)
	nameEnd, valueStart, to := looseAssignment(s, end)
	if to-valueStart == maxRuleValue { // this look serves the keywords in the value's first part too
		resume = to - nearbyBytes
	}
	if to-valueStart < 10 || sc.reported(valueStart, to) {
		return 0, 0, resume
	}
	if r.id == genericRule && !plausibleGeneric(s[from:nameEnd], s[valueStart:to]) {
		return 0, 0, resume
	}
	if resume == 0 { // only a name at the value's end can have its own value outside the window
		resume = max(nameEnd, to-40)
	}
	return from, to, resume
}

// skipBlob reports whether a keyword is a chance spelling deep in encoded data, and notes where that data ends.
func (sc *Scanner) skipBlob(start, end int) bool {
	const depth = 192
	lead := before(sc.text, start, depth)
	if end > sc.blobEnd && len(lead) == depth && all(lead, base64Data) && some(lead, upper) && looksRandom(lead) {
		sc.blobEnd = skip(sc.text, start, base64Data)
	}
	return end <= sc.blobEnd
}

// looseAssignment accepts at least what the rules allow between a keyword and its value.
func looseAssignment(s string, i int) (nameEnd, valueStart, valueEnd int) {
	nameEnd = skip(upTo(s, i+40), i, nameChar.or(blank))
	operator := skip(upTo(s, nameEnd+3), nameEnd, space.or(quote))
	if !isOneOf(at(s, operator), "=>:|?,") {
		return nameEnd, 0, 0
	}
	i = skip(upTo(s, operator+4), operator, setOf("=>:|?,"))
	valueStart = skip(upTo(s, i+5), i, space.or(quote).or(setOf("=")))
	return nameEnd, valueStart, skip(upTo(s, valueStart+maxRuleValue), valueStart, wordChar)
}

// plausibleGeneric holds the catch-all rule back from the ids, hashes and code
// that fill transcripts. Under a secret's name, namedValue finds those shapes.
func plausibleGeneric(name, value string) bool {
	if !some(value, digit) || !looksRandom(value) {
		return false
	}
	isName := isSelector(value) || isConstantName(value) || endsInVersion(value)
	word := skip(value, 0, lower)
	isShortID := len(value) < 20 && at(value, word) == '-' && isDigest(value[word:]) // as in row-3f2a91c0
	return !isShortID && !isName && !isDigest(value) && !isPlaceholder(value) && !namesHarmlessValue(name)
}

func (r *rule) secretIn(match []int) (start, end int) {
	if r.group > 0 {
		return match[2*r.group], match[2*r.group+1]
	}
	for i := 2; r.group != wholeMatch && i < len(match); i += 2 {
		if match[i] < match[i+1] {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// allows reports whether s[start:end], found in a window that begins at from, is no secret after all.
func (r *rule) allows(s string, from, start, end int) bool {
	secret := s[start:end]
	if r.entropy > 0 && entropy(secret) <= r.entropy {
		return true
	}
	lowered := strings.ToLower(secret)
	allowedBy := func(a allowlist) bool {
		for word := range strings.SplitSeq(a.stopwords, "\n") {
			if word != "" && strings.Contains(lowered, word) {
				return true
			}
		}
		target := secret
		switch a.target {
		case "match":
			target = s[from:end]
		case "line":
			target = s[start-len(lineBefore(s, start, nearbyBytes)) : lineEnd(upTo(s, end+nearbyBytes), end)]
		}
		return a.pattern != "" && compiled(a.pattern).MatchString(target)
	}
	return slices.ContainsFunc(r.allowlists, allowedBy) || allowedBy(globalAllowlist)
}

// entropy is Shannon's, in bits per byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
