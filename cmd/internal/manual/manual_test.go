//go:build integration

package manual

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

type block struct {
	place, language, text string
	marks                 map[string]string
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)([^\\n]*)\\n(.*?)^```$")

func blocks(page, text string) (found []block) {
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		b := block{fmt.Sprintf("%s:%d", page, 1+strings.Count(text[:at[0]], "\n")), text[at[2]:at[3]], text[at[6]:at[7]], map[string]string{}}
		for _, mark := range strings.Fields(text[at[4]:at[5]]) {
			name, value, _ := strings.Cut(mark, "=")
			b.marks[name] = cmp.Or(value, "yes")
		}
		found = append(found, b)
	}
	return found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shell(t *testing.T, dir, script string, env ...string) (output string, code int) {
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	text, _ := cmd.CombinedOutput()
	return string(text), cmd.ProcessState.ExitCode()
}

func mustShell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	output, code := shell(t, dir, script, env...)
	if code != 0 {
		t.Fatalf("%s\nexit code %d:\n%s", script, code, output)
	}
	return output
}

// copyCheckout gives commands a checkout to write in, with the public data beside it.
func copyCheckout(t *testing.T) string {
	root, parent := must(filepath.Abs("../../..")), t.TempDir()
	mustShell(t, root, `mkdir "$TO/jostle" && git ls-files -zco --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -xC "$TO/jostle"
ln -s "$PWD/../shared" "$TO/shared"`, "TO="+parent)
	return filepath.Join(parent, "jostle")
}

func pages() map[string]string {
	texts := map[string]string{}
	for _, path := range append(must(filepath.Glob("../../../docs/*.md")), "../../../README.md") {
		texts[strings.TrimPrefix(path, "../../../")] = string(must(os.ReadFile(path)))
	}
	return texts
}

func TestEveryBlockOfEveryPage(t *testing.T) {
	checkout, bin := copyCheckout(t), t.TempDir()
	mustShell(t, "../../jostle", `go build -o "$TO/" .`, "TO="+bin)
	// With -trimpath, the copy shares the build cache with earlier copies.
	env := []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "JOSTLE=" + checkout, "JOSTLE_CACHE_DIR=" + filepath.Join(bin, "cache"), "GOFLAGS=" + os.Getenv("GOFLAGS") + " -trimpath -buildvcs=false"}
	env = append(env, "JOSTLE_BINARY="+filepath.Join(bin, "jostle"), "PYTHONPATH="+filepath.Join(checkout, "sdk", "python", "src"), "PYTEST_PLUGINS=jostle.pytest_plugin")
	for page, text := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			var python strings.Builder
			for _, b := range blocks(page, text) {
				b.try(t, dir, checkout, env)
				if b.language == "python" && len(b.marks) == 0 {
					python.WriteString(b.text)
				}
			}
			if python.Len() > 0 {
				mustShell(t, dir, `python3 -c "$BLOCKS"`, append(slices.Clip(env), "BLOCKS="+python.String())...)
			}
		})
	}
}

func (b block) try(t *testing.T, dir, checkout string, env []string) {
	switch {
	case b.marks["file"] != "":
		path := filepath.Join(dir, b.marks["file"])
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(b.text), 0o644)); err != nil {
			t.Fatal(err)
		}
	case b.language == "toml":
		if err := compileFragment(b.text); err != nil {
			t.Errorf("%s: %v", b.place, err)
		}
	case b.language == "sh" && b.marks["norun"] == "":
		if b.marks["in"] == "checkout" {
			dir = checkout
		}
		if output, code := shell(t, dir, b.text, env...); strconv.Itoa(code) != cmp.Or(b.marks["exit"], "0") {
			t.Errorf("%s: exit code %d:\n%s\n%s", b.place, code, b.text, output)
		}
	case slices.Contains([]string{"", "bash", "shell", "console"}, b.language):
		t.Errorf("%s: mark the block as sh, to be run, or as text", b.place)
	}
}

// compileFragment tries each task, and a judge, for a fragment that leaves them out.
func compileFragment(text string) (first error) {
	catalogue := suite.Catalogue{
		Perturbations: engine.Perturbations(), Adapters: job.Adapters(),
		Judge:    &sdk.Check{Name: "judge", Args: []sdk.Kind{sdk.String, sdk.Any}, Result: sdk.Number},
		Grounded: &sdk.Check{Args: []sdk.Kind{sdk.String, sdk.Any}, Result: sdk.Number},
		Similar:  &sdk.Check{Args: []sdk.Kind{sdk.String, sdk.String}, Result: sdk.Number},
		ReadFile: func(string) ([]byte, error) { return []byte("{}"), nil },
	}
	settings := [][2]string{{"version", "1"}, {"judge.type", "vader"}}
	for _, metric := range engine.Metrics() {
		if n := len(catalogue.Tasks); n == 0 || catalogue.Tasks[n-1].Name != metric.Task {
			catalogue.Tasks, settings = append(catalogue.Tasks, suite.Task{Name: metric.Task}), append(settings, [2]string{"task", metric.Task})
		}
		last := &catalogue.Tasks[len(catalogue.Tasks)-1]
		last.Metrics = append(last.Metrics, metric.Name)
	}
	for _, setting := range settings {
		document, err := suite.Parse("fragment.toml", []byte(text))
		if err != nil {
			return err
		}
		if !strings.Contains(text, setting[0]+" =") {
			err = document.Set(setting[0], setting[1])
		}
		if err == nil {
			_, err = document.Compile(catalogue)
		}
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages()
	link, notInAnchor := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\n# -]`)
	for page, text := range all {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(all[target]), ""), " ", "-")
			if _, err := os.Stat(filepath.Join("../../..", target)); err != nil || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
		if name := filepath.Base(page); name != "README.md" && !strings.Contains(all["README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}
