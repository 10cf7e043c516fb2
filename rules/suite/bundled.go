package suite

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"strings"

	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/sdk"
)

const bundledPrefix = "jostle:"

//go:embed packs/*.toml
var bundled embed.FS

func bundledPack(name string) (*sdk.Artifact, error) {
	if content, err := bundled.ReadFile("packs/" + name + ".toml"); err == nil {
		return &sdk.Artifact{Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(content)), Files: map[string][]byte{"": content}}, nil
	}
	entries, _ := bundled.ReadDir("packs")
	var names []string
	for _, entry := range entries {
		names = append(names, bundledPrefix+strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return nil, fmt.Errorf("unknown bundled pack %q%s", bundledPrefix+name, near.Hint(bundledPrefix+name, names))
}
