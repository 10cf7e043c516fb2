// Package packed reads and writes word lists. A list whose name ends in .gz is stored compressed:
// the long generated ones are, since every program that embeds the engine carries them.
package packed

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

func isPacked(name string) bool { return path.Ext(name) == ".gz" }

// MustRead returns the text of a list. It panics on failure, since lists are embedded and tests read them all.
func MustRead(files fs.FS, name string) string {
	text, err := read(files, name)
	if err != nil {
		panic(err)
	}
	return text
}

func read(files fs.FS, name string) (string, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil || !isPacked(name) {
		return string(content), err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, unpacker)
	return text.String(), err
}

// Write stores a list.
func Write(name string, text []byte) error {
	if !isPacked(name) {
		return os.WriteFile(name, text, 0o644)
	}
	var content bytes.Buffer
	packer := gzip.NewWriter(&content)
	_, err := packer.Write(text)
	return errors.Join(err, packer.Close(), os.WriteFile(name, content.Bytes(), 0o644))
}
