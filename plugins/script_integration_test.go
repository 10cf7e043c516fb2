//go:build integration

package plugins_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build/script"
	"github.com/jostle/jostle/sdk"
)

func init() { taggedKits["ts"] = scriptHost }

var buildScript = sync.OnceValues(func() ([]byte, error) { return script.Module(context.Background(), "testdata/script", cacheDir) })

func scriptHost() plugins.Host {
	return plugins.Host{CacheDir: cacheDir, ReadFile: func(path string) ([]byte, error) {
		if path == fixture {
			return buildScript()
		}
		return os.ReadFile(path)
	}}
}

func loadScript(t *testing.T, files map[string]string) (*plugins.Plugin, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	plugin, err := plugins.Host{CacheDir: cacheDir, Build: script.Module}.Load(t.Context(), plugins.Spec{Name: "guest", Source: dir})
	if err == nil {
		t.Cleanup(func() { _ = plugin.Close() })
	}
	return plugin, err
}

func TestAScriptThatRunsAwayIsStopped(t *testing.T) {
	hasty := load(t, scriptHost(), plugins.Spec{Timeout: 300 * time.Millisecond})
	for _, what := range []string{"regex", "catchLoop"} {
		_, err := call(t.Context(), hasty, "try", what)
		wantError(t, err, "ran past its time limit")
	}
	plugin := load(t, scriptHost(), plugins.Spec{Timeout: time.Minute, Memory: 16 << 20})
	for what, want := range map[string]string{
		"recurse": "Maximum call stack size exceeded (main.ts:", "nest": "stack",
		"catchMemory": "ran out of its 16 MiB of memory", "flood": "printed more than 256 KiB",
	} {
		_, err := call(t.Context(), plugin, "try", what)
		wantError(t, err, want)
	}
	for what, want := range map[string]any{"year": 2022, "ways": []any{}} {
		got, err := call(t.Context(), plugin, "try", what)
		wantEqual(t, []any{got, err}, []any{want, nil})
	}
}

// One module serves all that follows, since each costs a compilation.
const everyday = `import { fail } from "./lib/helper.ts";
import { deep } from "library";
interface Dropped { so: "that lines move" }
const mistakes: Record<string, (out: any, params: any) => unknown> = {
  typo: (_, params) => params.vowel,
  helper: () => fail(),
  library: () => deep(20),
  "😀": (out) => out.replaceEach(/./g, () => "x"),
  past: (out) => out.replace(0, 5, "x"),
  missing: (out) => out.replace("missing".indexOf("z"), 1, "x"),
  number: (out) => out.replace(0, 1, 5),
  returned: () => "new text",
  async: async () => {},
  thrown: () => { throw "a text"; },
  long: () => { throw new Error("x".repeat(9000)); },
  caught(out) { try { out.site({ start: 0, end: 1, text: "a" }, { start: 9, end: 9, text: "b" }); } catch {} },
  string: (out) => out.replaceEach(/s/, "z"),
};
const global = /refund/g;
const spans = (regex: RegExp, text: string) => [...text.matchAll(regex)].map((m) => [m.index, ...m, m.groups]);
export default {
  version: "1.2.3",
  perturbations: {
    wrong: { params: { vowels: { kind: "string" } }, propose: (input, out, params) => mistakes[input.text](out, params) },
    words: { propose: (input, out) => out.replaceEach(/\p{L}+|😀/u, (word) => word + Math.floor(Math.random() * 1024)) },
    backwards: { propose(input, out) { for (const m of [...input.text.matchAll(/./gsu)].reverse()) out.replace(m.index, m.index + m[0].length, ""); } },
    groups: { propose: (_, out) => out.replaceEach(/(a)(b)?|c|d|(?=😀)/, (found, a, b) => ({ c: found, d: undefined, "": "^" , a: a + b, ab: b + a })[found]) },
  },
  checks: {
    set: { args: [], result: "any", call: () => new Set([1]) },
    refund: { args: ["string"], result: "bool", call: (text) => global.test(text) },
    search: { args: ["string", "string", "string"], result: "strings", call(source, flags, text) {
      // A first branch that matches nothing, and takes any character, turns the table of starts off.
      return [source, "[^](?!)|.(?!)|" + source].map((s) => JSON.stringify(spans(new RegExp(s, "g" + flags), text)));
    } },
  },
};`

func TestWhatAScriptsAuthorMeets(t *testing.T) {
	plugin, err := loadScript(t, map[string]string{
		"main.ts":                       everyday,
		"lib/helper.ts":                 "type T = 1;\n\nexport function fail(of?: any): T {\n  return of.field;\n}",
		"node_modules/library/index.js": `exports.deep = (n) => { if (n) return exports.deep(n - 1) + 1; throw new Error("deep down"); };`,
	})
	if err != nil {
		t.Fatal(err)
	}
	wrong, words, backwards := plugin.Offer.Perturbations[0], plugin.Offer.Perturbations[1], plugin.Offer.Perturbations[2]

	t.Run("a mistake shows the author's line", func(t *testing.T) {
		for text, want := range map[string]string{
			"typo":     `panic: ReferenceError: "vowel" is read but not declared; declared: vowels (main.ts:5)`,
			"helper":   "of undefined (lib/helper.ts:4)",
			"library":  "guest: deep down (main.ts:7)",
			"😀":        "index 1 cuts a character in two; a regex needs the u flag (main.ts:8)",
			"past":     "5 is not an index of the text (main.ts:9)",
			"missing":  "-1 is not an index of the text (main.ts:10)",
			"number":   "a replacement must be a string (main.ts:11)",
			"returned": "must return nothing",
			"string":   "replaceEach takes a regex and a function",
			"async":    "must not be async",
			"thrown":   "a text was thrown",
			"long":     "x… (main.ts:15)",
		} {
			wantError(t, propose(t, wrong, nil, texts(text))[0].Err, want)
		}
		wantEqual(t, propose(t, wrong, nil, texts("caught"))[0], sdk.Proposal{})
		_, err := call(t.Context(), plugin, "set")
		wantError(t, err, "cannot hold a Set")
	})

	t.Run("a regex with the g flag starts afresh on each row", func(t *testing.T) {
		for range 3 {
			got, err := call(t.Context(), plugin, "refund", "a refund")
			wantEqual(t, []any{got, err}, []any{true, nil})
		}
	})

	t.Run("offsets and draws are those of Go", func(t *testing.T) {
		word := regexp.MustCompile(`\p{L}+|😀`)
		rapid.Check(t, func(r *rapid.T) {
			in := sdk.Input{Text: rapid.StringOf(rapid.RuneFrom([]rune("a Zé語😀𝒳\n\x00\ufeff"))).Draw(r, "text"), Seed: rapid.Uint64().Draw(r, "seed")}
			var want sdk.Proposal
			random := in.Rand()
			for _, span := range word.FindAllStringIndex(in.Text, -1) {
				want.Replace(span[0], span[1], in.Text[span[0]:span[1]]+strconv.Itoa(int(random.Float64()*1024)))
			}
			wantEqual(t, propose(t, words, nil, []sdk.Input{in})[0], want)

			var characters []sdk.Edit
			for i, character := range in.Text {
				characters = slices.Insert(characters, 0, sdk.Edit{Start: i, End: i + len(string(character))})
			}
			wantEqual(t, propose(t, backwards, nil, []sdk.Input{in})[0].Edits, characters)
		})
	})

	t.Run("replaceEach gives groups, and passes over what is left alone", func(t *testing.T) {
		got := propose(t, plugin.Offer.Perturbations[3], nil, texts("abcd😀a"))[0]
		wantEqual(t, got.Edits, []sdk.Edit{{End: 2, Text: "ba"}, {Start: 4, End: 4, Text: "^"}, {Start: 8, End: 9, Text: "aundefined"}})
	})

	t.Run("skipping positions loses no match", func(t *testing.T) {
		atom := rapid.SampledFrom(strings.Fields(`a K s _ \x20 é 😀 ſ . \w \W \s \S \d [a-k] [^a] [^] [] \p{L} (a|b) (?:s|) (?<=a)b (?i:k) (a*)*`))
		suffix := rapid.SampledFrom([]string{"", "", "", "?", "*", "+", "*?", "{2}", "{0,2}", "|"})
		anchor := rapid.SampledFrom([]string{"", "", "", `\b`, `\b`, `\B`, "^", "$", "(?=a)", "(?!a)", "(?<!s)"})
		piece := rapid.Custom(func(r *rapid.T) string {
			return anchor.Draw(r, "anchor") + "(?:" + atom.Draw(r, "atom") + ")" + suffix.Draw(r, "suffix")
		})
		rapid.Check(t, func(r *rapid.T) {
			source := strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(r, "pieces"), "") + "(?<name>)"
			text := rapid.StringOfN(rapid.RuneFrom([]rune("aabAkKsS_1 \n.éſ\u212a😀")), 0, 12, -1).Draw(r, "text")
			for _, flags := range []string{"", "i", "u", "iu", "ms", "iv"} {
				got, err := call(t.Context(), plugin, "search", source, flags, text)
				if err != nil {
					r.Fatal(err)
				}
				if both := got.([]string); both[0] != both[1] {
					r.Fatalf("/%s/%s on %q: %s with the table, and %s without", source, flags, text, both[0], both[1])
				}
			}
		})
	})
}

func TestAScriptThatCannotStartSaysWhere(t *testing.T) {
	for source, want := range map[string]string{
		"\n\nconst broken = /(?<a>.)\\k<b>/u;\nexport default { broken };":                                                  "(main.js:3)",
		"export default { checks: { a: { call() {}, reslt: 'bool' } } };":                                                   `check a has the unknown key "reslt"`,
		"export default { checks: { a: { args: ['string'], result: 'bool', call: (text, most) => text.length > most } } };": "check a has 1 in args, but its call takes 2",
		"const forgotten = {};": "needs `export default",
	} {
		_, err := loadScript(t, map[string]string{"main.js": source})
		wantError(t, err, want)
	}
}
