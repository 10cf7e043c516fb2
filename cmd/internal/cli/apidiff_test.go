//go:build integration

package cli

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

// release is the commit of the latest release. It is read from git, since export data, the only
// stored form that apidiff takes, can be read for just two releases of Go.
const release = "35ac855"

func TestProgramsForTheReleaseStillCompile(t *testing.T) {
	dir := t.TempDir()
	archive := filepath.Join(dir, "release.tar")
	for _, args := range [][]string{{"git", "-C", "../../..", "archive", "-o", archive, release}, {"tar", "-xf", archive, "-C", dir}} {
		if said, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("the release cannot be taken from git's history: %v: %s", err, said)
		}
	}
	path := strings.TrimSuffix(module, "/")
	released, current := publicPackages(dir), publicPackages(".")
	if len(released) == 0 {
		t.Fatal("the release has no packages")
	}
	changes := apidiff.ModuleChanges(&apidiff.Module{Path: path, Packages: released}, &apidiff.Module{Path: path, Packages: current}).Changes
	for _, change := range changes {
		if !change.Compatible && !raisesVersion(change) {
			t.Error(change.Message)
		}
	}
}

// raisesVersion reports whether a format's version has risen, which is no break.
func raisesVersion(change apidiff.Change) bool {
	values := regexp.MustCompile(`\bVersion: value changed from (\d+) to (\d+)$`).FindStringSubmatch(change.Message)
	return values != nil && must(strconv.Atoi(values[2])) > must(strconv.Atoi(values[1]))
}
