//go:build realagents

package realagents

import "github.com/tidwall/gjson"

// messagesWire is Anthropic's Messages API, streamed.
var messagesWire = wire{
	accepts: func(path string) bool { return path == "/v1/messages" },
	decode:  decodeMessages,
	encode:  encodeMessages,
}

func decodeMessages(body gjson.Result) request {
	req := request{
		aside:   body.Get("tools.#").Int() == 0,
		asker:   contentText(body.Get("messages.0.content")),
		results: map[string]string{},
	}
	for _, message := range body.Get("messages").Array() {
		for _, block := range message.Get(`content.#(type=="tool_result")#`).Array() {
			req.results[block.Get("tool_use_id").Str] = contentText(block.Get("content"))
		}
	}
	return req
}

func encodeMessages(_ string, body gjson.Result, r reply) response {
	usage := object{
		"input_tokens":                replyTokens.Input,
		"cache_read_input_tokens":     replyTokens.Cached,
		"cache_creation_input_tokens": 0,
		"output_tokens":               replyTokens.Output,
	}
	events := []object{{"type": "message_start", "message": object{
		"id": uniqueID("msg_"), "type": "message", "role": "assistant",
		"model": body.Get("model").Str, "content": []object{}, "usage": usage,
	}}}
	addBlock := func(index int, start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
	}
	text, stop := r.text, "end_turn"
	if r.id != "" {
		// Text before the call makes the transcript repeat the usage, as real replies do.
		text, stop = "Using "+r.name+".", "tool_use"
	}
	addBlock(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text})
	if r.id != "" {
		addBlock(1, object{"type": "tool_use", "id": r.id, "name": r.name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": toJSON(r.args)})
	}
	return eventStream(append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})...)
}
