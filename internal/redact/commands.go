package redact

import "strings"

// A program takes a secret in an argument whose name does not say so.
type program struct {
	name       string
	subcommand string // must come first, if set
	flags      string // each takes the secret as the next word or, if it is one letter, attached
	attached   bool   // a secret in the next word would be something else
	separator  byte   // parts a user's name from the secret, if set
}

var programs = [...]program{
	{name: "mysql", flags: "-p", attached: true},
	{name: "mariadb", flags: "-p", attached: true},
	{name: "curl", flags: "-u --user -U --proxy-user", separator: ':'},
	{name: "smbclient", flags: "-U --user", separator: '%'},
	{name: "sshpass", flags: "-p"},
	{name: "docker", subcommand: "login", flags: "-p"},
	{name: "podman", subcommand: "login", flags: "-p"},
	{name: "helm", subcommand: "login", flags: "-p"},
	{name: "az ", subcommand: "login", flags: "-p"},
	{name: "oc ", subcommand: "login", flags: "-p"},
	{name: "redis-cli", flags: "-a"},
	{name: "mongo", flags: "-p"},
	{name: "cqlsh", flags: "-p"},
	{name: "twine", flags: "-p"},
	{name: "sqlcmd", flags: "-P"},
	{name: "mosquitto", flags: "-P"},
	{name: "ipmitool", flags: "-P"},
	{name: "zip ", flags: "-P"},
	{name: "unzip", flags: "-P"},
	{name: "7z ", flags: "-p", attached: true},
	{name: "ldap", flags: "-w"},
	{name: "openssl", flags: "-k -pass -passin -passout -password"},
	{name: "keytool", flags: "-storepass -keypass"},
	{name: "gh secret", flags: "-b --body"},
}

func programNames() []string {
	names := make([]string, len(programs))
	for i, p := range programs {
		names[i] = p.name
	}
	return names
}

// A command follows the words of a command line, from a shell or an argument vector.
type command struct {
	program   *program
	selected  bool     // its subcommand has been seen
	expecting bool     // the last word was one of its flags
	flagKind  nameKind // of the last word, if it was a long flag
}

// next reads one word and returns where in it a secret starts.
func (c *command) next(word string) (start int, found bool) {
	p, expecting, flagKind := c.program, c.expecting, c.flagKind
	c.expecting, c.flagKind = false, ordinary
	if expecting {
		return c.secretIn(word, 0)
	}
	if at(word, 0) != '-' {
		if flagKind != ordinary {
			return 0, isSecret(min(flagKind, password), "", word)
		}
		if p != nil && word == p.subcommand {
			c.selected = true
		} else if named := programNamed(word); named != nil && (p == nil || !c.selected || p.name == "sshpass") {
			c.program, c.selected = named, named.subcommand == ""
		}
		return 0, false
	}
	if p != nil && c.selected {
		for flag := range strings.SplitSeq(p.flags, " ") {
			switch {
			case word == flag, flag == "-u" && word[len(word)-1] == 'u' && len(word) <= 6 && all(word[1:], letter):
				c.expecting = !p.attached
				return 0, false
			case strings.HasPrefix(word, flag+"="):
				return c.secretIn(word, len(flag)+1)
			case len(flag) == 2 && strings.HasPrefix(word, flag):
				return c.secretIn(word, len(flag))
			}
		}
	}
	if strings.HasPrefix(word, "--") {
		c.flagKind = classify(word)
	}
	return 0, false
}

func (c *command) secretIn(word string, start int) (int, bool) {
	p := c.program
	switch {
	case p.separator != 0:
		n := strings.IndexByte(word[start:], p.separator)
		if n < 0 {
			return 0, false
		}
		if start+n+1 == len(word) { // an API key in the user's place
			return start, isSecret(weak, "", word[start:start+n])
		}
		start += n + 1
	case p.name == "sshpass": // a later -p is the port of ssh
		c.program = nil
	case strings.HasPrefix(word, "pass:"):
		start = len("pass:")
	case strings.HasPrefix(word, "env:"), strings.HasPrefix(word, "file:"):
		return 0, false
	}
	return start, isPassword(word[start:])
}

// programNamed goes by prefix, to take in families such as mysqldump and mongosh.
func programNamed(word string) *program {
	if len(word) > maxNameLength {
		return nil
	}
	word = word[strings.LastIndexByte(word, '/')+1:]
	for i := range programs {
		p := &programs[i]
		if at(word, 0) != p.name[0] {
			continue
		}
		if name, _, exact := strings.Cut(p.name, " "); word == name || !exact && strings.HasPrefix(word, name) && all(word, slugChar) {
			return p
		}
	}
	return nil
}

// commandLine reads the command that starts at a program's name, as shell words or as a list in source code.
func (sc *scanner) commandLine(i, _ int) (resume int) {
	s := sc.text
	if slugChar.has(at(s, i-1)) {
		return 0
	}
	var c command
	separators := blank
	end := skip(s, i, nameChar)
	if c.next(s[i:end]); c.program == nil {
		return end
	}
	if i = end; quote.has(at(s, i)) && at(s, i+1) == ',' {
		separators = space.or(setOf(","))
		i++
	}
	for {
		start := skip(s, i, separators)
		for strings.HasPrefix(s[start:], "\\\n") {
			start = skip(s, start+2, separators)
		}
		if start == i || start == len(s) || strings.IndexByte("|;&\r\n])", s[start]) >= 0 {
			return i
		}
		var word string
		word, end, i = shellWord(s, start)
		if offset, found := c.next(word); found {
			sc.report(end-len(word)+offset, end)
		}
	}
}

// shellWord reads the word at start. It returns the word without its quotes,
// where the last of it lies in s, and where the word ends.
func shellWord(s string, start int) (word string, contentEnd, end int) {
	open := start
	for open < len(s) && s[open] > ' ' && !quote.has(s[open]) && (s[open] != '\\' || indexEscape(upTo(s[open:], 2)) < 0) {
		open++
	}
	if quote.has(at(s, open)) {
		if closing := closingQuote(s, open); at(s, closing) == s[open] && (open-start <= 2 || strings.IndexByte("=:", s[open-1]) >= 0) {
			return s[start:open] + s[open+1:closing], closing, closing + 1
		}
	}
	word = strings.TrimRight(s[start:open], ";)")
	return word, start + len(word), start + len(word)
}
