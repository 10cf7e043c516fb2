package plugins

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/jostle/jostle/plugins/internal/egress"
	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/whole"
)

const (
	downloadTimeout = 5 * time.Minute
	// maxFileBytes caps a module or a config_file before it is looked at.
	maxFileBytes = 256 << 20
)

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// fetch returns a module, and a function that gives its sha256 or fails if the spec pins another.
func (h Host) fetch(ctx context.Context, spec *Spec) (binary []byte, verify func() (string, error), err error) {
	want := strings.ToLower(spec.SHA256)
	if decoded, err := hex.DecodeString(want); want != "" && (err != nil || len(decoded) != sha256.Size) {
		return nil, nil, errors.New("sha256 must be 64 hexadecimal digits; `jostle plugin inspect` prints it")
	}
	switch path, url, source := spec.Path != "", spec.URL != "", spec.Source != ""; {
	case path && !url && !source:
		if binary, err = h.read(spec, spec.Path); err == nil && isSourceCode(spec.Path, binary) {
			err = fmt.Errorf("%s is not a WebAssembly module; name the folder of a Go, Rust or TypeScript plugin, or start any other program as a `command`", spec.Path)
		}
	case url && !path && !source:
		binary, err = h.download(ctx, spec, want)
	case source && !path && !url && h.Build == nil:
		err = errors.New("this program does not build plugins from `source`; run `jostle plugin build`, and give the file as `path`")
	case source && !path && !url:
		binary, err = h.Build(ctx, spec.Source, h.cached("built"))
	default:
		err = errors.New("give exactly one of `path`, `url` and `source`")
	}
	if err != nil {
		return nil, nil, err
	}
	return binary, sync.OnceValues(func() (string, error) {
		sum := digest(binary)
		if want != "" && sum != want {
			return "", fmt.Errorf("the module's sha256 is %s, not the pinned %s; if you trust the new file, pin that", sum, want)
		}
		return sum, nil
	}), nil
}

func isSourceCode(path string, content []byte) bool {
	return slices.Contains([]string{".go", ".rs", ".ts", ".js", ".py"}, filepath.Ext(path)) && utf8.Valid(content)
}

func (h Host) read(spec *Spec, path string) ([]byte, error) {
	if content, fetched := spec.Files[path]; fetched {
		return content, nil
	}
	if h.ReadFile != nil {
		return h.ReadFile(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file, or build the folder with `source` or `jostle plugin build`", path)
	} else if err == nil {
		content.Grow(int(min(info.Size(), maxFileBytes)) + bytes.MinRead)
	}
	if _, err := content.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileBytes>>20)
	}
	return content.Bytes(), nil
}

// download keeps a module under its sha256, so that later runs need neither network nor token.
func (h Host) download(ctx context.Context, spec *Spec, sum string) ([]byte, error) {
	if sum == "" {
		return nil, errors.New("`url` needs `sha256`; `jostle plugin inspect` prints it")
	}
	dir := h.cached("downloads")
	kept := filepath.Join(dir, sum+".wasm")
	if dir != "" {
		if binary, err := os.ReadFile(kept); err == nil && digest(binary) == sum {
			return binary, nil
		}
	}
	if h.HTTP == nil {
		return nil, errors.New("this program does not download plugins; give the file as `path`, or set HTTP in its plugins.Host to web.Client()")
	}
	token := h.getenv(spec.TokenEnv)
	if spec.TokenEnv != "" && token == "" {
		return nil, fmt.Errorf("the variable %s, which `token_env` names, is not set", spec.TokenEnv)
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	binary, err := egress.Download(ctx, h.HTTP, spec.URL, token, guard.MaxModuleBytes)
	if err == nil && dir != "" && digest(binary) == sum {
		// A cache that cannot be written only costs the next run a download.
		_ = whole.Write(kept, binary)
	}
	return binary, err
}

func (h Host) getenv(name string) string {
	if h.Getenv == nil || name == "" {
		return ""
	}
	return strings.TrimSpace(h.Getenv(name))
}
