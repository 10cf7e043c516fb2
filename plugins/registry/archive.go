package registry

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// maxArchiveBytes caps a download, and the files of a pack together.
	maxArchiveBytes = 128 << 20
	maxPackFiles    = 1000
	packName        = "pack.toml"
)

func isArchive(content []byte) bool { return bytes.HasPrefix(content, []byte{0x1f, 0x8b}) }

// Archive returns a pack's files, by paths with slashes, as a .tar.gz that has no dates or owners.
func Archive(files map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := w.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}); err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(w.Close(), compressed.Close()); err != nil {
		return nil, err
	}
	return archive.Bytes(), nil
}

// unpack reads an archive into memory. Nothing is written to the disk, and it may hold only plain files.
func unpack(archive []byte) (files map[string][]byte, main string, err error) {
	compressed, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, "", damaged(err)
	}
	stream := &io.LimitedReader{R: compressed, N: maxArchiveBytes}
	files, err = readFiles(tar.NewReader(stream))
	if stream.N <= 0 {
		err = tooLarge("the pack", maxArchiveBytes)
	}
	if err != nil {
		return nil, "", err
	}
	return withoutTopFolder(files)
}

func damaged(err error) error { return fmt.Errorf("the pack's archive is damaged: %w", err) }

func readFiles(r *tar.Reader) (map[string][]byte, error) {
	files, room := map[string][]byte{}, int64(maxArchiveBytes)
	for {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, damaged(err)
		}
		name := path.Clean(header.Name)
		// A sparse file is larger than its part of the stream.
		room -= min(header.Size, maxArchiveBytes+1)
		switch _, twice := files[name]; {
		case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case !fs.ValidPath(name) || strings.Contains(name, `\`):
			return nil, fmt.Errorf("the path %q leaves the pack", header.Name)
		case header.Typeflag != tar.TypeReg:
			return nil, fmt.Errorf("%q is a link or a device, and a pack holds only plain files", header.Name)
		case twice:
			return nil, fmt.Errorf("the pack holds %q twice", name)
		case len(files) == maxPackFiles:
			return nil, fmt.Errorf("the pack has more than %d files, which is the limit", maxPackFiles)
		case room < 0:
			return nil, tooLarge("the pack", maxArchiveBytes)
		}
		if files[name], err = io.ReadAll(r); err != nil {
			return nil, damaged(err)
		}
	}
}

// withoutTopFolder also accepts what tar makes of a folder: every file under its name.
func withoutTopFolder(files map[string][]byte) (map[string][]byte, string, error) {
	if _, found := files[packName]; found {
		return files, packName, nil
	}
	inner, tops := map[string][]byte{}, map[string]bool{}
	for name, content := range files {
		top, rest, _ := strings.Cut(name, "/")
		inner[rest], tops[top] = content, true
	}
	if _, found := inner[packName]; !found || len(tops) != 1 {
		return nil, "", errors.New("the archive has no " + packName + " at its top")
	}
	return inner, packName, nil
}
