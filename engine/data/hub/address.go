package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
)

const (
	prefix    = "hf://datasets/"
	wildcards = "*?["
)

// address names files of one revision of a data set.
type address struct {
	repo, revision string
	// path is a file's, or a pattern.
	path string
}

func parse(text string) (address, error) {
	// The hub's own refs are written with their slashes, and any other with %2F.
	form := regexp.MustCompile(`^` + prefix + `(\w[\w.-]*/\w[\w.-]*)(?:@(refs/convert/[\w.-]+|refs/pr/\d+|[^/]+))?(?:/(.*))?$`)
	parts := form.FindStringSubmatch(text)
	if parts == nil {
		return address{}, errors.New("an address is " + prefix + "OWNER/NAME/PATH, with any @REVISION after the NAME")
	}
	a := address{repo: parts[1], path: strings.TrimSuffix(parts[3], "/")}
	revision, err := url.PathUnescape(parts[2])
	switch a.revision = revision; {
	case parts[2] == "":
		a.revision = "main"
	case revision == "~parquet": // DuckDB's name for it
		a.revision = "refs/convert/parquet"
	case err != nil || !fs.ValidPath(revision) || revision == ".":
		return a, fmt.Errorf("%q is not a branch, a tag or a commit", parts[2])
	}
	if a.path == "" {
		return a, errors.New("this is a whole data set; add a file's path, or a pattern such as /**/test*.parquet")
	}
	if !fs.ValidPath(a.path) {
		return a, errors.New("its path has . or .. or an empty part in it")
	}
	return a, nil
}

func (a address) String() string {
	return prefix + a.repo + "@" + url.PathEscape(a.revision) + "/" + a.path
}

func (a address) at(revision string) address { return address{a.repo, revision, a.path} }

// folder returns the deepest folder that holds every match, and whether one may lie in a folder within it.
func (a address) folder() (folder string, deep bool) {
	plain := a.path
	if i := strings.IndexAny(plain, wildcards); i >= 0 {
		plain = plain[:i]
	}
	slash := strings.LastIndexByte(plain, '/')
	rest := a.path[slash+1:]
	return a.path[:max(slash, 0)], strings.Contains(rest, "/") || rest == "**"
}

// matches reads the path as a shell does, where ** stands for any number of folders.
func (a address) matches(file string) bool {
	names := strings.Split(file, "/")
	// reached[i] says that the pattern so far matches the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for part := range strings.SplitSeq(strings.ReplaceAll(a.path, "[!", "[^"), "/") {
		next := make([]bool, len(reached))
		next[0] = part == "**" && reached[0]
		for i, name := range names {
			if part == "**" {
				next[i+1] = reached[i+1] || next[i]
			} else if reached[i] {
				next[i+1], _ = path.Match(part, name) // a malformed pattern matches nothing
			}
		}
		reached = next
	}
	return reached[len(names)]
}
