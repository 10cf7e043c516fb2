package packed

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAListComesBackWholeAndIsPackedByItsName(t *testing.T) {
	dir, text := t.TempDir(), strings.Repeat("café: cafe\n", 10_000)
	for name, wantSmaller := range map[string]bool{"list.txt": false, "list.txt.gz": true} {
		if err := Write(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
		if stored, _ := os.ReadFile(filepath.Join(dir, name)); (len(stored) < len(text)) != wantSmaller {
			t.Errorf("%s stores %d bytes of %d", name, len(stored), len(text))
		}
		if MustRead(os.DirFS(dir), name) != text {
			t.Errorf("%s came back changed", name)
		}
	}
}
