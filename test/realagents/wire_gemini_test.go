//go:build realagents

package realagents

import (
	"strings"

	"github.com/tidwall/gjson"
)

// geminiWire is Google's generateContent API.
var geminiWire = wire{
	accepts: func(path string) bool { return strings.HasSuffix(strings.ToLower(path), "generatecontent") },
	decode:  decodeGemini,
	encode:  encodeGemini,
}

func decodeGemini(body gjson.Result) request {
	req := request{aside: body.Get("tools.0.functionDeclarations.#").Int() == 0, results: map[string]string{}}
	if isGeminiSubagent(body) {
		req.asker = allText(body.Get("contents"))
	}
	for _, content := range body.Get("contents").Array() {
		for _, result := range content.Get("parts.#.functionResponse").Array() {
			req.results[result.Get("id").Str] = allText(result.Get("response"))
		}
	}
	return req
}

func isGeminiSubagent(body gjson.Result) bool {
	return body.Get(`tools.0.functionDeclarations.#(name=="complete_task")`).Exists()
}

func encodeGemini(path string, body gjson.Result, r reply) response {
	if r.id == "" && isGeminiSubagent(body) { // it may not end with plain text
		r.id, r.toolCall = uniqueID("call_"), toolCall{"complete_task", object{"result": object{"response": r.text}}}
	}
	part := object{"text": r.text}
	if r.id != "" {
		part = object{"functionCall": object{"id": r.id, "name": r.name, "args": r.args}}
	}
	prompt := replyTokens.Input + replyTokens.Cached
	answer := object{
		"modelVersion": geminiModel,
		"candidates":   []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount":        prompt,
			"cachedContentTokenCount": replyTokens.Cached,
			"candidatesTokenCount":    replyTokens.Output - replyTokens.Reasoning,
			"thoughtsTokenCount":      replyTokens.Reasoning,
			"totalTokenCount":         prompt + replyTokens.Output,
		},
	}
	if strings.Contains(path, ":stream") {
		return eventStream(answer)
	}
	return jsonResponse(answer)
}
