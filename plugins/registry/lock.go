package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"

	"github.com/opencontainers/go-digest"

	"github.com/jostle/jostle/plugins/internal/whole"
)

const lockVersion = 1

// lock is jostle.lock, which the suites of one folder share.
type lock struct {
	Version   int            `json:"version"`
	Artifacts map[string]pin `json:"artifacts"`
}

type pin struct {
	// Digest is that of the manifest in a registry, and SHA256 that of the module or the archive.
	Digest digest.Digest `json:"digest"`
	SHA256 string        `json:"sha256"`
	// Suites are those that use it. The last to stop takes the entry away.
	Suites []string `json:"suites"`
}

func readLock(path string) (*lock, error) {
	text, err := os.ReadFile(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return &lock{lockVersion, map[string]pin{}}, nil
	}
	if err != nil {
		return nil, err
	}
	l := &lock{}
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), l)
	if err == nil && l.Version > lockVersion {
		return nil, fmt.Errorf("%s has version %d, which needs a newer jostle", path, l.Version)
	}
	if err == nil && (l.Version != lockVersion || l.Artifacts == nil) {
		err = errors.New("it lacks its version or its artifacts")
	}
	for address, pinned := range l.Artifacts {
		if err == nil && !isSHA256(pinned.Digest) {
			err = fmt.Errorf("%s has no valid digest", address)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); restore it, or delete it and run `jostle lock`", path, err)
	}
	return l, nil
}

// Change is what Lock did for an address. Before is empty for a new one, and After for one that is no longer used.
type Change struct{ URL, Before, After string }

// Lock notes in LockFile, unless that is empty, the digest of all that load fetches for the named suite.
// A tag that has moved is an error unless update is set. After an error the file is as it was.
func (c Client) Lock(ctx context.Context, suite string, update bool, load func(Fetch) error) ([]Change, error) {
	s := c.newSession()
	s.locking, s.update = true, update
	l, err := s.readLock()
	if err != nil {
		return nil, err
	}
	if err := load(s.fetcher(ctx)); err != nil {
		return nil, err
	}
	changes := l.record(suite, s.pins)
	if c.LockFile == "" || len(changes) == 0 {
		return changes, nil
	}
	text, _ := json.MarshalIndent(l, "", "  ")
	if err := whole.Write(c.LockFile, append(text, '\n')); err != nil {
		return nil, err
	}
	return changes, os.Chmod(c.LockFile, 0o644)
}

func (l *lock) record(suite string, used map[string]pin) (changes []Change) {
	pins := map[string]pin{}
	for address, pinned := range used {
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
			parsed.User = nil
			address = parsed.String()
		}
		pins[address] = pinned
	}
	addresses := slices.Concat(slices.Collect(maps.Keys(l.Artifacts)), slices.Collect(maps.Keys(pins)))
	slices.Sort(addresses)
	for _, address := range slices.Compact(addresses) {
		before := l.Artifacts[address]
		now, isUsed := pins[address]
		others := slices.DeleteFunc(slices.Clone(before.Suites), func(name string) bool { return name == suite })
		switch {
		case isUsed:
			now.Suites = slices.Sorted(slices.Values(append(others, suite)))
			l.Artifacts[address] = now
		case len(others) == len(before.Suites):
			continue
		case len(others) == 0:
			delete(l.Artifacts, address)
		default:
			l.Artifacts[address] = pin{before.Digest, before.SHA256, others}
		}
		changes = append(changes, Change{address, before.Digest.String(), now.Digest.String()})
	}
	return changes
}
