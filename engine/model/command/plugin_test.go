//go:build unix

package command

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/plugins"
)

// hanging describes itself, and then waits on a child of its own that holds the pipe `alive` open.
const hanging = `read line
echo '{"id": 1, "output": {"checks": [{"name": "wait", "result": "bool"}]}}'
read line
sleep 60 > alive &
wait`

func TestAHangingPluginLeavesNoChild(t *testing.T) {
	for name, timeout := range map[string]time.Duration{"timeout": 2 * time.Second, "close": time.Hour} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			spec := plugins.Spec{Name: "slow", Command: []string{"sh", "-c", "mkfifo alive\n" + hanging}, Dir: dir, Timeout: timeout}
			plugin, err := plugins.Host{Start: StartPlugin}.Load(t.Context(), spec)
			if err != nil {
				t.Fatal(err)
			}
			defer plugin.Close()
			failed := make(chan error)
			go func() {
				_, err := plugin.Offer.Checks[0].Call(context.Background(), nil)
				failed <- err
			}()
			alive, err := os.Open(filepath.Join(dir, "alive"))
			if err != nil {
				t.Fatal(err)
			}
			defer alive.Close()
			if name == "close" {
				_ = plugin.Close()
			}
			err = <-failed
			explained := err != nil && strings.Contains(err.Error(), "plugin slow: its program gave no answer within 2s")
			if !errors.Is(err, plugins.ErrFault) || explained != (name == "timeout") {
				t.Errorf("got %v", err)
			}
			_ = alive.SetReadDeadline(time.Now().Add(30 * time.Second))
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("the program's child is still there: %v", err)
			}
		})
	}
}
