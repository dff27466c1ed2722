package redact

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// The windows and cheap checks must not hide what the upstream pattern finds.
func TestEveryRuleFindsItsMatches(t *testing.T) {
	var upstream struct{ Rules []struct{ ID, Regex string } }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &upstream); err != nil {
		t.Fatal(err)
	}
	patterns := map[string]string{}
	for _, r := range upstream.Rules {
		patterns[r.ID] = r.Regex
	}
	redactor, g := mustNew(t, nil, nil), newGenerator(1)
	for _, r := range rules {
		re := regexp.MustCompile(patterns[r.id])
		tree, err := syntax.Parse(patterns[r.id], syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		tried := 0
		for range 30 {
			text := g.match(tree)
			if r.triggers[0].window == nearby {
				text = r.triggers[0].keyword + " " + text
			}
			m := re.FindStringSubmatchIndex(text)
			if m == nil {
				continue
			}
			start, end := r.secretIn(m)
			secret := text[start:end]
			exempt := r.id == genericRule && !plausibleGeneric("", secret) || r.id == "sourcegraph-access-token" && isDigest(secret)
			// Escapes are decoded before rules run, and a token is not followed over a line's end.
			exempt = exempt || strings.ContainsAny(secret, "\\\r\n") || strings.Contains(text, "new-york-times,")
			if exempt || r.allows(text, 0, start, end) {
				continue
			}
			tried++
			if strings.Contains(redactor.Text(text), secret) {
				t.Errorf("%s missed %q", r.id, text)
				break
			}
		}
		if tried == 0 {
			t.Errorf("%s: generated no match", r.id)
		}
	}
}

// match generates ASCII text that matches re, but for its assertions.
func (g generator) match(re *syntax.Regexp) (text string) {
	repeat := func(least, most int) string {
		if most < 0 {
			most = least + 20
		}
		for range least + g.IntN(most-least+1) {
			text += g.match(re.Sub[0])
		}
		return text
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for c := re.Rune[i]; c <= min(re.Rune[i+1], unicode.MaxASCII); c++ {
				if c != '\f' {
					text += string(c)
				}
			}
		}
		return g.from(text, 1)
	case syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpAlternate:
		return g.match(re.Sub[g.IntN(len(re.Sub))])
	case syntax.OpQuest:
		return repeat(0, 1)
	case syntax.OpStar:
		return repeat(0, -1)
	case syntax.OpPlus:
		return repeat(1, -1)
	case syntax.OpRepeat:
		return repeat(re.Min, re.Max)
	}
	for _, sub := range re.Sub {
		text += g.match(sub)
	}
	return text
}

func TestRulesHonourEntropyAndAllowlists(t *testing.T) {
	checkForms(t, []string{
		"ghp_" + strings.Repeat("ab", 18),
		"AKIA{{base32_9}}EXAMPLE",
		"access: {{alnum12}}1about{{alnum12}}",
		"keyboard: {{alnum24}}1",
	})
}
