package disk

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const maxBrackets = 100_000 // bounds the parser's recursion

// ParseJSONC parses a settings file, which may have comments and trailing commas.
func ParseJSONC(text []byte) (hujson.Value, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return hujson.Value{}, fmt.Errorf("it has more than %d objects and lists", maxBrackets)
	}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return hujson.Value{}, errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	value, err := hujson.Parse(append(slices.Clip(text), '\n')) // the last line may be a comment
	if err != nil {
		return value, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return value, nil
}

// PlainJSON is ParseJSONC for a reader that needs only the data.
func PlainJSON(text []byte) ([]byte, error) {
	value, err := ParseJSONC(text)
	if err != nil {
		return nil, err
	}
	value.Standardize()
	return value.Pack(), nil
}
