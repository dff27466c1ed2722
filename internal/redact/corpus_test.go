package redact

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 5, "how many sets of values to generate for each form")

type generator struct{ *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (g generator) from(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

// value generates a shape, which is a name and, for most, a length.
func (g generator) value(shape string) string {
	const (
		digits  = "0123456789"
		capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		mixed   = digits + capital + "abcdefghijklmnopqrstuvwxyz"
	)
	name := strings.TrimRight(shape, digits)
	n, _ := strconv.Atoi(shape[len(name):])
	switch name {
	case "digits":
		return g.from(digits[1:], n)
	case "hex":
		return g.from(digits+"abcdef", n)
	case "alnum":
		return g.from(mixed, n)
	case "base32_":
		return g.from(capital+"234567", n)
	case "base64_":
		return g.from(mixed+"+/", n)
	case "uuid":
		return g.expand("{{hex8}}-{{hex4}}-{{hex4}}-{{hex4}}-{{hex12}}")
	case "word":
		var word string
		for range 4 {
			word += g.from("bdfglmnrvz", 1) + g.from("aeiou", 1)
		}
		return word
	case "password":
		return g.from(capital, 1) + g.expand("{{word}}{{digits2}}")
	case "symbols":
		head := g.from(mixed, 3) + g.from("!#$%&*()^+?", 1) + g.from(mixed, 4)
		return head + g.from("!#%^*@", 1) + g.from(digits, 1) + g.from(mixed, 4)
	case "private": // spelt out in a form, it would make scanners flag this repository
		return "PRIVATE KEY"
	}
	panic("unknown shape " + shape)
}

var (
	shapePattern  = regexp.MustCompile(`\{\{\w+}}`)
	secretPattern = regexp.MustCompile(`«[^»]*»`)
)

func (g generator) expand(form string) string {
	return shapePattern.ReplaceAllStringFunc(form, func(s string) string { return g.value(strings.Trim(s, "{}")) })
}

// example returns an instance of form, and the same as it should be redacted.
func (g generator) example(form string) (text, redacted string) {
	marked := g.expand(form)
	return strings.NewReplacer("«", "", "»", "").Replace(marked), secretPattern.ReplaceAllLiteralString(marked, Mask)
}

func quoted(s string) string {
	out, _ := json.Marshal(s) // a string always encodes
	return string(out)
}

// embeddings are the ways in which text turns up in a transcript.
var embeddings = map[string]func(string) string{
	"line":         func(s string) string { return s },
	"message":      func(s string) string { return `{"type":"user","content":` + quoted(s) + `}` },
	"tool result":  func(s string) string { return `{"content":[{"text":` + quoted("$ cat é\n"+s+"\n\ndone") + `}]}` },
	"key":          func(s string) string { return `{` + quoted(s) + `:1}` },
	"arguments":    func(s string) string { return `{"arguments":` + quoted(`{"cmd":`+quoted(s)+`}`) + `}` },
	"logged twice": func(s string) string { return quoted("got " + quoted(`{"out":`+quoted(s)+`}`)) },
	"half-written": func(s string) string { return `{"id":1,"text":` + strings.TrimSuffix(quoted(s), `"`) },
	"after junk":   func(s string) string { return "\x00\xff{\"text\":" + quoted(s) + "}" },
	"BOM and CR":   func(s string) string { return byteOrderMark + `{"text": ` + quoted(s) + "}\r" },
	"all escaped": func(s string) string {
		parts := strings.Split(s, Mask)
		for i, part := range parts {
			var escaped strings.Builder
			for _, c := range part {
				fmt.Fprintf(&escaped, `\u%04x`, c)
			}
			parts[i] = escaped.String()
		}
		return `{"text":"` + strings.Join(parts, Mask) + `"}`
	},
}

func mustNew(t testing.TB, patterns, environ []string) *Redactor {
	t.Helper()
	r, err := New(patterns, environ)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func redactLine(t testing.TB, r *Redactor, line string) string {
	t.Helper()
	out, err := r.Line(line)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// checkForms requires that the marked secrets, and nothing else, are masked in every embedding.
func checkForms(t *testing.T, forms []string) {
	r := mustNew(t, nil, nil)
	for i, form := range forms {
		for seed := range *seeds {
			text, want := newGenerator(seed<<16 + i).example(form)
			if problem := checkExample(t, r, text, want); problem != "" {
				t.Errorf("%q, seed %d, %s", form, seed, problem)
				break
			}
		}
	}
}

func checkExample(t *testing.T, r *Redactor, text, want string) (problem string) {
	if got := r.Text(text); got != want {
		return fmt.Sprintf("as text: %q gave %q", text, got)
	}
	for name, embed := range embeddings {
		if got := redactLine(t, r, embed(text)); got != embed(want) {
			return fmt.Sprintf("in %s: %q gave %q", name, text, got)
		}
	}
	return ""
}

func TestSecretsAreMasked(t *testing.T)       { checkForms(t, secretForms) }
func TestLookAlikesAreLeftAlone(t *testing.T) { checkForms(t, lookAlikes) }
