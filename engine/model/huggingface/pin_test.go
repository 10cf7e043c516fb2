package huggingface

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/model/internal/modeltest"
	"github.com/jostle/jostle/sdk"
)

func write(t *testing.T, content string, path ...string) {
	t.Helper()
	name := filepath.Join(path...)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// fakeHub puts a loopback server and an empty folder in the place of the hub and its cache.
func fakeHub(t *testing.T, handle http.HandlerFunc) (server *modeltest.Server, cache string) {
	server, cache = modeltest.Serve(t, handle), t.TempDir()
	for name, value := range map[string]string{
		"HF_ENDPOINT": server.URL, "HF_HUB_CACHE": cache, "HF_TOKEN": "hf_test",
		"HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	return server, cache
}

func find(t *testing.T, dir string, params sdk.Params) sources {
	t.Helper()
	found, err := findSources(params, dir, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWhichCommitANameMeans(t *testing.T) {
	old, latest := strings.Repeat("a", 40), strings.Repeat("b", 40)
	for name, c := range map[string]struct {
		hub, downloaded, revision, offline string
		content, loads                     string
	}{
		"up to date":          {hub: latest, downloaded: latest, content: latest, loads: latest},
		"newly published":     {hub: latest, downloaded: old, content: latest, loads: "main"},
		"first use":           {hub: latest, content: latest, loads: "main"},
		"hub is silent":       {downloaded: old, content: old, loads: old},
		"offline":             {hub: latest, downloaded: old, offline: "1", content: old, loads: old},
		"a commit is given":   {hub: latest, revision: old, content: old, loads: old},
		"a tag is not a main": {downloaded: old, revision: "v2", loads: "v2"},
		"unknown":             {loads: "main"},
	} {
		t.Run(name, func(t *testing.T) {
			_, cache := fakeHub(t, modeltest.Reply(200, "", "X-Repo-Commit", c.hub))
			t.Setenv("HF_HUB_OFFLINE", c.offline)
			write(t, c.downloaded, cache, "models--org--model", "refs", "main")
			found := find(t, t.TempDir(), sdk.Params{"name": "org/model", "revision": c.revision})
			if found.model.content != c.content || found.model.Revision != c.loads || found.tokenizer != found.model || found.pinned() != (c.content != "") {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestTheTokenFollowsARedirectOnlyWithinTheHub(t *testing.T) {
	other := modeltest.Serve(t, modeltest.Reply(200, ""))
	hub, _ := fakeHub(t, func(w http.ResponseWriter, r *http.Request) {
		target := other.URL
		if strings.HasPrefix(r.URL.Path, "/old/") {
			target = "/org/new/resolve/main/config.json"
		}
		http.Redirect(w, r, target, http.StatusTemporaryRedirect)
	})
	find(t, t.TempDir(), sdk.Params{"name": "old"})
	if last, _ := hub.Last(); !strings.HasPrefix(last.URL.Path, "/org/new/") || last.Header.Get("Authorization") != "Bearer hf_test" {
		t.Errorf("the hub last got %v", last)
	}
	if last, _ := other.Last(); last != nil {
		t.Error("the other server was called")
	}
}

func TestAFolderIsKnownByItsContent(t *testing.T) {
	dir := t.TempDir()
	content := func(weights, checkpoint string) string {
		write(t, "{}", dir, "m", "config.json")
		write(t, weights, dir, "m", "model.safetensors")
		write(t, checkpoint, dir, "m", "checkpoint-5", "model.safetensors")
		return find(t, dir, sdk.Params{"path": "m"}).model.content
	}
	if first, retrained, again := content("1", "x"), content("2", "x"), content("1", "y"); first == retrained || first != again {
		t.Errorf("hashes: %s, %s, %s", first, retrained, again)
	}
	write(t, "{}", dir, "m", "adapter_config.json")
	if find(t, dir, sdk.Params{"path": "m"}).pinned() {
		t.Error("an adapter is pinned without its base model")
	}
}

func TestAFolderWithoutATokenizerUsesThatOfName(t *testing.T) {
	fakeHub(t, modeltest.Reply(404, ""))
	dir, params := t.TempDir(), sdk.Params{"path": "m", "name": "org/base"}
	write(t, "{}", dir, "m", "config.json")
	if got := find(t, dir, params); got.tokenizer.Name != "org/base" || got.model.Name != filepath.Join(dir, "m") {
		t.Errorf("got %+v", got)
	}
	write(t, "{}", dir, "m", "tokenizer.json")
	if got := find(t, dir, params); got.tokenizer != got.model {
		t.Errorf("got %+v", got)
	}
}

func TestWrongSettings(t *testing.T) {
	fakeHub(t, modeltest.Reply(404, ""))
	t.Setenv("PATH", t.TempDir())
	for says, params := range map[string]sdk.Params{
		"needs name":                        {},
		"is not a folder":                   {"path": "missing"},
		"has no config.json":                {"path": "."},
		"neither a folder nor a name":       {"name": "./missing"},
		"does not fit the task":             {"name": "m", "kind": "speech"},
		"tokens go in label_tokens":         {"name": "m", "label_ids": map[string]any{"yes": "▁1"}},
		"use label_ids":                     {"name": "m", "kind": "classifier", "label_tokens": map[string]any{"yes": "a"}},
		"-m pip install torch transformers": {"name": "m"},
		"does not run as Python":            {"name": "m", "python": "venv/bin/python"},
	} {
		model, err := modeltest.New(t, Adapter(), sdk.Setup{Params: params})
		if err == nil {
			err = model.Start(t.Context())
		}
		modeltest.Says(t, err, says)
	}
}

func TestOnlyAModelWithAPrefixLosesItsCachedAnswers(t *testing.T) {
	files := map[string]string{
		"/t5/resolve/c/config.json":                       `{"task_specific_params": {"summarization": {"prefix": "summarize: "}}}`,
		"/e5/resolve/c/config_sentence_transformers.json": `{"default_prompt_name": "query", "prompts": {"query": "query: "}}`,
		"/st/resolve/c/config_sentence_transformers.json": `{"default_prompt_name": null, "prompts": {"query": "query: "}}`,
	}
	fakeHub(t, func(w http.ResponseWriter, r *http.Request) {
		if files[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, files[r.URL.Path])
	})
	firstRelease := fmt.Sprintf("%x", sha256.Sum256([]byte("749578b0b4d250b75c0df80fe25ebada9b87fa0f27de6b3fd4187615fa941c5a v c c c\n")))
	for _, c := range []struct {
		name           string
		setup          sdk.Setup
		answersAsFirst bool
	}{
		{"t5", sdk.Setup{Task: "summarization"}, false},
		{"t5", sdk.Setup{Task: "summarization", Prompted: true}, true},
		{"t5", sdk.Setup{Task: "generation"}, true},
		{"e5", sdk.Setup{Task: "similarity"}, false},
		{"st", sdk.Setup{Task: "similarity"}, true},
		{"bert", sdk.Setup{Task: "similarity"}, true},
	} {
		part := source{Name: c.name, content: "c"}
		if got := identity(c.setup, interpreter{versions: "v"}, sources{part, part, part}); (got == firstRelease) != c.answersAsFirst {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAChangeToTheWorkerIsWeighed(t *testing.T) {
	const weighed = "8756344b047e4d0f70e6a608d3bd47adea97843774a784c21699c3e26c8139d5"
	if hash, _ := hashFolder(workerFiles); hash != weighed {
		t.Errorf("the worker has changed. If any answer can change with it, change identity or workerRevision; then set weighed to %s", hash)
	}
}
