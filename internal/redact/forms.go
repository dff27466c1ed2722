package redact

import "strings"

// urlPassword finds the password in scheme://user:password@host, or a token in the user's place.
func (sc *scanner) urlPassword(_, start int) (resume int) {
	s := upTo(sc.text, start+maxHeader)
	userEnd := seek(s, start, space.or(quote).or(setOf(":/\\<>")))
	user := s[start:userEnd]
	if n := strings.LastIndexByte(user, '@'); at(s, userEnd) != ':' || n >= 0 && isPort(s, userEnd+1) {
		if n > 0 && isSecret(weak, "", user[:n]) {
			sc.report(start, start+n)
		}
		return 0
	}
	// People leave @ and / unescaped in passwords, so the last @ before the host's end counts.
	end := -1
	for i := userEnd + 1; i < len(s) && s[i] > ' ' && s[i] != '"' && !strings.HasPrefix(s[i:], "://"); i++ {
		if s[i] == '@' {
			end = i
		} else if end >= 0 && strings.IndexByte("/'`\\,", s[i]) >= 0 {
			break
		}
	}
	if end < 0 || isPort(s, userEnd+1) || strings.IndexByte("[(", at(s, start)) >= 0 && !strings.HasPrefix(user, Mask) {
		return 0
	}
	if isPassword(s[userEnd+1 : end]) {
		sc.report(userEnd+1, end)
	}
	if isSecret(weak, "", user) && (end == userEnd+1 || strings.HasPrefix(s[userEnd:], ":x-oauth")) {
		sc.report(start, userEnd)
	}
	return 0
}

func isPort(s string, i int) bool {
	end := skip(s, i, digit)
	return end > i && end-i <= 5 && (end == len(s) || strings.IndexByte("/?,'`\"\\) \n", s[end]) >= 0)
}

// isPassword judges a value whose position alone marks it as a password.
func isPassword(value string) bool {
	return isSecret(password, "", value)
}

// dsnPassword finds the password in user:password@tcp(host).
func (sc *scanner) dsnPassword(end, _ int) (resume int) {
	lead := before(sc.text, end, maxJudged)
	lead = lead[strings.LastIndexAny(lead, " \t\n\"'`")+1:]
	if _, secret, _ := strings.Cut(lead[strings.LastIndex(lead, "://")+1:], ":"); isPassword(secret) {
		sc.report(end-len(secret), end)
	}
	return 0
}

// pgpassLine finds the password in host:5432:database:user:password.
func (sc *scanner) pgpassLine(_, i int) (resume int) {
	end := seek(sc.text, i, space.or(setOf(`"\`)))
	if fields := strings.SplitN(sc.text[i:end], ":", 3); len(fields) == 3 && !all(fields[0], hexDigit) && isPassword(fields[2]) {
		sc.report(end-len(fields[2]), end)
	}
	return end
}

// sqlPassword finds the password in IDENTIFIED [WITH plugin] BY 'password'.
func (sc *scanner) sqlPassword(_, i int) (resume int) {
	s := upTo(sc.text, i+maxJudged)
	open := seek(s, i, quote)
	if open == len(s) || !endsFold(s[i:open], "by ") || !startsFold(s[i:], "with ") && open-i != len("by ") {
		return 0
	}
	// Prose says "identified by" too, but in lower case and of no user.
	isStatement := upper.has(s[i]) || containsAny(lineBefore(s, i, maxJudged), "create user", "alter user", "grant ")
	if end := closingQuote(s, open); isStatement && isPassword(s[open+1:end]) {
		sc.report(open+1, end)
	}
	return 0
}

// privateKey finds the body of a PEM, PGP or PuTTY private key. It may lack its
// end, or have line numbers, quotes or escapes between its lines.
func (sc *scanner) privateKey(start, end int) (resume int) {
	s := sc.text
	if s[end-1] != ':' && !strings.Contains(lineBefore(s, start, 40), "BEGIN ") {
		return 0
	}
	const shortestLine, longestGap = 32, 160 // the gap has room for headers such as DEK-Info
	last, found := end, false
	for i := end; i < len(s) && i-last < longestGap; {
		if s[i] == '\\' {
			i = skipEscape(s, i)
			continue
		}
		if strings.HasPrefix(s[i:], "-END") || strings.HasPrefix(s[i:], " END ") {
			if found {
				sc.reportKeyTail(last, i)
			}
			break
		}
		runEnd := skip(s, i, base64Char)
		if runEnd-i >= shortestLine && at(s, i-1) != ',' {
			sc.report(i, runEnd)
			last, found = runEnd, true
		}
		i = max(runEnd, i+1)
	}
	return last
}

// reportKeyTail reports the short lines between a key's last full line and its end.
func (sc *scanner) reportKeyTail(i, end int) {
	for s := sc.text[:end]; i < end; {
		runEnd := skip(s, i, base64Char)
		if s[i] == '\\' {
			runEnd = skipEscape(s, i)
		} else if runEnd-i >= 4 && !all(s[i:runEnd], digit) {
			sc.report(i, runEnd)
		}
		i = max(runEnd, i+1)
	}
}

// skipEscape returns the end of the escape at i, however many layers deep it is.
func skipEscape(s string, i int) int {
	i = skip(s, i, setOf(`\`)) - 1
	_, size := readEscape(s[i:])
	return i + size
}

// secretManifest finds the values under data or stringData in a Kubernetes Secret.
func (sc *scanner) secretManifest(start, end int) (resume int) {
	s := sc.text
	if s[start:end] != "kind: Secret" || !endsLine(s, end) {
		return 0
	}
	const reach = 16 << 10
	from, to := max(0, start-reach), min(len(s), end+reach)
	for _, boundary := range []string{"kind: ", "\n---"} {
		if n := strings.Index(s[end:to], boundary); n >= 0 {
			to = end + n
		}
		if n := strings.LastIndex(s[from:start], boundary); n >= 0 {
			from += n
		}
	}
	dataColumn := -1
	for i := from; i < to; i = lineEnd(s[:to], i) + 1 {
		line := strings.TrimRight(s[i:lineEnd(s[:to], i)], " \r")
		column := seek(line, 0, letter.or(setOf(".")))
		name, value, _ := strings.Cut(line[column:], ": ")
		switch {
		case name == "data:" || name == "stringData:":
			dataColumn = column
		case column <= dataColumn:
			dataColumn = -1
		case dataColumn >= 0:
			if secret := strings.Trim(value, ` "'`); isPassword(secret) {
				first := i + strings.LastIndex(line, secret)
				sc.report(first, first+len(secret))
			}
		}
	}
	return 0
}

// tokenPrefixes start tokens that the rules lack, or know at one length only.
var tokenPrefixes = []string{
	"sk-", "gsk_", "xai-", "whsec_", "ya29.", "gocspx-", "sbp_", "sb_secret_", "dckr_pat_", "tskey-", "nvapi-", "tvly-", "hf_",
	"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "/api/webhooks/", "telegram.org/bot",
}

func (sc *scanner) prefixedToken(start, end int) (resume int) {
	s := sc.text
	body := slugChar
	if strings.Contains(s[start:end], "/") { // a URL that the token follows
		if toLower(s[end-1]) == 't' {
			body = body.or(setOf(":"))
		} else {
			body = body.or(setOf("/"))
		}
		start = end
	} else if slugChar.has(at(s, start-1)) || sc.insideBlob(start, end) {
		return 0
	}
	resume = skip(s, end, body)
	if tail := s[end:resume]; len(tail) >= 24 && some(tail, digit) && isSecret(weak, "", tail) {
		sc.report(start, resume)
	}
	return resume
}
