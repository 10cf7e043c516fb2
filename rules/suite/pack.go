package suite

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/jostle/jostle/rules/internal/source"
	"github.com/jostle/jostle/sdk"
)

// Pack is a file or an artifact that a suite includes, directly or through another.
type Pack struct {
	// Name is the pack's own, or else its Source: a path, or an address without credentials.
	Name, Source string
	// Version is its pack_version, or else its tag. It may be empty.
	Version string
	// Digest is sha256:HEX, of the manifest in a registry and else of the file.
	Digest string
}

// included is what Include leaves on a document. It does not change after that.
type included struct {
	readFile func(path string) ([]byte, error)
	fetch    func(sdk.Reference) (*sdk.Artifact, error)
	packs    []Pack
	// files has each included file under the name that its nodes carry.
	files    map[string]packFile
	warnings []string
}

// packFile is an included file. One on the disk has no sealed pack.
type packFile struct {
	sealed *sealedPack
	// path is the file's path within the sealed pack.
	path string
}

// sealedAt returns the pack from elsewhere that a value was written in, or nil.
func (in *included) sealedAt(at *source.Node) *sealedPack {
	if in == nil {
		return nil
	}
	return in.files[at.File].sealed
}

// Packs lists what Include brought in.
func (d *Document) Packs() []Pack {
	if d.included == nil {
		return nil
	}
	return slices.Clone(d.included.packs)
}

// readNamed reads a file whose path is written at a node.
func (c *compiler) readNamed(at *source.Node, written string) ([]byte, error) {
	if c.included.sealedAt(at) == nil {
		return c.readFile(at.Path(written))
	}
	_, content, err := c.included.readAt(at, written)
	c.files = append(c.files, sha256.Sum256(content))
	return content, err
}

// readForExpression takes a path as relative to the included file that holds the expression, or else to the suite.
func (c *compiler) readForExpression(written string) ([]byte, error) {
	if c.included == nil {
		return c.readFile(c.root.at.Path(written))
	}
	at := cmp.Or(c.expressionAt, c.root.at)
	if _, isIncluded := c.included.files[at.File]; !isIncluded {
		at = c.root.at
	}
	return c.readNamed(at, written)
}

func (c *compiler) notePacks() {
	c.suite.Packs = c.included.packs
	c.suite.Warnings = append(c.suite.Warnings, c.included.warnings...)
}
