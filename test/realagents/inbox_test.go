//go:build realagents

package realagents

import (
	"io"
	"net/http"
	"strings"
)

// An inbox is an HTTP handler that leaves the answering to whoever reads its calls.
type inbox struct {
	calls  chan httpCall
	closed chan struct{}
}

type httpCall struct {
	path, body string
	reply      chan response
}

// A response with no body is a 404.
type response struct{ contentType, body string }

func newInbox() inbox { return inbox{make(chan httpCall), make(chan struct{})} }

func (in inbox) close() { close(in.closed) }

func (in inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	call := httpCall{r.URL.Path, string(body), make(chan response, 1)}
	select {
	case in.calls <- call:
	case <-in.closed:
		return
	}
	select {
	case reply := <-call.reply:
		if reply.body == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", reply.contentType)
		_, _ = io.WriteString(w, reply.body) // an agent may hang up on a side request
	case <-in.closed:
	}
}

func jsonResponse(value object) response { return response{"application/json", toJSON(value)} }

// eventStream sends server-sent events, each named by its "type" if it has one.
func eventStream(events ...object) response {
	var body strings.Builder
	for _, event := range events {
		if name, ok := event["type"].(string); ok {
			body.WriteString("event: " + name + "\n")
		}
		body.WriteString("data: " + toJSON(event) + "\n\n")
	}
	return response{"text/event-stream", body.String()}
}
