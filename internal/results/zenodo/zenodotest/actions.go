package zenodotest

import (
	"crypto/md5"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
)

type resource struct {
	ID         int                        `json:"id"`
	ConceptID  string                     `json:"conceptrecid"`
	DOI        string                     `json:"doi,omitempty"`
	ConceptDOI string                     `json:"conceptdoi,omitempty"`
	Title      json.RawMessage            `json:"title"`
	Submitted  bool                       `json:"submitted"`
	Metadata   map[string]json.RawMessage `json:"metadata"`
	Files      []depositionFile           `json:"files"`
	Links      map[string]string          `json:"links"`
}

type depositionFile struct {
	ID       string `json:"id"`
	Name     string `json:"filename"`
	Size     int    `json:"filesize"`
	Checksum string `json:"checksum"`
}

func (s *Server) resource(d *Deposition) resource {
	r := resource{
		ID: d.ID, ConceptID: strconv.Itoa(d.Concept), Title: d.Metadata["title"], Submitted: d.Published, Files: []depositionFile{},
		Metadata: map[string]json.RawMessage{"prereserve_doi": fmt.Appendf(nil, `{"doi": %q, "recid": %d}`, d.doi(d.ID), d.ID)},
		Links: map[string]string{
			"bucket": fmt.Sprint(s.URL, "/api/files/", d.ID), "html": fmt.Sprint(s.URL, "/deposit/", d.ID),
			"latest_draft": fmt.Sprint(s.URL, "/api/deposit/depositions/", s.latest(d).ID),
		},
	}
	maps.Copy(r.Metadata, d.Metadata)
	if d.Published {
		r.DOI, r.ConceptDOI = d.doi(d.ID), d.doi(d.Concept)
	}
	for _, f := range describe(d.Record).Files {
		r.Files = append(r.Files, depositionFile{hex.EncodeToString([]byte(f.Key)), f.Key, f.Size, f.Checksum[len("md5:"):]})
	}
	return r
}

func (s *Server) latest(d *Deposition) *Deposition {
	for _, version := range s.depositions {
		if version.Concept == d.Concept && version.ID > d.ID {
			d = version
		}
	}
	return d
}

func (s *Server) list(c call) reply {
	found := []resource{}
	for _, d := range s.depositions {
		if status := c.URL.Query().Get("status"); status == "" || d.Published == (status == "published") {
			found = append(found, s.resource(d))
			delete(found[len(found)-1].Links, "bucket")
		}
	}
	return answer(http.StatusOK, found)
}

func (s *Server) create(c call) reply {
	s.lastID += 2
	c.Deposition = &Deposition{Record: Record{ID: s.lastID, Concept: s.lastID - 1, Files: map[string]string{}, Sandbox: s.Sandbox}}
	reply := s.update(c)
	if reply.status == http.StatusOK {
		s.depositions[c.ID], reply.status = c.Deposition, http.StatusCreated
	}
	return reply
}

func (s *Server) update(c call) reply {
	var body struct{ Metadata map[string]json.RawMessage }
	if c.Header.Get("Content-Type") != "application/json" || json.Unmarshal(c.content, &body) != nil {
		return refusal(http.StatusUnsupportedMediaType, "The body must be JSON.")
	}
	c.Metadata = body.Metadata
	_ = json.Unmarshal(c.Metadata["description"], &c.Description) // a draft need have none
	return answer(http.StatusOK, s.resource(c.Deposition))
}

func (s *Server) discard(c call) reply {
	delete(s.depositions, c.ID)
	return reply{status: http.StatusNoContent}
}

func upload(c call) reply {
	if len(c.Files) == 100 || c.ContentLength <= 0 {
		return refusal(http.StatusBadRequest, "The file is one too many, is empty, or has no length.")
	}
	c.Files[c.PathValue("name")] = string(c.content)
	return answer(http.StatusCreated, file{c.PathValue("name"), len(c.content), fmt.Sprintf("md5:%x", md5.Sum(c.content))})
}

func deleteFile(c call) reply {
	name, _ := hex.DecodeString(c.PathValue("file")) // what is no id names no file
	if _, found := c.Files[string(name)]; !found {
		return refusal(http.StatusNotFound, "There is no such file.")
	}
	delete(c.Files, string(name))
	return reply{status: http.StatusNoContent}
}

func (s *Server) publish(c call) reply {
	for _, key := range []string{"title", "upload_type", "description", "creators"} {
		if c.Metadata[key] == nil || len(c.Files) == 0 {
			return refusal(http.StatusBadRequest, "A file and "+key+" are required.")
		}
	}
	c.Published, s.records[c.ID] = true, c.Record
	return answer(http.StatusAccepted, s.resource(c.Deposition))
}

// newVersion answers with the deposition that was named, and makes no second draft.
func (s *Server) newVersion(c call) reply {
	switch latest := s.latest(c.Deposition); {
	case !c.Published, latest.Published && latest != c.Deposition:
		return refusal(http.StatusBadRequest, "That is not the latest published version.")
	case latest.Published:
		s.lastID++
		draft := &Deposition{Record: c.Record, Metadata: c.Metadata}
		draft.ID, draft.Files = s.lastID, maps.Clone(c.Files)
		s.depositions[draft.ID] = draft
	}
	return answer(http.StatusCreated, s.resource(c.Deposition))
}
