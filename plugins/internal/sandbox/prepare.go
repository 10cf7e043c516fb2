package sandbox

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/tune"
	"github.com/jostle/jostle/plugins/internal/wasm"
	"github.com/jostle/jostle/plugins/internal/whole"
)

// revision is a hash of the code that prepares a module and of wazero's version, which a test keeps
// true. It names the cache's folder, so that no module runs under an older guard.
const revision = "7e64de0cdda5ec5e"

// prepared is a guarded module with its data, and the sha256 of the original.
type prepared struct {
	sum string
	*guard.Module
	data tune.Data
	// compilers is how many functions are compiled at once. With 0 the module is interpreted.
	compilers int
}

// prepare guards a module twice: as it is, so that a refusal speaks of what its author made, and
// then tuned. It takes the first of the tuned and the plain one that can be compiled, or else interpreted.
func prepare(module []byte, sum string) (prepared, error) {
	plain, err := guard.Rewrite(module)
	if err != nil {
		return prepared{}, err
	}
	choices := []prepared{{sum: sum, Module: plain}}
	if tuned, data, err := tune.Module(module); err == nil {
		if guarded, err := guard.Rewrite(tuned); err == nil {
			choices = slices.Insert(choices, 0, prepared{sum: sum, Module: guarded, data: data})
		}
	}
	for _, p := range choices {
		if p.compilers = p.Cost.Compilers(); p.compilers > 0 {
			return p, nil
		}
	}
	for _, p := range choices {
		if p.Cost.Interpretable() {
			return p, nil
		}
	}
	return prepared{}, guard.TooCostly(module, plain.Cost.Costliest)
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
	return filepath.Join(ownFolder(cacheDir), fmt.Sprintf("%08x-%d", crc32.ChecksumIEEE(module), len(module)))
}

func (p prepared) write(path string) error {
	out := wasm.AppendVector(make([]byte, crc32.Size), p.sum)
	out = wasm.AppendUint(wasm.AppendUint(out, p.compilers), min(p.Cost.Code, math.MaxInt32))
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
	p = prepared{sum: string(r.Vector()), compilers: int(r.U32()), Module: &guard.Module{Cost: guard.Cost{Code: int64(r.U32())}, Pages: r.U32()}}
	for range r.U32() {
		p.Imports = append(p.Imports, guard.Import{Namespace: string(r.Vector()), Name: string(r.Vector())})
	}
	p.Binary, p.data = r.Vector(), tune.Data{Address: r.U32(), Content: r.Vector()}
	return p, nil
}
