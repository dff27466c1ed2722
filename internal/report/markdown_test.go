package report

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"onrecord/internal/agent"
	"onrecord/internal/query"
)

// reviewOf returns a review with n of everything, in which each untrusted text comes from text.
func reviewOf(n int, text func() string) query.Review {
	review := query.Review{Range: text(), Branch: text(), Lines: query.LineCounts{Agent: 3, Person: 1}}
	for i := range n {
		hash := fmt.Sprintf("%040x", i)
		summary := query.Summary{State: query.Recorded, Agent: text()}
		commit := query.Commit{Hash: hash, Subject: text(), Checkpoints: []query.Summary{summary}}
		check := query.Check{Command: text(), Result: query.CheckFailed}
		review.Commits = append(review.Commits, query.ReviewCommit{Commit: commit, Person: text()})
		review.Files = append(review.Files, query.ReviewFile{Path: text(), From: text(), Status: query.FileRenamed})
		request := query.Request{Text: text(), Agent: text(), Person: text(), Lines: 1, Via: agent.Queued}
		review.Asked = append(review.Asked, request)
		review.Checks = append(review.Checks,
			query.LastCheck{Check: check, Step: query.StepRef{Conversation: i}, EditedAfter: []string{text(), text()}})
		review.Conversations = append(review.Conversations, query.Conversation{Steps: []query.Step{{Output: text()}}})
		review.Problems = append(review.Problems, query.Problem{Commit: hash, Kind: query.Missed, Detail: text()})
		review.Usage = append(review.Usage, query.Usage{Agent: text(), Model: text(), Tokens: agent.Tokens{Input: 1}})
	}
	return review
}

var hostile = []string{
	"@octocat", "@org/team", "@a@b", "Fixes #12", "closes o/r#3", "GH-7", "https://github.com/o/r/issues/9", "www.example.com",
	"a@example.com", "![x](https://example.com/x.png)", "[x](javascript:x)", "[x]: https://example.com", "<img src=x>",
	"<script>", "</details>", "</code></pre>", "<!--", "-->", "<https://example.com>", "&#64;x", "`", "``", "```", "~~~",
	"\n```\n", "\n````\n", "|", `\|`, `\\|`, `\`, "\n", "\n\n", "\r", "\r\n", "\t", " ", "    ", "\n# ", "\n---\n", "\n/close",
	"**", "_", "$$", ":tada:", "[^1]", "\x00", "\x1b[2J", "\u202e", "\u2028", "\xff", "é", "😀",
}

func hostileText(random *rand.Rand, pieces int) string {
	var text strings.Builder
	for range random.IntN(pieces) {
		text.WriteString(hostile[random.IntN(len(hostile))])
	}
	at := random.IntN(2) * text.Len() // a text of only spaces is left out, which would change the structure
	return text.String()[:at] + "x" + text.String()[at:]
}

func render(t *testing.T, markdown string) string {
	var page strings.Builder
	source := []byte(markdown)
	document := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).Parse(source)
	extensions := html.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer())
	renderer := html.New(html.WithUnsafe(), extensions)
	if err := renderer.Render(&page, source, document); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestUntrustedTextChangesNothingOutsideCode(t *testing.T) {
	inCode := regexp.MustCompile(`(<code[^>]*>)[^<]*`)
	skeleton := func(markdown string) string { return inCode.ReplaceAllString(render(t, markdown), "$1") }
	const n = openChecks + 1
	want := skeleton(Markdown(reviewOf(n, func() string { return "x" })))
	if !strings.Contains(want, "<table>") || !strings.Contains(want, "<details>") || !strings.Contains(want, "<pre>") {
		t.Fatalf("the plain report lacks some of its blocks:\n%s", want)
	}
	acts := regexp.MustCompile(`(?i)[^\w/@]@\w|\n/|#\d|\bgh-\d|/issues/\d|[\x00-\x08\x0b-\x1f\x{202e}]`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		markdown := Markdown(reviewOf(n, func() string { return hostileText(random, 8) }))
		if got := skeleton(markdown); got != want {
			t.Fatalf("the structure changed:\n%s\n\nit became:\n%s", markdown, got)
		}
		if found := acts.FindString(markdown); found != "" {
			t.Fatalf("the source has %q:\n%s", found, markdown)
		}
	}
}

func TestItFitsInAComment(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, text := range map[string]func() string{
		"hostile":   func() string { return hostileText(random, 200) },
		"short":     func() string { return "x" },
		"words":     func() string { return strings.Repeat("word ", 300) },
		"wide":      func() string { return strings.Repeat("😀", 1600) },
		"backticks": func() string { return strings.Repeat("`", 1600) },
		"mentions":  func() string { return strings.Repeat("#1|", 500) },
	} {
		markdown := Markdown(reviewOf(300, text))
		if len(markdown) >= 65536 {
			t.Errorf("%s: %d bytes", name, len(markdown))
		}
		if page := render(t, markdown); strings.Count(page, "<details>") != strings.Count(page, "</details>") {
			t.Errorf("%s: a block was left open", name)
		}
		if !strings.Contains(markdown, " more commits._") {
			t.Errorf("%s: it does not say what it left out", name)
		}
	}
}

func TestCodeShowsTheText(t *testing.T) {
	for text, want := range map[string]string{
		"a | b":           "a | b",
		`-run 'A\|B'`:     `-run 'A\|B'`,
		"`date`":          "`date`",
		"npm i @scope/ui": "npm i @scope/ui",
		"a\nb":            "a b",
	} {
		page := strings.ReplaceAll(render(t, table("A")+row(code(text, 50))), joiner, "")
		if !strings.Contains(page, "<td><code>"+want+"</code></td>") {
			t.Errorf("%q became %s", text, page)
		}
	}
}

func TestTheLeadingRequestsAreTheFirstAndThoseThatWroteLines(t *testing.T) {
	long := strings.Repeat("a real task ", 5)
	requests := []query.Request{
		{Text: "hello"}, {Text: long}, {Text: "commit"}, {Text: long}, {Text: "go ahead", Lines: 90},
		{Text: long, Lines: 5}, {Text: long, Lines: 7}, {Text: "thanks"},
	}
	if got := fmt.Sprint(leading(requests)); got != "[0 3 4 5 6]" {
		t.Errorf("got %s", got)
	}
}

func TestPercent(t *testing.T) {
	for part, want := range map[int]string{0: "0%", 1: "under 1%", 5: "1%", 666: "67%", 996: "over 99%", 1000: "100%"} {
		if got := percent(part, 1000); got != want {
			t.Errorf("%d of 1000 is %s, want %s", part, got, want)
		}
	}
}
