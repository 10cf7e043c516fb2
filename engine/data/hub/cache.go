package hub

import (
	"crypto/sha1" //nolint:gosec // git names a file by it
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// cache is the folder of one data set on one hub. Its files are named by hashes, so that no name from
// a suite or a server becomes a path.
type cache string

func cacheOf(dir string, endpoint *url.URL, repo string) cache {
	return cache(filepath.Join(dir, strings.ReplaceAll(repo, "/", "--")+"-"+hashOf(endpoint.Host, endpoint.Path, repo)[:8]))
}

func hashOf(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// pathOf goes by content, so a file that a new commit leaves alone is not downloaded again.
func (c cache) pathOf(file entry) string {
	return filepath.Join(string(c), hashOf(file.OID, file.LFS.OID))
}

func (c cache) snapshotPath(a address) string {
	return filepath.Join(string(c), hashOf(a.revision, a.path)+".json")
}

func (c cache) has(file entry) bool {
	info, err := os.Stat(c.pathOf(file))
	return err == nil && info.Size() == file.Size
}

// recall returns what an address last stood for, if all of that is still there.
func (c cache) recall(a address) (s snapshot, ok bool) {
	text, err := os.ReadFile(c.snapshotPath(a))
	if err != nil || json.Unmarshal(text, &s) != nil {
		return s, false
	}
	return s, len(s.Files) > 0 && !slices.ContainsFunc(s.Files, func(file entry) bool { return !c.has(file) })
}

// remember also records each file alone and under its commit, which is how a report names it.
func (c cache) remember(asked address, s snapshot) error {
	snapshots := map[address]snapshot{}
	for _, revision := range []string{asked.revision, s.Commit} {
		snapshots[asked.at(revision)] = s
		for _, file := range s.Files {
			snapshots[address{asked.repo, revision, file.Path}] = snapshot{s.Commit, []entry{file}}
		}
	}
	for a, s := range snapshots {
		if err := c.write(c.snapshotPath(a), func(w io.Writer) error { return json.NewEncoder(w).Encode(s) }); err != nil {
			return err
		}
	}
	return nil
}

// store keeps a download only if it is the file that the hub listed.
func (c cache) store(file entry, body io.Reader) error {
	return c.write(c.pathOf(file), func(w io.Writer) error {
		sum, want := checksum(file)
		size, err := io.Copy(io.MultiWriter(w, sum), io.LimitReader(body, file.Size+1))
		if err == nil && (size != file.Size || hex.EncodeToString(sum.Sum(nil)) != want) {
			return passing("the download of %q is not the file that the hub lists: its size or its checksum differs", file.Path)
		}
		return err
	})
}

func checksum(file entry) (sum hash.Hash, want string) {
	if file.LFS.OID != "" {
		return sha256.New(), file.LFS.OID
	}
	sum = sha1.New() //nolint:gosec // as above
	_, _ = fmt.Fprintf(sum, "blob %d\x00", file.Size)
	return sum, file.OID
}

// write makes a file whole or not at all, since shards may fetch it at the same time.
func (c cache) write(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(string(c), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(fill(partial), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
