// Package hub fetches the files of Hugging Face data sets, for the engine.
package hub

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/internal/hubenv"
	"github.com/jostle/jostle/engine/internal/table"
)

// A pattern that is too wide must not fill the disk.
const (
	maxFiles = 1000
	maxBytes = 32 << 30
)

// Store returns the store of the addresses hf://datasets/OWNER/NAME[@REVISION]/PATH, where PATH may be a
// pattern. It keeps the files in a folder, which several programs may share. It reads HF_ENDPOINT,
// HF_TOKEN and HF_HUB_OFFLINE as huggingface_hub does, so a suite can read any data set that the token can.
func Store(dir string) data.Store {
	return data.Store{Scheme: "hf", Fetch: func(ctx context.Context, text string, log func(string)) ([]data.Copy, error) {
		asked, err := parse(text)
		if err != nil {
			return nil, err
		}
		if dir == "" {
			return nil, errors.New("there is no cache folder to download it to; set JOSTLE_CACHE_DIR")
		}
		client, err := newClient()
		if err != nil {
			return nil, err
		}
		defer client.close()
		f := fetcher{client: client, cache: cacheOf(dir, client.endpoint, asked.repo), log: log}
		found, err := f.fetch(ctx, asked)
		if err != nil {
			return nil, err
		}
		var copies []data.Copy
		for _, file := range found.Files {
			copies = append(copies, data.Copy{Address: address{asked.repo, found.Commit, file.Path}.String(), Path: f.cache.pathOf(file)})
		}
		return copies, nil
	}}
}

// snapshot is what an address stood for at one time.
type snapshot struct {
	Commit string  `json:"commit"`
	Files  []entry `json:"files"`
}

type fetcher struct {
	client *client
	cache  cache
	log    func(string)
}

func (f fetcher) fetch(ctx context.Context, asked address) (snapshot, error) {
	earlier, cached := f.cache.recall(asked)
	switch {
	case cached && (hubenv.IsCommit(asked.revision) || hubenv.Offline()):
		return earlier, nil
	case hubenv.Offline():
		return snapshot{}, errors.New("it has not been downloaded, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set")
	}
	attempts := maxAttempts
	if cached {
		attempts = 1
	}
	commit, err := retry(ctx, attempts, func() (string, error) { return f.client.commit(ctx, asked) })
	if cached && isPassing(err) && ctx.Err() == nil {
		f.log(fmt.Sprintf("%v, so the downloaded commit %.7s of %s is used", err, earlier.Commit, asked.repo))
		return earlier, nil
	}
	if err != nil {
		return snapshot{}, err
	}
	if cached && commit == earlier.Commit {
		return earlier, nil
	}
	latest := snapshot{Commit: commit}
	if latest.Files, err = f.find(ctx, asked.at(commit)); err != nil {
		return snapshot{}, err
	}
	if err := f.download(ctx, asked.repo, latest); err != nil {
		return snapshot{}, err
	}
	return latest, f.cache.remember(asked, latest)
}

// find returns the files of an address by name. As on disk, a file of that very name comes before a pattern.
func (f fetcher) find(ctx context.Context, a address) ([]entry, error) {
	listed, err := retry(ctx, maxAttempts, func() ([]entry, error) { return f.client.list(ctx, a) })
	if err != nil {
		return nil, err
	}
	var files []entry
	for _, e := range listed {
		switch isFile := e.Type == "file"; {
		case e.Path == a.path && isFile:
			return []entry{e}, nil
		case e.Path == a.path:
			return nil, fmt.Errorf("this is a folder; name a file, or a pattern such as %s/*.parquet", a.path)
		case isFile && a.matches(e.Path):
			files = append(files, e)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no such file; %s", contents(a, listed))
	}
	slices.SortFunc(files, func(a, b entry) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func contents(a address, listed []entry) string {
	folder, _ := a.folder()
	var names []string
	for _, e := range listed {
		names = append(names, strings.TrimPrefix(e.Path, folder+"/"))
	}
	return path.Join(a.repo, folder) + " has " + table.ListNames(names)
}

func (f fetcher) download(ctx context.Context, repo string, s snapshot) error {
	var total float64
	for _, file := range s.Files {
		total += float64(file.Size)
	}
	if len(s.Files) > maxFiles || total > maxBytes {
		return fmt.Errorf("this is %.1f GiB in %d files, and the limit is %d GiB or %d files; name fewer, or download them and give their paths",
			total/(1<<30), len(s.Files), maxBytes>>30, maxFiles)
	}
	for _, file := range s.Files {
		if f.cache.has(file) {
			continue
		}
		f.log(fmt.Sprintf("downloading %q of %s, %.1f MiB", file.Path, repo, float64(file.Size)/(1<<20)))
		_, err := retry(ctx, maxAttempts, func() (none struct{}, err error) {
			body, err := f.client.open(ctx, address{repo, s.Commit, file.Path})
			if err != nil {
				return none, err
			}
			defer body.Close()
			return none, f.cache.store(file, body)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
