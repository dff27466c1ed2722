// Package page writes a review as one HTML file that needs no server and no network.
//
// The review goes in as JSON, and the script in web/script renders it. No text of the review is ever written as markup.
package page

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"onrecord/integrations"
	"onrecord/internal/query"
)

// data is the script's input. web/script/types.d.ts describes it.
type data struct {
	Review   query.Review      `json:"review"`
	Titles   map[string]string `json:"titles"`
	Licences string            `json:"licences"`
}

const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>onrecord</title>
<style>%s</style>
<body>
`

// IsOurs reports whether a file is a page that Write made.
func IsOurs(file string) bool {
	text, _ := os.ReadFile(file)
	return bytes.HasPrefix(text, []byte("<!doctype html>")) && bytes.Contains(text, []byte("<title>onrecord</title>"))
}

// Write writes the page of a review.
func Write(w io.Writer, review query.Review) error {
	titles := map[string]string{}
	for _, name := range integrations.Names() {
		titles[name] = integrations.Title(name)
	}
	// Marshal escapes <, so nothing in the data can end its element.
	encoded, err := json.Marshal(data{Review: review, Titles: titles, Licences: asset("vendor/LICENSES.txt")})
	if err != nil {
		return err
	}
	style := stylesheet()
	libraries := asset("vendor/highlight.min.js") + ";\n" + asset("vendor/markdown-it.umd.min.js")
	script := bundle("main.js")

	page := bufio.NewWriter(w) // it keeps the first error for Flush
	_, _ = fmt.Fprintf(page, head, policy(style, libraries, script), style)
	_, _ = page.WriteString(asset("body.html"))
	_, _ = page.WriteString(`<script id="data" type="application/json">`)
	_, _ = page.Write(encoded)
	_, _ = fmt.Fprintf(page, "</script>\n<script>%s</script>\n", libraries)
	_, _ = fmt.Fprintf(page, "<script type=\"module\">%s</script>\n", script)
	return page.Flush()
}

// policy allows exactly this style and these scripts, and nothing else: no request, no inline handler, no eval.
func policy(style string, scripts ...string) string {
	return fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s",
		hashes(style), hashes(scripts...))
}

func hashes(texts ...string) string {
	var sources []string
	for _, text := range texts {
		sum := sha256.Sum256([]byte(text))
		sources = append(sources, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
	}
	return strings.Join(sources, " ")
}
