//go:build unix

package load

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestStreamsSurviveOneAnotherAndAReload(t *testing.T) {
	dir := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", dir, "../../../cmd/jostle").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	l, err := New(filepath.Join(dir, "jostle"), dir)
	if err != nil {
		t.Fatal(err)
	}
	result, err := l.Run(100, time.Second, 20*time.Millisecond)
	if stopErr := l.Stop(); err != nil || stopErr != nil {
		t.Fatalf("the load ended with %v, and the server with %v", err, stopErr)
	}
	for _, fault := range result.Faults {
		t.Error(fault)
	}
	if result.Reloads == 0 || len(result.Streams) != len(Fates) || result.GoroutinesAfterward > result.GoroutinesBefore {
		t.Errorf("got %+v", result)
	}
}
