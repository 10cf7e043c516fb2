//go:build integration

package html_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	if t.Logf("%s", printed); run.ProcessState.ExitCode() != 1 {
		t.Fatalf("want exit code 1, got %v", err)
	}
	return filepath.Join(out, "report.html")
}

const shownCases = "#list > li"

func TestBrowser(t *testing.T) {
	dir, browser := workspace(t), startBrowser(t)
	for task, parts := range map[string][]string{
		"classification":     {".chart polygon", ".chart .guide", ".confusion", ".shares", "#list ins", "#list .chip"},
		"generation":         {"#list mark", ".tests .warn"},
		"similarity":         {"#list ins", ".figures"},
		"ner":                {"#list ins", ".plain"},
		"question-answering": {"#list ins", ".figures"},
		"summarization":      {"#list ins", ".figures"},
		"asr":                {".words del", ".chart", "audio"},
		"nlu":                {".slots del", ".confusion"},
		"asr-nlu":            {".words del", ".slots del", ".confusion", "audio"},
	} {
		t.Run(task, func(t *testing.T) {
			p := open(t, browser, failingRun(t, dir, task+".toml", "--shrink"))
			p.want("verdict.textContent", "Failed")
			p.want("document.scripts.length + document.images.length", 1)
			for _, part := range parts {
				p.want(visible(part)+" > 0", true)
			}
			p.want(`Promise.all([...document.querySelectorAll("audio")].map(a => a.play().then(() => a.duration > 0.1))).then(all => all.every(Boolean))`, true)
			p.look("dark", 1200)
			p.look("light", 360)
			p.look("light", 1200)
			all := p.value(visible(shownCases))
			p.find("zq")
			p.want(visible(shownCases), 0)
			p.press(kb.Escape)
			p.want(visible(shownCases), all)
		})
	}
	t.Run("filters", func(t *testing.T) { useFilters(open(t, browser, failingRun(t, dir, "classification.toml"))) })
	t.Run("comparison", func(t *testing.T) {
		baseline := filepath.Dir(failingRun(t, dir, "classification.toml"))
		must(t, os.WriteFile(filepath.Join(dir, "vader.toml"), []byte(`model.type = "vader"`), 0o600))
		p := open(t, browser, failingRun(t, dir, "classification.toml", "--model", "vader.toml", "--baseline", baseline))
		p.want(visible("#comparison summary")+" > 0", true)
		p.want(visible("#comparison .case"), 0)
		p.do(chromedp.Focus(chromedp.CSS("#comparison summary")))
		p.press(kb.Enter)
		p.want(visible("#comparison .case")+" > 0", true)
		p.look("dark", 360)
		p.look("light", 1200)
	})
	t.Run("matrix", func(t *testing.T) {
		p := open(t, browser, failingRun(t, dir, "classification.toml", "--set", `matrix.model.version=["a", "b"]`))
		p.want(visible(".cells thead a"), 2)
		p.want(visible("#list .answers > .pass")+" > 0", true)
		p.want(visible("#list .answers > div")+" === 2 * "+visible(shownCases), true)
		p.look("dark", 360)
		p.look("light", 1200)
		p.find("zq")
		p.want("matches.value", "0 rows")
	})
	t.Run("100000 failures", func(t *testing.T) {
		var rows strings.Builder
		for i := range 100_000 {
			fmt.Fprintf(&rows, "{\"output\": \"sorry, order #%d. is late\"}\n", i+1)
		}
		must(t, os.WriteFile(filepath.Join(dir, "many.jsonl"), []byte(rows.String()), 0o600))
		p := open(t, browser, failingRun(t, dir, "many.toml", "many.jsonl"))
		t.Logf("loaded in %s ms", p.value(`Math.round(performance.getEntriesByType("navigation")[0].domComplete)`))
		p.want(`document.getElementById("left-out").textContent.includes("leaves out 98,000")`, true)
		p.want(visible(shownCases), 20)
		p.do(chromedp.Focus(chromedp.ID("more")))
		p.press(kb.Enter)
		p.want(visible(shownCases), 120)
		p.want("document.activeElement === list.children[20]", true)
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
	each := func(condition string) string {
		return "(shown => shown.length > 0 && shown.every(c => " + condition + "))([...list.children].filter(c => c.checkVisibility()))"
	}
	p.look("dark", 1200)
	dark := p.value(background)
	p.look("light", 1200)
	p.want(background+" === '"+dark+"'", false)
	p.press(strings.Repeat(kb.Tab, 5) + kb.Enter)
	p.want(background, dark)

	p.find("SOUP")
	p.want(each("c.textContent.includes('soup')"), true)
	p.press(kb.Escape + kb.Tab + kb.End)
	p.want(each("c.textContent.includes('noise@0.2')"), true)
	p.press(kb.Tab + kb.End)
	p.want("matches.value", "0 cases")

	p.do(chromedp.Focus(chromedp.CSS(`.tests a[data-test="0"]`)))
	p.press(kb.Enter)
	p.want(each("c.textContent.includes('add_typo')"), true)
}
