package zenodotest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

// Token is the only one that the server takes.
const Token = "stand-in-token-for-tests-0000000000000000000000000000000000"

// A Deposition is a record as its owner has it.
type Deposition struct {
	Record
	Metadata  map[string]json.RawMessage
	Published bool
}

// Depositions returns the drafts and the published depositions, oldest first.
func (s *Server) Depositions() []Deposition {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Deposition
	for _, id := range slices.Sorted(maps.Keys(s.depositions)) {
		d := *s.depositions[id]
		d.Files = maps.Clone(d.Files)
		all = append(all, d)
	}
	return all
}

// A call is a request with a token, and the deposition that it names, if any.
type call struct {
	*http.Request
	*Deposition
	content []byte
}

// A reply is a status, and a body in JSON.
type reply struct {
	status int
	body   []byte
}

func answer[T any](status int, body T) reply {
	data, _ := json.Marshal(body) // all of the server's types encode
	return reply{status, data}
}

func refusal(status int, message string) reply {
	return reply{status, fmt.Appendf(nil, `{"status": %d, "message": %q}`, status, message)}
}

func (s *Server) routeDeposits(mux *http.ServeMux) {
	const all, one = " /api/deposit/depositions", " /api/deposit/depositions/{id}"
	for pattern, handle := range map[string]func(call) reply{
		"GET" + all:                          s.list,
		"POST" + all:                         s.create,
		"GET" + one:                          func(c call) reply { return answer(http.StatusOK, s.resource(c.Deposition)) },
		"PUT" + one:                          ofDraft(s.update),
		"DELETE" + one:                       ofDraft(s.discard),
		"DELETE" + one + "/files/{file}":     ofDraft(deleteFile),
		"POST" + one + "/actions/publish":    ofDraft(s.publish),
		"POST" + one + "/actions/newversion": s.newVersion,
		"PUT /api/files/{id}/{name}":         ofDraft(upload),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			reply := s.dispatch(r, handle)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(reply.status)
			_, _ = w.Write(reply.body) // a test may have killed the client
		})
	}
}

func (s *Server) dispatch(r *http.Request, handle func(call) reply) reply {
	content, err := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	id, _ := strconv.Atoi(r.PathValue("id")) // no deposition has the id 0
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return refusal(http.StatusUnauthorized, "The credentials are wrong.")
	case err != nil:
		return refusal(http.StatusBadRequest, "The body is cut short.")
	case r.PathValue("id") != "" && s.depositions[id] == nil && s.records[id].ID != 0:
		return refusal(http.StatusForbidden, "The record is somebody else's.")
	case r.PathValue("id") != "" && s.depositions[id] == nil:
		return refusal(http.StatusNotFound, "There is no such deposition.")
	}
	return handle(call{r, s.depositions[id], content})
}

func ofDraft(handle func(call) reply) func(call) reply {
	return func(c call) reply {
		if c.Published {
			return refusal(http.StatusForbidden, "The deposition is published.")
		}
		return handle(c)
	}
}
