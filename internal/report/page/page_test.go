package page

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"onrecord/internal/query"
)

// test/page opens the page in a browser. These hold without one.

func written(t *testing.T, review query.Review) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, review); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestTextOnlyReachesTheData(t *testing.T) {
	const hostile = "</script><!--<script><img src=x onerror=alert(1)> %s \u2028 \x00"
	dataElement := regexp.MustCompile(`<script id="data" type="application/json">([^<]*)</script>`)
	page := written(t, query.Review{Branch: hostile, Files: []query.ReviewFile{{Path: hostile}}})

	var got data
	if err := json.Unmarshal([]byte(dataElement.FindStringSubmatch(page)[1]), &got); err != nil {
		t.Fatal(err)
	}
	if got.Review.Branch != hostile || got.Review.Files[0].Path != hostile {
		t.Errorf("the text changed: %+v", got.Review)
	}
	if dataElement.ReplaceAllString(page, "") != dataElement.ReplaceAllString(written(t, query.Review{}), "") {
		t.Error("the review changed the page outside its data")
	}
}

func TestBundleHasEveryModuleOnce(t *testing.T) {
	script := bundle("main.js")
	modules, _ := web.ReadDir("web/script")
	for _, module := range modules {
		comment, _, _ := strings.Cut(asset("script/"+module.Name()), "\n")
		if n := strings.Count(script, comment+"\n"); n != 1 {
			t.Errorf("%s is there %d times", module.Name(), n)
		}
	}
	if strings.Contains(script, "\nimport ") {
		t.Error("an import is left")
	}
}
