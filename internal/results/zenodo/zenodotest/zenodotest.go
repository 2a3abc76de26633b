// Package zenodotest is a stand-in for Zenodo on loopback, with the parts of its documented API that read
// records and make deposits.
package zenodotest

import (
	"cmp"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// A Record is one version of a deposit.
type Record struct {
	ID, Concept int
	// Access is "open" if it is empty.
	Access      string
	Description string
	// Files has the content of each file, by name.
	Files map[string]string
	// Sandbox gives it the DOIs of the sandbox.
	Sandbox bool
}

// A Server serves records until its test ends.
type Server struct {
	URL string
	// Sandbox has new deposits get the DOIs of the sandbox.
	Sandbox bool

	mu          sync.Mutex
	records     map[int]Record
	depositions map[int]*Deposition
	lastID      int
	instead     http.HandlerFunc
	around      func(w http.ResponseWriter, r *http.Request, serve http.Handler)
	requests    []string
}

// New starts a server. It fails the test if a request for a record carries credentials.
func New(t testing.TB, records ...Record) *Server {
	s := &Server{records: map[int]Record{}, depositions: map[int]*Deposition{}, lastID: 1000}
	s.Put(records...)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/records/{id}", s.serveRecord)
	mux.HandleFunc("GET /api/records/{id}/files/{name}/content", s.serveFile)
	s.routeDeposits(mux)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		owners := strings.HasPrefix(r.URL.Path, "/api/deposit/") || strings.HasPrefix(r.URL.Path, "/api/files/")
		if r.Header.Get("Authorization") != "" && !owners || r.Header.Get("Cookie") != "" || r.URL.Query().Has("access_token") {
			t.Errorf("the request for %s is not anonymous", r.URL.Path)
		}
		s.mu.Lock()
		s.requests = append(s.requests, r.URL.Path)
		instead, around := s.instead, s.around
		s.mu.Unlock()
		switch {
		case instead != nil:
			instead(w, r)
		case around != nil:
			around(w, r, mux)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Env returns the variables that make lockcheck take the server for both of Zenodo's services.
func (s *Server) Env() []string {
	return []string{zenodo.URLVariable + "=" + s.URL, zenodo.SandboxURLVariable + "=" + s.URL}
}

// Put adds or replaces records.
func (s *Server) Put(records ...Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, record := range records {
		s.records[record.ID] = record
	}
}

// Misbehave has a handler answer all requests from now on. Nil ends that.
func (s *Server) Misbehave(handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instead = handler
}

// Intercept has a function decide whether and how each request is served. Nil ends that.
func (s *Server) Intercept(around func(w http.ResponseWriter, r *http.Request, serve http.Handler)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.around = around
}

// Requests returns the paths that were asked for since the last call.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// find returns the record that a request names or, for a concept id, the newest version.
func (s *Server) find(r *http.Request) (record Record, exact bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, _ := strconv.Atoi(r.PathValue("id")) // no record has the id 0
	if record, exact = s.records[id]; exact {
		return record, true
	}
	for _, version := range s.records {
		if id != 0 && version.Concept == id && version.ID > record.ID {
			record = version
		}
	}
	return record, false
}

func (r Record) access() string { return cmp.Or(r.Access, "open") }

func (r Record) doi(id int) string {
	if r.Sandbox {
		return fmt.Sprint("10.5072/zenodo.", id)
	}
	return fmt.Sprint("10.5281/zenodo.", id)
}

func (s *Server) serveRecord(w http.ResponseWriter, r *http.Request) {
	switch record, exact := s.find(r); {
	case exact:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "60") // Zenodo sends it with a success too
		_ = json.NewEncoder(w).Encode(describe(record))
	case record.ID != 0:
		http.Redirect(w, r, fmt.Sprint("/api/records/", record.ID), http.StatusFound)
	default:
		http.Error(w, `{"status": 404}`, http.StatusNotFound)
	}
}

type document struct {
	ID         int               `json:"id"`
	DOI        string            `json:"doi"`
	ConceptID  string            `json:"conceptrecid"`
	ConceptDOI string            `json:"conceptdoi"`
	Metadata   map[string]string `json:"metadata"`
	Files      []file            `json:"files"`
}

type file struct {
	Key      string `json:"key"`
	Size     int    `json:"size"`
	Checksum string `json:"checksum"`
}

func describe(record Record) document {
	doi := record.doi(record.ID)
	d := document{
		ID: record.ID, DOI: doi, ConceptID: strconv.Itoa(record.Concept), ConceptDOI: record.doi(record.Concept),
		Metadata: map[string]string{"doi": doi, "access_right": record.access(), "description": record.Description}, Files: []file{},
	}
	for name, content := range record.Files {
		if record.access() == "open" {
			d.Files = append(d.Files, file{name, len(content), fmt.Sprintf("md5:%x", md5.Sum([]byte(content)))})
		}
	}
	slices.SortFunc(d.Files, func(a, b file) int { return strings.Compare(a.Key, b.Key) })
	return d
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	record, exact := s.find(r)
	switch content, found := record.Files[r.PathValue("name")]; {
	case exact && record.access() != "open":
		http.Error(w, `{"status": 403}`, http.StatusForbidden)
	case exact && found:
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	default:
		http.Error(w, `{"status": 404}`, http.StatusNotFound)
	}
}
