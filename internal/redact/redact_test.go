package redact

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// sampleLines returns the lines of the transcripts that were recorded from real agents.
func sampleLines(t testing.TB) (lines []string) {
	err := filepath.WalkDir("../../integrations", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		content, err := os.ReadFile(path)
		lines = append(lines, strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")...)
		return err
	})
	if err != nil || len(lines) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	return lines
}

func TestSampleTranscriptsAreUnchanged(t *testing.T) {
	r := mustNew(t, nil, nil)
	for _, line := range sampleLines(t) {
		if got := redactLine(t, r, line); got != line {
			t.Errorf("%s\nbecame\n%s", line, got)
		}
	}
}

// An agent cannot resume a session in which any of these has changed.
func TestOpaqueFieldsSurviveBesideSecrets(t *testing.T) {
	checkForms(t, []string{
		`{"type":"thinking","thinking":"try «ghp_{{alnum36}}»","signature":"{{base64_900}}=="}`,
		`{"type":"redacted_thinking","data":"{{base64_900}}","token":"«{{hex32}}»"}`,
		`{"thinkingSignature":"{\"id\":\"rs_{{hex48}}\",\"encrypted_content\":\"gAAAAA{{alnum900}}\"}"}`,
		`{"password":"«{{password}}»","thoughtSignature":"{{base64_80}}","reasoningOpaque":"{{base64_400}}"}`,
		`{"secret":"«{{hex32}}»","image_url":"data:image/png;base64,{{base64_3000}}","total_tokens":123456}`,
	})
}

func TestASecretNumberBecomesAString(t *testing.T) {
	got, err := mustNew(t, nil, nil).Line(`{"password":123456,"a":"{\"passcode\":1234}"}`)
	want := `{"password":"[REDACTED]","a":"{\"passcode\":\"[REDACTED]\"}"}`
	if err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, line, want string }{
		{`ACME-\d+`, `{"ACME-1":"a \u0041CME-22\n"}`, `{"[REDACTED]":"a [REDACTED]\n"}`},
		{`z*`, `{"a":"b zz c"}`, `{"a":"b [REDACTED] c"}`},
		{``, `{"a":"b"}`, `{"a":"b"}`},
		{`[A-Z]+`, `{"a":"b C"}`, `{"a":"b [REDACTED]"}`},
		{`a.b`, `["a\"b","a","b"]`, `["[REDACTED]","a","b"]`},
		{`😀`, `"x\ud83d\ude00y"`, `"x[REDACTED]y"`},
		{`x|\]y`, `["xyyyyyyyyyy",1]`, `["[REDACTED]",1]`},
	} {
		r := mustNew(t, []string{c.pattern}, nil)
		if got := redactLine(t, r, c.line); got != c.want || redactLine(t, r, got) != got {
			t.Errorf("%#q on %s: got %s, want %s, and the same again", c.pattern, c.line, got, c.want)
		}
	}
}

func TestBadPatternIsNamed(t *testing.T) {
	if _, err := New([]string{"fine", "open("}, nil); err == nil || !strings.Contains(err.Error(), "`open(`") {
		t.Errorf("got %v", err)
	}
}

func TestEnvironment(t *testing.T) {
	g := newGenerator(1)
	for _, c := range []struct {
		name, value string
		secret      bool
	}{
		{"SERVICE_TOKEN", g.value("hex32"), true},
		{"DB_PASSWORD", g.expand(`{{password}}"/é`), true},
		{"MAILER_KEY", g.value("alnum24"), true},
		{"POSTGRES_PASSWORD", "postgres", false},
		{"API_KEY", "1", false},
		{"PWD", g.expand("/tmp/Test{{alnum20}}/001"), false},
		{"PWD", g.expand(`C:\Users\{{alnum20}}`), false},
		{"OLDPWD", "/home/dev/repo", false},
		{"SSH_AUTH_SOCK", g.expand("/tmp/ssh-{{alnum10}}/agent.1"), false},
		{"GOOGLE_APPLICATION_CREDENTIALS", "/home/dev/project-123456.json", false},
		{"CLAUDE_CODE_SESSION_ID", g.value("uuid"), false},
		{"GIT_AUTHOR_NAME", "Some One 2", false},
		{"GIT_CONFIG_KEY_0", "core.hooksPath", false},
	} {
		r := mustNew(t, nil, []string{"junk", c.name + "=" + c.value})
		want := c.value
		if c.secret {
			want = Mask
		}
		if problem := checkExample(t, r, "saw "+c.value+" there", "saw "+want+" there"); problem != "" {
			t.Errorf("%s %s", c.name, problem)
		}
	}
}

func TestDeepNesting(t *testing.T) {
	r := mustNew(t, nil, nil)
	text, want := newGenerator(1).example(`{"token":"«{{alnum32}}»"}`)
	opening, closing := strings.Repeat(`[{"a":`, 1<<19), strings.Repeat("}]", 1<<19)
	if redactLine(t, r, opening+text+closing) != opening+want+closing {
		t.Error("missed the secret at the bottom, or changed more")
	}
	// Each decoding of this leaves another escape.
	if chain := `"\` + strings.Repeat("u005c", 1<<16) + `"`; redactLine(t, r, chain) != chain {
		t.Error("changed a chain of escapes")
	}
}

func TestLayersOfEscaping(t *testing.T) {
	r := mustNew(t, nil, nil)
	for form, layers := range map[string]int{
		`password = "«{{word}}»"`: maxDepth,
		"use «ghp_{{alnum36}}»":   maxDepth + 4, // needs no decoding
	} {
		text, want := newGenerator(1).example(form)
		for layer := range layers {
			if text, want = quoted(text), quoted(want); redactLine(t, r, text) != want {
				t.Errorf("%q under %d layers: missed the secret, or changed more", form, layer+1)
			}
		}
	}
}

func FuzzLine(f *testing.F) {
	g := newGenerator(1)
	for _, form := range slices.Concat(secretForms, lookAlikes) {
		text, _ := g.example(form)
		f.Add(text)
	}
	r := mustNew(f, []string{`z{2}.?`}, []string{"A_PASSWORD=in\"the\\env1"})
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range []string{text, quoted(text), embeddings["arguments"](text)} {
			got := redactLine(t, r, line)
			switch {
			case json.Valid([]byte(line)) && !json.Valid([]byte(got)):
				t.Errorf("%q became invalid JSON: %q", line, got)
			case utf8.ValidString(line) && !utf8.ValidString(got):
				t.Errorf("%q became invalid UTF-8: %q", line, got)
			case strings.Count(got, "\n") > strings.Count(line, "\n"):
				t.Errorf("%q gained a newline: %q", line, got)
			case got != line && !strings.Contains(got, Mask), redactLine(t, r, got) != got:
				t.Errorf("%q became %q, which is unmasked or changes again", line, got)
			}
		}
		if got := r.Text(text); r.Text(got) != got {
			t.Errorf("text %q became %q, which changes again", text, got)
		}
	})
}
