package transcript

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestLinesOfAnyLengthCanBeKept(t *testing.T) {
	var want []string
	for i, length := range []int{1, bufferSize - 1, bufferSize, bufferSize + 1, 4 * bufferSize, hugeLine + 1, 2} {
		want = append(want, strings.Repeat(string(rune('a'+i)), length))
	}
	var got []string
	for line, err := range Lines(strings.NewReader(strings.Join(want, "\n")+"\n"), 0) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, line.String())
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got %d lines, which differ", len(got))
	}
}

func TestAbridgeKeepsTheStructure(t *testing.T) {
	short := Abridge(`{"text":"` + strings.Repeat(`a\"\\`, hugeLine/4) + `","id":"x\"y","list":[1]}`)
	if len(short) > 2<<20 || !gjson.Valid(short) || gjson.Get(short, "[id,list]").Raw != `["x\"y",[1]]` {
		t.Errorf("got %d bytes that end in %q", len(short), short[len(short)-40:])
	}
}
