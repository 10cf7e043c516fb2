//go:build integration

package hub_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The hub's own client must get from the test server what jostle does, and make each request that jostle makes.
func TestHuggingFacesClientAgrees(t *testing.T) {
	s := serveLayout(t)
	args := []string{"testdata/peer.py"}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		args = append(args, repo+pattern)
	}
	peer := exec.Command("python", args...)
	peer.Env, peer.Stderr = append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1", "HF_HUB_DISABLE_PROGRESS_BARS=1"), os.Stderr
	output, err := peer.Output()
	var contents map[string][]string
	if err == nil {
		err = json.Unmarshal(output, &contents)
	}
	if err != nil {
		t.Fatal(err)
	}
	theirs, u := s.requests(), newUser(t)
	for pattern := range patterns {
		u.gets(repo+pattern, contents[repo+pattern]...)
	}
	for _, request := range s.requests() {
		// For a file in storage, their client reads the redirect with HEAD.
		if !slices.Contains(theirs, request) && !slices.Contains(theirs, strings.Replace(request, "GET", "HEAD", 1)) {
			t.Errorf("huggingface_hub made no request %s", request)
		}
	}
}
