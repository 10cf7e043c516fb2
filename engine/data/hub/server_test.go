package hub_test

import (
	"crypto/sha1" //nolint:gosec // git's hash
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	repo     = "hf://datasets/owner/name"
	token    = "hf_onlyForTheHubItself"
	pageSize = 2
)

// server is a hub with one private data set. As the real one does, it lists in pages, and sends Parquet
// files from another host. peer_test.go has huggingface_hub read from it.
type server struct {
	hub, storage *httptest.Server

	mu      sync.Mutex
	refs    map[string]string
	commits map[string]map[string]string
	// asked has the requests to the hub.
	asked []string
	// fault, if set, sees each request to the hub first, and says whether it has answered.
	fault func(http.ResponseWriter, *http.Request) bool
}

func serve(t *testing.T, files map[string]string) *server {
	s := &server{refs: map[string]string{}, commits: map[string]map[string]string{}}
	s.commit("main", files)
	routes := http.NewServeMux()
	routes.HandleFunc("/api/datasets/owner/name", s.atRevision(s.info))
	routes.HandleFunc("/api/datasets/owner/name/revision/{revision}", s.atRevision(s.info))
	routes.HandleFunc("/api/datasets/owner/name/tree/{revision}", s.atRevision(s.tree))
	routes.HandleFunc("/api/datasets/owner/name/tree/{revision}/{path...}", s.atRevision(s.tree))
	routes.HandleFunc("/datasets/owner/name/resolve/{revision}/{path...}", s.atRevision(s.resolve))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, 404, "RepoNotFound") })
	s.hub = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch s.asked = append(s.asked, r.Method+" "+r.RequestURI); {
		case s.fault != nil && s.fault(w, r):
		case r.Header.Get("Authorization") != "Bearer "+token:
			refuse(w, 401, "")
		default:
			routes.ServeHTTP(w, r)
		}
	}))
	s.storage = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if sent := r.Header.Get("Authorization"); sent != "" {
			t.Errorf("another host was sent %q", sent)
		}
		_, _ = fmt.Fprint(w, s.commits[r.FormValue("commit")][r.FormValue("path")])
	}))
	t.Cleanup(s.hub.Close)
	t.Cleanup(s.storage.Close)
	for name, value := range map[string]string{
		"HF_ENDPOINT": s.hub.URL, "HF_TOKEN": token, "HF_HOME": t.TempDir(), "HF_TOKEN_PATH": "",
		"HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	return s
}

// commit moves a ref to a new commit, and returns that.
func (s *server) commit(ref string, files map[string]string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	commit := fmt.Sprintf("%040x", 0xc0+len(s.commits))
	s.refs[ref], s.refs[commit], s.commits[commit] = commit, commit, files
	return commit
}

func (s *server) setFault(fault func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// requests returns those since it was last called.
func (s *server) requests() (asked []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked, s.asked = s.asked, nil
	return asked
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Error-Code", code)
	w.WriteHeader(status)
}

func (s *server) atRevision(handle func(w http.ResponseWriter, r *http.Request, commit string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		revision := r.PathValue("revision")
		if revision == "" {
			revision = "main"
		}
		if commit := s.refs[revision]; commit != "" {
			handle(w, r, commit)
		} else {
			refuse(w, 404, "RevisionNotFound")
		}
	}
}

func (*server) info(w http.ResponseWriter, _ *http.Request, commit string) {
	_ = json.NewEncoder(w).Encode(map[string]string{"id": "owner/name", "sha": commit})
}

func describe(name, content string) map[string]any {
	gitHash := func(text string) string {
		return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))) //nolint:gosec // git's hash
	}
	entry := map[string]any{"type": "file", "path": name, "size": len(content), "oid": gitHash(content)}
	if path.Ext(name) == ".parquet" {
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		entry["oid"], entry["lfs"] = gitHash(sum), map[string]any{"oid": sum, "size": len(content), "pointerSize": len(sum)}
	}
	return entry
}

func (s *server) tree(w http.ResponseWriter, r *http.Request, commit string) {
	folder, query := path.Clean(r.PathValue("path")), r.URL.Query()
	deep, _ := strconv.ParseBool(query.Get("recursive"))
	entries := map[string]any{}
	for name, content := range s.commits[commit] {
		for entry := describe(name, content); name != "."; name = path.Dir(name) {
			within := folder == "." || strings.HasPrefix(name, folder+"/")
			if path.Dir(name) == folder || deep && within {
				entries[name] = entry
			}
			entry = map[string]any{"type": "directory", "path": path.Dir(name), "size": 0, "oid": commit}
		}
	}
	if len(entries) == 0 {
		refuse(w, 404, "EntryNotFound")
		return
	}
	// Backwards, since the order of the rows must not hang on the hub's.
	names := slices.Sorted(maps.Keys(entries))
	slices.Reverse(names)
	from, _ := strconv.Atoi(query.Get("cursor"))
	var page []any
	for _, name := range names[from:min(from+pageSize, len(names))] {
		page = append(page, entries[name])
	}
	if from+pageSize < len(names) {
		query.Set("cursor", strconv.Itoa(from+pageSize))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.hub.URL, r.URL.EscapedPath(), query.Encode()))
	}
	_ = json.NewEncoder(w).Encode(page)
}

func (s *server) resolve(w http.ResponseWriter, r *http.Request, commit string) {
	name := r.PathValue("path")
	content, found := s.commits[commit][name]
	if !found {
		refuse(w, 404, "EntryNotFound")
		return
	}
	entry := describe(name, content)
	w.Header().Set("X-Repo-Commit", commit)
	if lfs, large := entry["lfs"].(map[string]any); large {
		w.Header().Set("X-Linked-Etag", fmt.Sprintf("%q", lfs["oid"]))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, s.storage.URL+"?"+url.Values{"commit": {commit}, "path": {name}}.Encode(), http.StatusFound)
		return
	}
	w.Header().Set("ETag", fmt.Sprintf("%q", entry["oid"]))
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = fmt.Fprint(w, content)
}
