package sandbox

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
	"github.com/jostle/jostle/plugins/internal/wasm"
	"github.com/jostle/jostle/plugins/internal/whole"
)

// revision is a hash of the code that prepares a module, which a test keeps true. It names the
// cache's folder, so that no module runs under an older guard.
const revision = "cdd6b4d2f4e75292"

// prepared is a guarded module with its data, and the sha256 of the original.
type prepared struct {
	sum string
	*guard.Module
	data tune.Data
}

// prepare guards a module twice: as it is, so that a refusal speaks of what its author made, and
// then tuned. One that tuning takes past the guard's caps runs untuned.
func prepare(module []byte, sum string) (prepared, error) {
	plain, err := guard.Rewrite(module)
	if err != nil {
		return prepared{}, err
	}
	if tuned, data, err := tune.Module(module); err == nil {
		if guarded, err := guard.Rewrite(tuned); err == nil {
			return prepared{sum, guarded, data}, nil
		}
	}
	return prepared{sum: sum, Module: plain}, nil
}

// privateDir returns "" for a folder that others can write to, since what it holds is run unchecked.
func privateDir(dir string) string {
	if dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	if info, err := os.Stat(dir); err != nil || !isPrivate(info) {
		return ""
	}
	return dir
}

// preparedPath names a file by a checksum, which is quick and which two modules may share.
func preparedPath(cacheDir string, module []byte) string {
	if cacheDir == "" {
		return ""
	}
	return filepath.Join(cacheDir, "guarded-"+revision, fmt.Sprintf("%08x-%d", crc32.ChecksumIEEE(module), len(module)))
}

func (p prepared) write(path string) error {
	out := wasm.AppendVector(make([]byte, crc32.Size), p.sum)
	out = wasm.AppendUint(wasm.AppendUint(out, p.Pages), len(p.Imports))
	for _, imported := range p.Imports {
		out = wasm.AppendVector(wasm.AppendVector(out, imported.Namespace), imported.Name)
	}
	out = wasm.AppendVector(wasm.AppendUint(wasm.AppendVector(out, p.Binary), p.data.Address), p.data.Content)
	binary.LittleEndian.PutUint32(out, crc32.ChecksumIEEE(out[crc32.Size:]))
	return whole.Write(path, out)
}

func readPrepared(path string) (p prepared, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	defer wasm.Catch(&err)
	r := wasm.Reader{Rest: content}
	if checksum := binary.LittleEndian.Uint32(r.Take(crc32.Size)); checksum != crc32.ChecksumIEEE(r.Rest) {
		return p, wasm.ErrTruncated
	}
	p = prepared{sum: string(r.Vector()), Module: &guard.Module{Pages: r.U32()}}
	for range r.U32() {
		p.Imports = append(p.Imports, guard.Import{Namespace: string(r.Vector()), Name: string(r.Vector())})
	}
	p.Binary, p.data = r.Vector(), tune.Data{Address: r.U32(), Content: r.Vector()}
	return p, nil
}
