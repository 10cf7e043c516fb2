package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
)

// secondRelease has a file of each format that the second release added or extended, as that release
// wrote it. Like those of the first, they are never edited to suit the code.
const secondRelease = "testdata/release2"

// reworded are the keys that a later run or merge may fill otherwise: wording, timings and the release.
var reworded = []string{"seconds", "reason", "message", "warnings", "note", "notes", "jostle"}

// spent are the keys that count calls, of which shards and caches need other numbers than one run.
var spent = []string{"model", "judge", "models"}

// storedFolder is a copy of one folder of the second release. Its suites name servers that never
// existed, so a request means that something stored was not found.
type storedFolder struct {
	*testing.T
	dir string
	env []string
}

func openStored(t *testing.T, name string) storedFolder {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(secondRelease, name))); err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was asked", r.Host)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(proxy.Close)
	env := append(os.Environ(), "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=",
		"JOSTLE_CACHE_DIR="+filepath.Join(dir, "cache"), "DOCKER_CONFIG="+dir, "HF_HOME="+dir)
	return storedFolder{t, dir, env}
}

func (f storedFolder) command(args string) *exec.Cmd {
	cmd := exec.Command("jostle", strings.Fields(args+" --format json")...)
	cmd.Dir, cmd.Env, cmd.Stderr = f.dir, f.env, f.Output()
	return cmd
}

// jostle returns the report that a command prints, whatever its verdict.
func (f storedFolder) jostle(args string) []byte {
	output, _ := f.command(args).Output()
	return output
}

func (f storedFolder) read(name string) []byte {
	f.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return content
}

// keeps fails unless the JSON values in now have all that those of a stored file have. The keys
// that may differ need only be there.
func (f storedFolder) keeps(name string, now []byte, mayDiffer ...string) {
	f.Helper()
	for _, place := range lost("", f.values(f.read(name)), f.values(now), mayDiffer) {
		f.Errorf("%s: %s", name, place)
	}
}

func (f storedFolder) values(text []byte) (values []any) {
	f.Helper()
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			f.Fatalf("%v in:\n%s", err, text)
		}
		values = append(values, value)
	}
	return values
}

// lost lists the places of stored that now lacks, or has another value in. It may have further keys.
func lost(place string, stored, now any, mayDiffer []string) (places []string) {
	switch stored := stored.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, member := range stored {
			switch kept, has := object[key]; {
			case !has || length(kept) < length(member):
				places = append(places, place+"."+key+" is gone, or shorter")
			case !slices.Contains(mayDiffer, key):
				places = append(places, lost(place+"."+key, member, kept, mayDiffer)...)
			}
		}
		return places
	case []any:
		if list, _ := now.([]any); len(list) == len(stored) {
			for i := range stored {
				places = append(places, lost(fmt.Sprintf("%s[%d]", place, i), stored[i], list[i], mayDiffer)...)
			}
			return places
		}
	case float64:
		// Processors differ in the last digit.
		if number, isNumber := now.(float64); isNumber && math.Abs(number-stored) <= 1e-12*math.Abs(stored) {
			return nil
		}
	default:
		if stored == now {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", place, stored, now)}
}

func length(value any) int {
	list, _ := value.([]any)
	return len(list)
}

// keepsRun compares a run that was made again, in the folder again, with the stored one.
func (f storedFolder) keepsRun(mayDiffer ...string) {
	f.Helper()
	for _, name := range filesIn(f.T, filepath.Join(f.dir, "run")) {
		f.keeps(filepath.Join("run", name), f.read(filepath.Join("again", name)), slices.Concat(reworded, mayDiffer)...)
	}
}

func filesIn(t *testing.T, dir string) (names []string) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no files in %s: %v", dir, err)
	}
	return names
}

func TestSecondReleaseFilesAreReadWhole(t *testing.T) {
	f := openStored(t, ".")
	for _, name := range filesIn(t, f.dir) {
		dir, base := filepath.Split(filepath.Join(f.dir, name))
		var now bytes.Buffer
		if read, err := writeBack(&now, dir, base); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if read {
			f.keeps(name, now.Bytes())
		}
	}
}

// writeBack reads a file of a run's folder and writes it again. It reports false for any other file.
func writeBack(w *bytes.Buffer, dir, name string) (read bool, err error) {
	if _, err := os.Stat(filepath.Join(dir, report.ReportFile)); err != nil {
		return false, nil
	}
	cases := report.Cases(dir)
	switch name {
	case report.ReportFile:
		if matrix, _ := report.ReadMatrix(dir); matrix != nil {
			return true, matrix.WriteJSON(w)
		}
		r, err := report.Read(dir)
		if err != nil {
			return true, err
		}
		return true, r.WriteJSON(w)
	case report.CasesFile:
	case report.RowsFile:
		cases = report.Rows(dir)
	case report.OutputsFile:
		cases = report.Outputs(dir)
	default:
		return false, nil
	}
	for c, err := range cases {
		if err == nil {
			err = c.WriteJSON(w)
		}
		if err != nil {
			return true, err
		}
	}
	return true, nil
}

func TestSecondReleaseRunsCompareAndMerge(t *testing.T) {
	for _, name := range strings.Fields("chats groups holes judged masked multi-label numbers options overlap passages recorded search ungraded unread-entities unread-sets unread-silence unread-slots unscored") {
		t.Run(name, func(t *testing.T) {
			f := openStored(t, "runs/"+name)
			f.keeps("run/report.json", f.jostle("compare run run"))
			f.jostle("merge shard0 shard1 --out again")
			f.keepsRun(append(spent, "latency_ms")...)
		})
	}
}

func TestSecondReleaseMatrix(t *testing.T) {
	f := openStored(t, "matrix")
	f.keeps("run/report.json", f.jostle("compare run run"), reworded...)
	f.keeps("compared/report.json", f.jostle("compare run/plain run/swapped"), reworded...)
	f.jostle("merge shard0 shard1 --out again")
	f.keepsRun(spent...)
}

func TestSecondReleaseComparisonWithALostMetric(t *testing.T) {
	f := openStored(t, "lost")
	f.keeps("compared/report.json", f.jostle("compare before after"), reworded...)
}

func TestSecondReleasePartialRunAndManifest(t *testing.T) {
	f := openStored(t, "partial")
	if output := f.jostle("compare run run"); !bytes.Contains(output, []byte("did not finish")) {
		t.Errorf("the partial run was overlooked:\n%s", output)
	}
	// Only the manifests say that these files are jostle's to replace.
	f.keeps("run/report.json", f.jostle("run --out run"), reworded...)
	if _, err := os.Stat(filepath.Join(f.dir, "run", report.PartialDir)); err == nil {
		t.Error("the partial run outlived a complete one")
	}
}

func TestSecondReleaseInputsGiveTheSameRun(t *testing.T) {
	for _, name := range []string{"pack", "hub", "decisions"} {
		t.Run(name, func(t *testing.T) {
			f := openStored(t, name)
			f.env = append(f.env, "HF_ENDPOINT=http://hub.test", "HF_HUB_OFFLINE=1")
			f.jostle("run --all-cases --out again")
			f.keepsRun()
		})
	}
}

func TestSecondReleaseCacheResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a key covers the suite's folder, and only /dev is the same on every machine")
	}
	f := openStored(t, "cached")
	cmd := f.command("run /dev/stdin rows.jsonl --resume --all-cases --out again")
	cmd.Stdin = bytes.NewReader(f.read("jostle.toml"))
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	f.keepsRun(spent...)
}
