//go:build integration

package html_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/sdk"
)

// workspace builds the binary into a folder with the suites and their data.
func workspace(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "../../../cmd/jostle").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	archive, err := txtar.ParseFile("testdata/tasks.txtar")
	must(t, err)
	must(t, txtar.Write(archive, dir))
	// The model tells recordings apart by their length, and hears noise in their silent start.
	for n := 1; n <= 3; n++ {
		audio := &sdk.Audio{Rate: 16000, Samples: make([]float32, 2000*n)}
		for i := 200; i < len(audio.Samples); i++ {
			audio.Samples[i] = float32(i%20) / 40
		}
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.wav", n)), wav.Encode(audio), 0o600))
	}
	return dir
}

// failingRun runs a suite that fails, and returns the path of its page.
func failingRun(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	out := t.TempDir()
	run := exec.Command(filepath.Join(dir, "jostle"), append([]string{"run", "--no-cache", "--out", out}, arguments...)...)
	run.Dir = dir
	printed, err := run.CombinedOutput()
	if run.ProcessState.ExitCode() != 1 {
		t.Fatalf("want exit code 1, got %v: %s", err, printed)
	}
	return filepath.Join(out, "report.html")
}

const shownCases = "#list > li"

// followLinks clicks each link to cases, and returns what it finds amiss. With whole, the page must hold
// all that each figure counts, which checks the page's filters against the engine's own totals.
const followLinks = `whole => {
	const faults = [], links = document.querySelectorAll("a.to-cases"), seen = new Map();
	for (const link of links) {
		const {held, count} = link.dataset, href = link.getAttribute("href");
		if (!seen.has(href)) {
			link.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
			seen.set(href, parseInt(matches.value.replaceAll(",", "")));
			if (location.hash !== href || list.children.length !== Math.min(seen.get(href), 20)) faults.push(href + " is not what is shown");
		}
		const found = seen.get(href);
		const short = found < count, owned = link.matches("svg a") || link.nextElementSibling?.textContent === found.toLocaleString("en") + " here";
		const asPromised = found == held && (count < 0 || found == count || short && owned && !whole);
		if (!asPromised) faults.push(href + ": " + found + " for " + count);
	}
	if (whole) for (const figure of document.querySelectorAll(".unheld")) faults.push("no link: " + figure.closest("tr, p, li").innerText);
	clear.click();
	return links.length ? faults.join("; ") : "no links";
}`

func (p *tab) followLinks(whole bool) {
	p.Helper()
	if faults := p.value(fmt.Sprintf("(%s)(%t)", followLinks, whole)); faults != "" {
		p.Error(faults)
	}
}

// each is an expression that is true if cases are shown, and a condition holds for each c of them.
func each(condition string) string {
	return "list.children.length > 0 && [...list.children].every(c => " + condition + ")"
}

func TestBrowser(t *testing.T) {
	dir, browser := workspace(t), startBrowser(t)
	for suite, parts := range map[string][]string{
		"classification":     {".chart .guide", ".confusion a", ".shares a", "#list ins", "#list .chip", "#list .tag"},
		"generation":         {"#list mark", ".tests .warn"},
		"similarity":         {"#list ins", ".figures"},
		"ner":                {"#list ins", ".plain"},
		"question-answering": {"#list ins", ".figures"},
		"summarization":      {"#list ins", ".figures"},
		"multiple-choice":    {`a[href*="chosen+position"]`},
		"multi-label":        {`a[href*="missed=billing"]`, `a[href*="spurious=billing"]`},
		"asr":                {".words del", ".chart", "audio", "#key"},
		"nlu":                {".slots del", ".confusion a"},
		"asr-nlu":            {".words del", ".slots del", ".confusion a", "audio"},
		"search":             {`a[href*="edits+at+most"]`},
		"groups":             {`.shares a[href*="swapped+in"]`},
		"tools":              {`.tag[href*="tool=refund"]`},
	} {
		t.Run(suite, func(t *testing.T) {
			p := open(t, browser, failingRun(t, dir, suite+".toml", "--shrink", "--all-cases"))
			p.want("verdict.textContent", "Failed")
			p.want("document.scripts.length + document.images.length", 1)
			for _, part := range parts {
				p.want(visible(part)+" > 0", true)
			}
			p.followLinks(true)
			p.look("dark", 360)
			p.look("light", 1200)
		})
	}
	baseline := failingRun(t, dir, "classification.toml")
	t.Run("filters", func(t *testing.T) { useFilters(open(t, browser, baseline)) })
	t.Run("addresses", func(t *testing.T) { useAddresses(open(t, browser, baseline)) })
	t.Run("texts", func(t *testing.T) { readTexts(t, dir, browser) })
	t.Run("speech", func(t *testing.T) { listen(open(t, browser, failingRun(t, dir, "asr.toml"))) })
	t.Run("comparison", func(t *testing.T) {
		must(t, os.WriteFile(filepath.Join(dir, "vader.toml"), []byte(`model.type = "vader"`), 0o600))
		p := open(t, browser, failingRun(t, dir, "classification.toml", "--model", "vader.toml", "--baseline", filepath.Dir(baseline)))
		p.look("dark", 360)
		p.look("light", 1200)
		p.followLinks(false)
		p.want(`document.querySelectorAll("#comparison :is(.held, .unheld)").length`, 0)
		p.click(`#comparison .failing a`)
		p.want(each("c.firstChild.textContent === 'newly failing'"), true)
		p.click(`#comparison .fixed a`)
		p.want(each("c.firstChild.textContent === 'fixed'"), true)
	})
	t.Run("matrix", func(t *testing.T) { useMatrix(t, dir, browser) })
	t.Run("100000 failures", func(t *testing.T) {
		var rows strings.Builder
		for i := range 100_000 {
			fmt.Fprintf(&rows, "{\"output\": \"sorry, order #%d. is late\"}\n", i+1)
		}
		must(t, os.WriteFile(filepath.Join(dir, "many.jsonl"), []byte(rows.String()), 0o600))
		p := open(t, browser, failingRun(t, dir, "many.toml", "many.jsonl"))
		t.Logf("loaded %s", p.value(`(n => n.decodedBodySize + " bytes in " + Math.round(n.domComplete) + " ms")(performance.getEntriesByType("navigation")[0])`))
		p.want(`document.getElementById("left-out").textContent.includes("leaves out 98,000")`, true)
		p.followLinks(false)
		p.click(".tests .failed a")
		p.want("matches.value", "2,000 cases here, of the run's 100,000")
		p.do(chromedp.Focus(chromedp.ID("more")))
		p.press(kb.Enter)
		p.want(visible(shownCases), 120)
		p.want("document.activeElement === list.children[20]", true)
		p.print()
		p.want("shown.checkVisibility() && shown.textContent", "The first 120 of 2,000 cases are shown.")
		p.look("light", 1200)
		p.find("#1999.")
		p.want(visible(shownCases), 1)
	})
	t.Run("the policy blocks what the page did not bring", func(t *testing.T) {
		p := open(t, browser, failingRun(t, dir, "generation.toml"))
		p.want(`(document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), window.ran)`, "undefined")
		p.want(`new Promise(done => Object.assign(new Image(), {onload: () => done("loaded"), onerror: () => setTimeout(done, 100, "failed"), src: "other.png"}))`, "failed")
		if faults := strings.Join(p.takeFaults(), "\n"); strings.Count(faults, "Content Security Policy") < 2 {
			t.Errorf("the browser did not tell of both: %s", faults)
		}
	})
}

// useFilters works the page with the keyboard alone.
func useFilters(p *tab) {
	const background = "getComputedStyle(document.body).backgroundColor"
	p.look("dark", 1200)
	dark := p.value(background)
	p.look("light", 1200)
	p.want(background+" === '"+dark+"'", false)
	p.press(strings.Repeat(kb.Tab, 5) + kb.Enter)
	p.want(background, dark)

	all := p.value("matches.value")
	p.find("SOUP")
	p.want(each("c.querySelector('.found').textContent === 'soup'"), true)
	p.press(kb.Escape + kb.Tab + kb.ArrowDown)
	p.want(each("c.textContent.includes('add_typo')"), true)
	p.press(kb.Tab + kb.End)
	p.want("chips.children.length", 2)
	p.press(kb.Escape)
	p.want("matches.value", all)
	// These are the page's own words.
	for _, word := range []string{"fail", "changed", "score 0"} {
		p.find(`"` + word + `"`)
		p.want("matches.value", "0 cases")
	}
	p.followLinks(false)
}

func useAddresses(p *tab) {
	const state = "[matches.value, search.value, test.value, kind.value, chips.innerText, list.innerText].join()"
	p.click(".slices .failed a")
	p.want(each("c.querySelector('.tag').textContent === chips.children[1].innerText.replace(/\\s+/, ' ').slice(0, 9)"), true)
	sliced := p.value(state)
	p.press("/")
	p.want("(search.value = 'good', search.dispatchEvent(new Event('input')), location.hash.endsWith('&q=good'))", true)
	searched := p.value(state)
	p.click("#list .where")
	p.want("matches.value", "1 case")
	one := p.value(state)
	p.do(chromedp.Reload())
	p.want(state, one)
	p.want("cases.getBoundingClientRect().top < innerHeight / 2", true)
	for _, earlier := range []string{searched, sliced} {
		p.want(`new Promise(done => (addEventListener("popstate", () => done(true)), history.back()))`, true)
		p.want(state, earlier)
	}
	p.look("light", 360)
	p.click("#chips li:nth-child(2) a")
	p.want("location.hash", "#cases?test=add_typo&verdict=fail")
}

func readTexts(t *testing.T, dir string, browser context.Context) {
	const persian, family = "sorry می\u200cخواهم بروم", "sorry 👨\u200d👩\u200d👧 すみません\u3000です"
	filler := strings.Repeat("and so on ", 200)
	var rows bytes.Buffer
	for _, text := range []string{"Dear you,\n" + filler + "sorry " + filler + "walrus " + filler + "sorry\nBye", persian, family} {
		must(t, json.NewEncoder(&rows).Encode(map[string]string{"output": text}))
	}
	must(t, os.WriteFile(filepath.Join(dir, "texts.jsonl"), rows.Bytes(), 0o600))
	p := open(t, browser, failingRun(t, dir, "texts.toml"))
	p.look("light", 1200)
	p.want("list.querySelector('.where').textContent", "row 1 (texts.jsonl:1)")
	p.want("list.children[0].querySelectorAll('mark').length", 2)
	p.want(`list.querySelector('dd').innerText.endsWith("sorry\nBye") && !list.innerText.includes("walrus")`, true)
	p.want("list.children[1].querySelector('dd').textContent", persian)
	p.want("list.children[2].querySelector('dd').textContent", family)
	p.want(`(list.querySelectorAll(".fold").forEach(fold => fold.click()), list.querySelector("dd").textContent.length)`, 3*len(filler)+32)
	for search, found := range map[string]string{"WALRUS": "walrus", "میخواهم": "می\u200cخواهم", `"on sorry bye"`: "on sorry\nBye"} {
		p.want(fmt.Sprintf("(search.value = %q, search.dispatchEvent(new Event('input')), matches.value)", search), "1 case")
		p.want("[...list.querySelectorAll('.found')].map(e => e.innerText).join('')", found)
	}
}

func listen(p *tab) {
	p.want("[...list.children].every((c, i) => i === 0 || +c.dataset.errors <= +list.children[i - 1].dataset.errors)", true)
	p.want("list.children[0].dataset.errors", 3)
	p.want("list.children[0].querySelector('.aligned p').textContent", "Against the reference: 2 substitutions, 1 deletion in 5 words · wer 0.600")
	p.want("[...list.children[0].querySelectorAll('audio')].map(a => a.ariaLabel)", "clean,noisy")
	p.want(`(async () => {
		const [clean, noisy] = list.querySelectorAll("audio");
		clean.loop = noisy.loop = true;
		await clean.play();
		await noisy.play();
		return [clean.paused, noisy.paused, noisy.duration > 0.1, clean.src !== noisy.src];
	})()`, "true,false,true,true")
}

func useMatrix(t *testing.T, dir string, browser context.Context) {
	path := failingRun(t, dir, "classification.toml", "--set", `matrix.model.command=[["python", "model.py", "classification"], ["python", "model.py", "cheerful"]]`)
	p := open(t, browser, path)
	p.want(visible("#list .answers > .pass")+" > 0", true)
	p.want(visible("#list .answers > div")+" === 2 * "+visible(shownCases), true)
	p.look("dark", 360)
	p.look("light", 1200)
	p.followLinks(true)
	p.find("zq")
	p.want("matches.value", "0 rows")
	promises := strings.Fields(p.value(`[...document.querySelectorAll("a.to-cell")].map(a => a.href + " " + a.dataset.count).join(" ")`))
	if len(promises) == 0 {
		t.Fatal("no count leads to a cell's page")
	}
	for promise := range slices.Chunk(promises, 2) {
		p.do(chromedp.Navigate(promise[0]))
		p.want("parseInt(matches.value)", promise[1])
	}
}
