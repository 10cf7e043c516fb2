package hub_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/data/hub"
)

// named makes files that hold their own names.
func named(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = name
	}
	return files
}

// serveLayout serves a data set on which patterns has what each address stands for.
func serveLayout(t *testing.T) *server {
	s := serve(t, named("README.md", "My Data #1.csv", "a@b[1].csv", "en/test-0.parquet", "en/test-1.parquet", "en/train-0.parquet",
		"en/old/test-0.parquet", "en/old/100%.csv", "fr/test-0.parquet"))
	s.commit("v1", named("v1.csv"))
	s.commit("fix/labels", named("fixed.csv"))
	s.commit("refs/pr/7", named("pr.csv"))
	s.commit("refs/convert/parquet", named("default/test/0000.parquet"))
	return s
}

var patterns = map[string][]string{
	"/My Data #1.csv":     {"My Data #1.csv"},
	"/en/old/100%.csv":    {"en/old/100%.csv"},
	"/en/test-*.parquet":  {"en/test-0.parquet", "en/test-1.parquet"},
	"/en/test-[!0].*":     {"en/test-1.parquet"},
	"/??/test-0.parquet":  {"en/test-0.parquet", "fr/test-0.parquet"},
	"/**/test-0.parquet":  {"en/old/test-0.parquet", "en/test-0.parquet", "fr/test-0.parquet"},
	"/en/**/test-0.*":     {"en/old/test-0.parquet", "en/test-0.parquet"},
	"/fr/**":              {"fr/test-0.parquet"},
	"@v1/*.csv":           {"v1.csv"},
	"@fix%2Flabels/*.csv": {"fixed.csv"},
	"@refs/pr/7/pr.csv":   {"pr.csv"},
	"@refs/convert/parquet/default/test/*.parquet": {"default/test/0000.parquet"},
}

type user struct {
	t     *testing.T
	store data.Store
	log   strings.Builder
}

func newUser(t *testing.T) *user { return &user{t: t, store: hub.Store(t.TempDir())} }

func (u *user) fetch(address string) ([]data.Copy, error) {
	return u.store.Fetch(u.t.Context(), address, func(line string) { u.log.WriteString(line + "\n") })
}

func (u *user) gets(address string, want ...string) []data.Copy {
	u.t.Helper()
	copies, err := u.fetch(address)
	var got []string
	for _, c := range copies {
		content, _ := os.ReadFile(c.Path)
		got = append(got, string(content))
	}
	if err != nil || !slices.Equal(got, want) {
		u.t.Fatalf("%s: got %q, %v; want %q", address, got, err, want)
	}
	return copies
}

func (u *user) isTold(address, want string) {
	u.t.Helper()
	if _, err := u.fetch(address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error()+u.log.String(), token) {
		u.t.Errorf("%s: got %v, want %q", address, err, want)
	}
}

func TestAddresses(t *testing.T) {
	serveLayout(t)
	u := newUser(t)
	for pattern, want := range patterns {
		u.gets(repo+pattern, want...)
	}
	u.gets(repo+"@~parquet/**/*.parquet", "default/test/0000.parquet")
	u.gets(repo+"/a@b[1].csv", "a@b[1].csv")
}

func TestWrongAddresses(t *testing.T) {
	serveLayout(t)
	u := newUser(t)
	for address, want := range map[string]string{
		"hf://owner/name/a.csv":       "an address is hf://datasets/OWNER/NAME/PATH",
		"hf://datasets/../name/a.csv": "an address is",
		"hf://datasets/owner/other/a": "no such data set",
		repo:                          "a whole data set",
		repo + "/en/":                 "this is a folder; name a file, or a pattern such as en/*.parquet",
		repo + "/en/../README.md":     ". or .. or an empty part",
		repo + "@../README.md":        "not a branch",
		repo + "@v2/README.md":        "no such branch",
		repo + "/de/test.parquet":     "no such file or folder",
		repo + "/fr/test.parquet":     `no such file; owner/name/fr has "test-0.parquet"`,
		repo + "/*.parquet":           "no such file",
	} {
		u.isTold(address, want)
	}
}

func TestABranchIsFollowedAndNothingIsDownloadedTwice(t *testing.T) {
	s, u := serve(t, map[string]string{"a.csv": "one", "b.parquet": "two"}), newUser(t)
	first := u.gets(repo+"/*", "one", "two")
	s.requests()
	if u.gets(repo+"/*", "one", "two"); len(s.requests()) != 1 {
		t.Error("more was asked than which commit main is")
	}
	commit := s.commit("main", map[string]string{"a.csv": "new", "b.parquet": "two"})
	second := u.gets(repo+"/*", "new", "two")
	if asked := strings.Join(s.requests(), "\n"); strings.Count(asked, "/resolve/") != 1 || second[0].Address != repo+"@"+commit+"/a.csv" {
		t.Errorf("got %v after\n%s", second, asked)
	}
	if u.gets(first[0].Address, "one"); len(s.requests()) > 0 {
		t.Error("a commit that was downloaded was asked for")
	}
	if err := os.Truncate(second[0].Path, 1); err != nil {
		t.Fatal(err)
	}
	u.gets(repo+"/*", "new", "two")
}

func TestOffline(t *testing.T) {
	s, u := serve(t, named("a.csv", "b.csv", "c.tsv")), newUser(t)
	u.gets(repo+"/*.csv", "a.csv", "b.csv")
	s.requests()
	t.Setenv("HF_HUB_OFFLINE", "1")
	u.gets(repo+"/*.csv", "a.csv", "b.csv")
	u.gets(repo+"/b.csv", "b.csv")
	// The downloaded files are not all that this stands for.
	if u.isTold(repo+"/*", "HF_HUB_OFFLINE"); len(s.requests()) > 0 {
		t.Error("the hub was asked")
	}
	t.Setenv("HF_HUB_OFFLINE", "")
	s.setFault(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	if u.gets(repo+"/a.csv", "a.csv"); !strings.Contains(u.log.String(), "so the downloaded commit 0000000 of owner/name is used") {
		t.Errorf("the log is %s", &u.log)
	}
}

func TestEachHubHasItsOwnCache(t *testing.T) {
	u := newUser(t)
	for _, content := range []string{"one", "two"} {
		serve(t, map[string]string{"a.csv": content})
		u.gets(repo+"/a.csv", content)
	}
}

func TestTheToken(t *testing.T) {
	s, u := serve(t, named("a.csv")), newUser(t)
	u.gets(repo+"/a.csv", "a.csv")
	for _, c := range []struct {
		status     int
		code, want string
	}{{401, "", "check that HF_TOKEN is valid"}, {403, "GatedRepo", "accept its terms"}, {400, "", `400 Bad Request: "Bearer ${HF_TOKEN}"`}} {
		s.setFault(func(w http.ResponseWriter, r *http.Request) bool {
			w.Header().Set("X-Error-Message", r.Header.Get("Authorization"))
			refuse(w, c.status, c.code)
			return true
		})
		u.isTold(repo+"/a.csv", c.want)
	}
	s.setFault(nil)
	t.Setenv("HF_TOKEN", token+"\nsecond line")
	u.isTold(repo+"/a.csv", "a line break")
	t.Setenv("HF_TOKEN", "")
	u.isTold(repo+"/a.csv", "set HF_TOKEN")
}

func TestARenamedDataSetKeepsTheToken(t *testing.T) {
	serve(t, named("a.parquet")).setFault(func(w http.ResponseWriter, r *http.Request) bool {
		moved := strings.Replace(r.RequestURI, "/owner/old/", "/owner/name/", 1)
		if moved != r.RequestURI {
			http.Redirect(w, r, moved, http.StatusTemporaryRedirect)
		}
		return moved != r.RequestURI
	})
	newUser(t).gets("hf://datasets/owner/old/a.parquet", "a.parquet")
}

func TestOnlyTheListedFileIsKept(t *testing.T) {
	s, u := serve(t, named("a.csv", "b.parquet")), newUser(t)
	for name, wrong := range map[string]string{"a.csv": "a.cs", "b.parquet": "B.PARQUET"} {
		spoiled := false
		s.setFault(func(w http.ResponseWriter, r *http.Request) bool {
			if spoiled || !strings.Contains(r.URL.Path, "/resolve/") {
				return false
			}
			_, _ = fmt.Fprint(w, wrong)
			spoiled = true
			return true
		})
		u.gets(repo+"/"+name, name)
	}
}

func TestTooMuchIsRefusedBeforeAnyDownload(t *testing.T) {
	serve(t, named("a.csv")).setFault(func(w http.ResponseWriter, r *http.Request) bool {
		isTree := strings.Contains(r.URL.Path, "/tree/")
		if isTree {
			_, _ = fmt.Fprintf(w, `[{"type":"file","path":"a.csv","size":%d}]`, int64(40<<30))
		}
		return isTree
	})
	newUser(t).isTold(repo+"/*", "40.0 GiB in 1 files, and the limit is 32 GiB")
}

func TestShardsMayFetchAtOnce(t *testing.T) {
	serve(t, named("a.parquet"))
	u := newUser(t)
	var shards errgroup.Group
	for range 4 {
		shards.Go(func() error {
			_, err := u.store.Fetch(t.Context(), repo+"/a.parquet", func(string) {})
			return err
		})
	}
	if err := shards.Wait(); err != nil {
		t.Fatal(err)
	}
	u.gets(repo+"/a.parquet", "a.parquet")
}
