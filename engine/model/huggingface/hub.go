package huggingface

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jostle/jostle/engine/internal/hubenv"
	"github.com/jostle/jostle/engine/model/internal/reply"
)

const (
	hubTimeout      = 5 * time.Second
	maxHubRedirects = 5
)

// hubSource settles which commit a branch or tag means. As transformers does, it asks the hub, and
// falls back on the downloaded copy; that copy alone would hide a newly published model.
func hubSource(name, revision string, log func(string)) source {
	revision = cmp.Or(revision, "main")
	if hubenv.IsCommit(revision) {
		return source{Name: name, Revision: revision, content: revision}
	}
	ref := filepath.Join(hubFolder(name), "refs", revision)
	local, latest := readCommit(ref), ""
	if !hubenv.Offline() {
		if latest = askHub(name, revision); latest == "" && local != "" {
			log(fmt.Sprintf("the hub did not say what %s is now, so its downloaded commit %.7s is used", name, local))
		}
	}
	if local != "" && (latest == "" || latest == local) {
		return source{Name: name, Revision: local, content: local}
	}
	// Only a download by the branch's name records it for later use offline.
	return source{Name: name, Revision: revision, content: latest, ref: ref}
}

// askHub returns the commit of a revision, or nothing. The worker reports why a model is out of reach.
func askHub(name, revision string) string {
	response, err := callHub(http.MethodHead, name, revision, "config.json")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	if commit := response.Header.Get("X-Repo-Commit"); hubenv.IsCommit(commit) {
		return commit
	}
	return ""
}

// read returns a small file of a model's, from its folder, the downloads or the hub. The error matches
// fs.ErrNotExist only if the model is known to have no such file.
func (s source) read(file string) ([]byte, error) {
	if filepath.IsAbs(s.Name) {
		return os.ReadFile(filepath.Join(s.Name, file))
	}
	downloads := hubFolder(s.Name)
	if text, err := os.ReadFile(filepath.Join(downloads, "snapshots", s.content, file)); err == nil {
		return text, nil
	}
	if hasAny(filepath.Join(downloads, ".no_exist", s.content), file) {
		return nil, fs.ErrNotExist
	}
	if hubenv.Offline() || s.content == "" {
		return nil, errors.New("the hub is out of reach")
	}
	response, err := callHub(http.MethodGet, s.Name, s.content, file)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(io.LimitReader(response.Body, reply.MaxBytes))
	case http.StatusNotFound:
		return nil, fs.ErrNotExist
	}
	return nil, errors.New(response.Status)
}

func callHub(method, name, revision, file string) (*http.Response, error) {
	request, err := http.NewRequest(method, hubenv.Endpoint()+"/"+name+"/resolve/"+url.PathEscape(revision)+"/"+file, nil)
	if err != nil {
		return nil, err
	}
	if token := hubenv.Token(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{Timeout: hubTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// A renamed model redirects within the hub; the token goes nowhere else.
		elsewhere := next.URL.Scheme != request.URL.Scheme || next.URL.Host != request.URL.Host
		hasCommit := method == http.MethodHead && next.Response.Header.Get("X-Repo-Commit") != ""
		if elsewhere || hasCommit || len(via) > maxHubRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return client.Do(request)
}

func readCommit(ref string) string {
	text, _ := os.ReadFile(ref)
	if commit := strings.TrimSpace(string(text)); hubenv.IsCommit(commit) {
		return commit
	}
	return ""
}

func hubFolder(name string) string {
	return filepath.Join(hubenv.Cache(), "models--"+strings.ReplaceAll(name, "/", "--"))
}
