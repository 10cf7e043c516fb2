package suite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
)

const (
	maxIncludes     = 256
	maxIncludeDepth = 16
	// packName is the file that a folder is included by.
	packName = "pack.toml"
)

func includeKeys() []key {
	return []key{
		{name: "path", shape: text, doc: "A file of tests and plugins, or a folder that has a pack.toml."},
		{name: "url", shape: text, doc: "The address of a pack: oci://, or https:// with sha256."},
		{name: "sha256", shape: text, doc: "The SHA-256 that the pack must have."},
		{name: "key", shape: text, doc: "A public key, in PEM, whose cosign signature the pack must have."},
		{name: "token_env", shape: text, doc: "The environment variable that holds a token for an https url."},
		{name: "prefix", shape: text, doc: "Put before the name of each of the pack's tests."},
	}
}

// packKeys are those at the top of an included file.
func packKeys() []key {
	keys := slices.DeleteFunc(rootKeys(), func(k key) bool {
		return !slices.Contains([]string{"version", "name", "description", "plugins", "defaults", "test", "$schema"}, k.name)
	})
	return append(keys, key{name: "pack_version", shape: label}, key{name: "include", shape: textsOrTables})
}

// Include returns the document with the tests and plugins of all that it includes. Of the catalogue
// it uses ReadFile, Fetch and Perturbations, and keeps the first two for Plugins. Compile includes by
// itself: call this first to Set a key of an included test, or to get included and signed plugins.
// An error is of type Mistakes.
func (d *Document) Include(catalogue Catalogue) (*Document, error) {
	if d.included != nil && d.root.Fields["include"] == nil {
		return d, nil
	}
	in := &includer{
		included: &included{readFile: catalogue.ReadFile, fetch: catalogue.Fetch, files: map[string]packFile{}},
		done:     map[string]*contents{}, sealed: map[string]*sealedPack{}, open: []string{filepath.Clean(d.root.File)},
	}
	if earlier := d.included; earlier != nil {
		in.packs, in.files, in.warnings = slices.Clone(earlier.packs), maps.Clone(earlier.files), slices.Clone(earlier.warnings)
	}
	whole := *d
	whole.included = in.included
	if d.root.Fields["include"] == nil {
		return &whole, nil
	}
	own := in.read(d.root, "", packKeys(), d.root.Keys...)
	all := in.gather(own)
	if err := in.err(); err != nil {
		return nil, err
	}
	whole.root = all.replaceIn(d.root)
	if len(in.sealed) > 0 {
		in.refuseShadows(all, catalogue.Perturbations)
		in.refuseEscapes(&whole, catalogue.Perturbations)
	}
	if err := in.err(); err != nil {
		return nil, err
	}
	return &whole, nil
}

type includer struct {
	collector
	*included
	// done has the files that were read, and open those that are being read, the outermost first.
	done   map[string]*contents
	open   []string
	sealed map[string]*sealedPack
	// entries counts the items of every include.
	entries int
}

// gather returns what a file includes, with its own tests and plugins laid over that.
func (in *includer) gather(file fields) *contents {
	all := &contents{plugins: source.NewTable(file.at.Origin, 0)}
	for _, entry := range get[[]*source.Node](file, "include") {
		if in.entries++; in.entries > maxIncludes {
			in.mistake(entry, "the suite has more than %d includes, which is the limit", maxIncludes)
			break
		}
		if part := in.entry(entry); part != nil {
			in.add(all, part, entry)
		}
	}
	in.layTests(all, get[[]*source.Node](file, "test"))
	in.layPlugins(all, file.table("plugins"))
	return all
}

// entry returns nil after a mistake.
func (in *includer) entry(at *source.Node) *contents {
	if at.Kind != source.Table {
		written, name := readText(at).(string), "path"
		if strings.Contains(written, "://") {
			name = "url"
		}
		table := source.NewTable(at.Origin, at.Line)
		table.Put(name, at)
		at = table
	}
	before := in.count
	f := in.read(at, " in include", includeKeys())
	if in.sealedAt(at) != nil {
		in.allowOnly(at, sealedIncludeKeys)
	}
	if (f.text("path") == "") == (f.text("url") == "") && in.count == before {
		in.mistake(at, "an include needs exactly one of path and url")
	}
	if in.checkAddress(f, "pack"); in.count > before {
		return nil
	}
	found, err := in.locate(f)
	if err != nil {
		in.mistake(at, "include: %v", err)
		return nil
	}
	return in.file(at, found).withPrefix(f.text("prefix"))
}

// located is a file that is ready to be parsed.
type located struct {
	packFile
	name    string
	content []byte
}

func (in *includer) locate(f fields) (located, error) {
	written := f.text("path")
	if name, isBundled := strings.CutPrefix(written, bundledPrefix); isBundled {
		artifact, err := bundledPack(name)
		return in.seal(written, artifact), err
	}
	if f.has("url") || f.has("key") || f.has("sha256") {
		name, artifact, err := in.obtain(f, sdk.Reference{})
		return in.seal(name, artifact), err
	}
	if strings.HasSuffix(written, ".tar.gz") || strings.HasSuffix(written, ".tgz") {
		return located{}, fmt.Errorf(`an archive needs sha256 or key, as in { path = %q, sha256 = "..." }`, written)
	}
	if !slices.Contains([]string{".toml", ".json", ".jsonc"}, strings.ToLower(path.Ext(written))) {
		written = strings.TrimSuffix(written, "/") + "/" + packName
	}
	at := f.nodes["path"]
	name, content, err := in.readAt(at, written)
	found := located{name: name, content: content}
	if found.sealed = in.sealedAt(at); found.sealed != nil {
		found.path = strings.TrimPrefix(name, found.sealed.name+"/")
	}
	return found, err
}

// seal returns the main file of an artifact, which may be nil after an error.
func (in *includer) seal(name string, artifact *sdk.Artifact) located {
	if artifact == nil {
		return located{}
	}
	// The name is how a node is traced to its pack, so no two packs share one, nor a pack and a file on the disk.
	if other := in.sealed[name]; !isAddress(name) && !strings.HasPrefix(name, bundledPrefix) || other != nil && other.Digest != artifact.Digest {
		name += "@" + artifact.Digest[:min(len(artifact.Digest), len("sha256:")+12)]
	}
	if in.sealed[name] == nil {
		in.sealed[name] = &sealedPack{name: name, Artifact: artifact}
	}
	pack := in.sealed[name]
	return located{packFile{pack, pack.Main}, pack.nameOf(pack.Main), pack.Files[pack.Main]}
}

// file returns nil after a mistake that leaves nothing to include.
func (in *includer) file(entry *source.Node, found located) *contents {
	if i := slices.Index(in.open, found.name); i >= 0 {
		in.mistake(entry, "the includes go in a circle: %s includes %s", strings.Join(in.open[i:], " includes "), found.name)
		return nil
	}
	if all, done := in.done[found.name]; done {
		return all
	}
	if len(in.open) > maxIncludeDepth {
		in.mistake(entry, "includes nest more than %d deep, which is the limit; do they go in a circle?", maxIncludeDepth)
		return nil
	}
	root, problem := source.Parse(source.Origin{File: found.name, Dir: filepath.Dir(found.name)}, found.content)
	if problem != nil {
		in.mistake(&source.Node{Origin: source.Origin{File: found.name}, Line: problem.Line}, "%s", problem.Message)
		return nil
	}
	in.files[found.name] = found.packFile
	f := in.readPack(root)
	in.note(f, found)
	in.open = append(in.open, found.name)
	all := in.gather(f)
	if in.count == 0 && len(all.tests)+len(all.plugins.Keys) == 0 {
		in.mistake(entry, "%s has no tests and no plugins", found.name)
	}
	in.open, in.done[found.name] = in.open[:len(in.open)-1], all
	return all
}

// readPack checks the top of an included file, and gives its tests its defaults.
func (in *includer) readPack(root *source.Node) fields {
	keys, others := packKeys(), keyNames(rootKeys())
	if version := root.Fields["version"]; version != nil && readWhole(version) != 1 {
		in.mistake(version, "version is that of the suite language, 1; a pack gives its own as pack_version")
		root.Put("version", nil)
	}
	for _, name := range root.Keys {
		if slices.Contains(others, name) && !slices.Contains(keyNames(keys), name) {
			in.mistake(root.Fields[name], "an included file brings only tests and plugins, so it cannot have %s; that belongs in the suite", name)
		}
	}
	f := in.read(root, " in an included file", keys, others...)
	defaults := in.read(f.table("defaults"), " in [defaults]", defaultKeys())
	for _, test := range get[[]*source.Node](f, "test") {
		giveDefaults(test, defaults)
	}
	if in.sealedAt(root) != nil {
		in.checkSealed(f)
	}
	return f
}

func (in *includer) note(f fields, found located) {
	pack := Pack{Source: found.name, Version: f.text("pack_version"), Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(found.content))}
	if sealed := found.sealed; sealed != nil {
		if found.path != sealed.Main {
			return // the artifact's digest covers it
		}
		pack.Source, pack.Digest, pack.Version = sealed.name, sealed.Digest, cmp.Or(pack.Version, tagOf(sealed.name))
	}
	pack.Name = cmp.Or(f.text("name"), pack.Source)
	in.packs = append(in.packs, pack)
}
