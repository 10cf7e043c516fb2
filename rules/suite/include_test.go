package suite_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

const (
	packAddress = "oci://registry.test/team/pack:1.2"
	includePack = `include = "` + packAddress + `"` + "\n"
	noZebra     = "[[test]]\nname = 'no-zebra'\noperator = 'not_contains'\nvalue = 'zebra'\n"
)

// world is a disk, and the files of the one pack in a registry.
type world struct {
	disk, pack map[string]string
	read       []string
	fetched    []sdk.Reference
}

func (w *world) catalogue() suite.Catalogue {
	return suite.Catalogue{
		Partial: true,
		Perturbations: []sdk.Perturbation{
			{Name: "swap", Params: []sdk.Param{{Name: "file", Kind: sdk.File}}}, {Name: "drop"},
		},
		ReadFile: func(path string) ([]byte, error) {
			w.read = append(w.read, filepath.ToSlash(path))
			if content, found := w.disk[filepath.ToSlash(path)]; found {
				return []byte(content), nil
			}
			return nil, fs.ErrNotExist
		},
		Fetch: func(r sdk.Reference) (*sdk.Artifact, error) {
			w.fetched = append(w.fetched, r)
			artifact := &sdk.Artifact{Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, w.pack))), Main: "pack.toml", Files: map[string][]byte{}}
			if r.Plugin {
				return &sdk.Artifact{Files: map[string][]byte{"": []byte("module")}}, nil
			}
			for name, content := range w.pack {
				artifact.Files[name] = []byte(content)
			}
			return artifact, nil
		},
	}
}

// prepare does all that comes before the first plugin starts.
func (w *world) prepare(src string) (*suite.Document, []suite.Plugin, error) {
	document, err := suite.Parse("suites/main.toml", []byte(src))
	if err == nil {
		document, err = document.Include(w.catalogue())
	}
	if err != nil {
		return nil, nil, err
	}
	plugins, err := document.Plugins()
	return document, plugins, err
}

func (w *world) compile(src string) (*suite.Suite, error) {
	document, _, err := w.prepare(src)
	if err != nil {
		return nil, err
	}
	return document.Compile(w.catalogue())
}

func (w *world) mustCompile(t *testing.T, src string) *suite.Suite {
	t.Helper()
	s, err := w.compile(src)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func describeTests(s *suite.Suite) (described []string) {
	for _, test := range s.Tests {
		described = append(described, strings.TrimSpace(test.Name+": "+test.Threshold+" "+test.Skip))
	}
	return described
}

func mustHold(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestASuiteOverridesAndSkipsIncludedTestsByName(t *testing.T) {
	w := &world{disk: map[string]string{
		"shared.toml":     "include = 'noise'\n" + noZebra + "[[test]]\nname = 'short'\nassert = 'len(output) < 9'\nmin_pass_rate = 0.5",
		"noise/pack.toml": "[defaults]\nmin_pass_rate = 0.8\n[[test]]\nperturb = 'swap'\n[[test]]\nperturb = 'drop'",
	}}
	s := w.mustCompile(t, `include = ["../shared.toml", "../noise"]
defaults = { min_pass_rate = 0.1 }
test = [{ name = "no-zebra", skip = "we sell them" }, { name = "short", threshold = "failed < 3" }, { name = "drop", min_pass_rate = 0.7 }, { perturb = "swap" }]`)
	equal(t, describeTests(s), []string{
		"swap: pass_rate >= 0.8", "drop: pass_rate >= 0.7", "no-zebra: pass_rate >= 1 we sell them", "short: failed < 3", "swap #2: pass_rate >= 0.1",
	})
}

func TestAnOverriddenRuleLeavesNothingOfTheOld(t *testing.T) {
	w := &world{pack: map[string]string{"pack.toml": noZebra + "severity = 'warning'\nexamples = { fail = ['zebra'] }"}}
	s := w.mustCompile(t, includePack+`test = [{ name = "no-zebra", assert = "output != 'ox'" }]`)
	equal(t, s.CheckExamples(t.Context()), nil)
	equal(t, s.Tests[0].Given, map[string]any{"assert": "output != 'ox'"})
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "keeps its severity") {
		t.Errorf("warnings: %q", s.Warnings)
	}
}

func TestMistakesNameTheIncludedFileAndLine(t *testing.T) {
	w := &world{
		disk: map[string]string{
			"suites/a.toml": "include = 'b.toml'", "suites/b.toml": "\ninclude = 'a.toml'", "suites/back.toml": "include = 'main.toml'", "suites/main.toml": "",
			"suites/typo.toml": noZebra + "\nseverty = 'warning'", "suites/broken.toml": "\n\n[[test", "suites/model.toml": noZebra + "[model]\ntype = 'vader'",
			"suites/one.toml": noZebra, "suites/two.toml": noZebra, "suites/empty.toml": "", "suites/old.toml": "version = '1.2'\n" + noZebra,
		},
		pack: map[string]string{"pack.toml": "include = 'more/b.toml'", "more/b.toml": "[[test]]\nassert = 'nonsense('"},
	}
	for src, want := range map[string]string{
		`include = "a.toml"`:                                "suites/b.toml:2: the includes go in a circle: suites/a.toml includes suites/b.toml includes suites/a.toml",
		`include = "back.toml"`:                             "suites/back.toml:1: the includes go in a circle: suites/main.toml includes",
		`include = "typo.toml"`:                             `suites/typo.toml:6: unknown key "severty"`,
		`include = "broken.toml"`:                           "suites/broken.toml:3:",
		`include = "model.toml"`:                            "suites/model.toml:5: an included file brings only tests and plugins",
		`include = "old.toml"`:                              "a pack gives its own as pack_version",
		`include = "gone.toml"`:                             "suites/main.toml:1: include: there is no file suites/gone.toml",
		`include = "empty.toml"`:                            "has no tests and no plugins",
		`include = ["one.toml", "two.toml"]`:                `two included tests are named "no-zebra"`,
		`include = "https://example.test/p"`:                "a pack from a url needs sha256",
		`include = { path = "a", url = "b" }`:               "exactly one of path and url",
		`include = [""]`:                                    "exactly one of path and url",
		`include = "p.tar.gz"`:                              "an archive needs sha256 or key",
		`include = 7`:                                       "include must be text, a table or a list of them",
		`include = "jostle:pi"`:                             `unknown bundled pack "jostle:pi"`,
		includePack:                                         packAddress + "/more/b.toml:2: assert:",
		"include = 'one.toml'\ntest.name = 'no-zebar'":      `suites/main.toml:2: unknown included test "no-zebar"; did you mean "no-zebra"?`,
		"include = 'one.toml'\ntest = {name='x',skip=true}": `unknown included test "x"`,
	} {
		_, err := w.compile(src)
		mustHold(t, err, want)
	}
	s := w.mustCompile(t, `include = ["one.toml", { path = "two.toml", prefix = "two/" }]`)
	equal(t, describeTests(s), []string{"no-zebra: pass_rate >= 1", "two/no-zebra: pass_rate >= 1"})
}

func TestAPackFromElsewhereIsRefusedBeforeAnyPluginStarts(t *testing.T) {
	const plugin = "[plugins.p]\npath = 'p.wasm'\n"
	for pack, want := range map[string]string{
		noZebra + "[model]\ntype = 'command'":                               "cannot have model",
		noZebra + "[judge]\ntype = 'openai'":                                "cannot have judge",
		noZebra + "[models.writer]\ntype = 'openai'":                        "cannot have models",
		noZebra + "[data]\npath = 'secret.json'":                            "cannot have data",
		noZebra + "[matrix]\n'model.type' = ['command']":                    "cannot have matrix",
		noZebra + "later = 1":                                               `cannot use "later"`,
		"test = { perturb = { name = 'swap', later = 1 } }":                 `cannot use "later"`,
		"test = { perturb = 'swap', params.model = 'writer' }":              "cannot name a model",
		"plugins.p.command = ['touch', 'x']":                                `cannot use "command"`,
		"test.perturb = { name = 'swap', params.back_model = 'writer' }":    "cannot name a model",
		"plugins.p.source = '.'":                                            `cannot use "source"`,
		plugin + "allow_hosts = ['example.test']":                           `cannot use "allow_hosts"`,
		plugin + "secrets.authorization = '${HOME}'":                        `cannot use "secrets"`,
		plugin + "token_env = 'HOME'":                                       `cannot use "token_env"`,
		plugin + "config_file = '../secret.json'":                           "leaves the pack",
		plugin + "key = '/secret.json'":                                     "leaves the pack",
		"plugins.p.path = '/secret.json'":                                   "leaves the pack",
		"plugins.p.url = 'oci://other.test/team/p:1'":                       "only on the host that it came from",
		"plugins.p.url = 'oci://registry.test@other.test/p:1'":              "only on the host that it came from",
		"plugins.p.url = 'oci://registry.test/team/p:1'":                    "cannot cover the tag",
		"include = 'oci://registry.test/team/other:1'":                      "cannot cover the tag",
		"plugins.has_pii.path = 'p.wasm'":                                   "would replace the built-in has_pii",
		"plugins.swap.path = 'p.wasm'":                                      "would replace the built-in swap",
		"include = 'a/../../suites/secret.toml'":                            "leaves the pack",
		"include = 'inner.toml'":                                            `cannot use "source"`,
		"include = { url = 'oci://registry.test/b:1', token_env = 'HOME' }": `cannot use "token_env"`,
		"test = { perturb = 'swap', params.file = '../secret.json' }":       "leaves the pack",
		`test = { perturb = 'swap', params.file = '..\secret.json' }`:       "leaves the pack",
		`test.assert = 'matches_schema(output, "/secret.json")'`:            "leaves the pack",
		`test.assert = 'matches_schema(output, "secret.json")'`:             "the pack has no file secret.json",
		`test.where = 'matches_schema(output, "../secret.json")'`:           "leaves the pack",
		`test.threshold = 'sum(matches_schema(output, "/s") ? 1 : 0) == 0'`: "leaves the pack",
	} {
		w := &world{
			disk: map[string]string{"secret.json": "{}", "/secret.json": "{}", "suites/secret.json": "{}", "suites/secret.toml": noZebra},
			pack: map[string]string{"pack.toml": pack, "p.wasm": "module", "inner.toml": "plugins.p.source = '.'"},
		}
		_, _, err := w.prepare(includePack)
		mustHold(t, err, want)
		if len(w.read) > 0 || len(w.fetched) > 1 {
			t.Errorf("%s: it read %q and fetched %v", pack, w.read, w.fetched)
		}
	}
}

func TestAPackMayNameAnAddressThatCannotChangeUnseen(t *testing.T) {
	sum := strings.Repeat("0", 64)
	for _, plugin := range []string{":1', sha256 = '" + sum, ":1', key = 'team.pub", "@sha256:" + sum, ":1@sha256:" + sum} {
		w := &world{pack: map[string]string{"pack.toml": "plugins.p = { url = 'oci://registry.test/team/p" + plugin + "' }", "team.pub": "pem"}}
		_, plugins, err := w.prepare(includePack)
		equal(t, err, nil)
		equal(t, len(plugins), 1)
	}
}

func TestNoPathInAPackReachesTheDisk(t *testing.T) {
	parts := rapid.SampledFrom([]string{"..", ".", "", "a", "schema.json", "suites", `\`, "C:", "-"})
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(parts, 1, 5).Draw(t, "parts"), "/")
		w := &world{pack: map[string]string{
			"pack.toml": fmt.Sprintf("include = 'a/b.toml'\ntest = { perturb = 'swap', params.file = %q }\nplugins.p = { path = %[1]q, config_file = %[1]q }", path),
			"a/b.toml":  fmt.Sprintf("test.assert = 'matches_schema(output, %q)'", path), "schema.json": "{}", "a/schema.json": "{}",
		}}
		_, plugins, _ := w.prepare(includePack)
		_, _ = w.compile(includePack)
		onDisk := slices.ContainsFunc(plugins, func(p suite.Plugin) bool { return p.Files[p.Path] == nil || p.Files[p.ConfigFile] == nil })
		if len(w.read) > 0 || onDisk {
			t.Fatalf("it read %q, and has the plugins %v", w.read, plugins)
		}
	})
}

func TestFilesAreRelativeToTheFileThatNamesThem(t *testing.T) {
	const uses = `test = [{ name = "shape", assert = 'matches_schema(output, "s.json")' }, { name = "swaps", perturb = "swap", params.file = "w.csv" }]`
	w := &world{
		disk: map[string]string{"team/rules.toml": uses, "team/s.json": "{}", "team/w.csv": "team", "suites/w.csv": "mine", "suites/team.pub": "pem"},
		pack: map[string]string{
			"pack.toml": uses + "\nplugins.p = { path = 'bin/p.wasm', config_file = 'w.csv' }", "s.json": "{}", "w.csv": "pack", "bin/p.wasm": "module",
		},
	}
	file := func(src string) string {
		return string(w.mustCompile(t, src).Tests[1].Steps[0].Params["file"].([]byte))
	}
	equal(t, file(`include = "../team/rules.toml"`), "team")
	equal(t, file(includePack), "pack")
	equal(t, file(includePack+`test = { name = "swaps", params.file = "w.csv" }`), "mine")

	w.fetched = nil
	_, plugins, err := w.prepare(includePack + "plugins.p.allow_hosts = 'api.test'\nplugins.q = { url = 'oci://other.test/q:1', key = 'team.pub' }")
	equal(t, err, nil)
	p, q := plugins[0], plugins[1]
	equal(t, []string{string(p.Files[p.Path]), string(p.Files[p.ConfigFile]), p.AllowHosts[0]}, []string{"module", "pack", "api.test"})
	equal(t, []string{string(q.Files[q.Path]), string(w.fetched[1].Key)}, []string{"module", "pem"})
}

func TestTheFingerprintAndThePacksFollowWhatIsIncluded(t *testing.T) {
	w := &world{pack: map[string]string{"pack.toml": "name = 'house'\n" + `test.assert = 'matches_schema(output, "s.json")'`, "s.json": "{}"}}
	first := w.mustCompile(t, includePack)
	equal(t, first.Packs, []suite.Pack{{Name: "house", Source: packAddress, Version: "1.2", Digest: first.Packs[0].Digest}})
	equal(t, w.mustCompile(t, includePack).Fingerprint, first.Fingerprint)
	w.pack["s.json"] = `{"type": "array"}`
	second := w.mustCompile(t, includePack)
	w.pack["pack.toml"] += "\ntest.severity = 'warning'"
	third := w.mustCompile(t, `include = { url = "https://ann:pw@example.test/p.tgz?token=t", sha256 = "`+strings.Repeat("0", 64)+`" }`)
	if first.Fingerprint == second.Fingerprint || second.Fingerprint == third.Fingerprint {
		t.Error("a change to a pack left the fingerprint as it was")
	}
	equal(t, third.Packs[0].Source, "https://example.test/p.tgz")
}

func TestRulesIncludesOnlyThroughItsHost(t *testing.T) {
	for src, want := range map[string]string{`include = "packs/pii.toml"`: "lets a suite read no files", includePack: "neither fetches nor verifies"} {
		_, err := rules.Compile("policy.toml", []byte(src))
		mustHold(t, err, want)
	}
	w := &world{pack: map[string]string{"pack.toml": noZebra}}
	policy, err := rules.Compile("policy.toml", []byte(includePack), rules.WithFetch(w.catalogue().Fetch))
	equal(t, err, nil)
	equal(t, policy.Tests(), []string{"no-zebra"})

	_, err = parse(t, "s.toml", "plugins.p = { path = 'p.wasm', key = 'team.pub' }").Plugins()
	mustHold(t, err, "neither fetches nor verifies")
}

func TestBundledPacksPassTheirExamples(t *testing.T) {
	policy, err := rules.Compile("policy.toml", []byte(`include = ["jostle:pii", "jostle:json", "jostle:typing"]`))
	equal(t, err, nil)
	equal(t, policy.CheckExamples(t.Context()), nil)
	equal(t, []int{len(policy.Tests()), len(policy.Skipped())}, []int{7, 6})
}
