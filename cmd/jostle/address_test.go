package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestAddresses runs its scripts beside a hub on which every data set has two like files in every folder.
// The command `push` moves its branches to a commit that has no files.
func TestAddresses(t *testing.T) {
	content, err := os.ReadFile("../../engine/data/parquet/testdata/classes.parquet")
	if err != nil {
		t.Fatal(err)
	}
	first, second := strings.Repeat("a1", 20), strings.Repeat("b2", 20)
	var head atomic.Value
	head.Store(first)
	routes := http.NewServeMux()
	routes.HandleFunc("/api/datasets/{owner}/{name}/revision/main", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"sha":%q}`, head.Load())
	})
	routes.HandleFunc("/api/datasets/{owner}/{name}/tree/"+first+"/{folder}", func(w http.ResponseWriter, r *http.Request) {
		file := func(n int) string {
			return fmt.Sprintf(`{"type":"file","path":"%s/validation-%d.parquet","size":%d,"lfs":{"oid":"%x"}}`, r.PathValue("folder"), n, len(content), sha256.Sum256(content))
		}
		_, _ = fmt.Fprintf(w, "[%s,%s]", file(0), file(1))
	})
	routes.HandleFunc("/datasets/{owner}/{name}/resolve/"+first+"/", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	routes.HandleFunc("/api/datasets/owner/down/revision/main", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	hub := httptest.NewServer(routes)
	t.Cleanup(hub.Close)

	params := scriptParams(t, "testdata/address")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HF_ENDPOINT", hub.URL)
		env.Setenv("COMMIT", first)
		return setup(env)
	}
	params.Cmds["push"] = func(*testscript.TestScript, bool, []string) { head.Store(second) }
	testscript.Run(t, params)
}
