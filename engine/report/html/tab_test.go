//go:build integration

package html_test

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save a picture of each page")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		// The tabs share a process, which saves starting one for each.
		chromedp.Flag("process-per-site", true), chromedp.Flag("renderer-process-limit", "1"), chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("autoplay-policy", "no-user-gesture-required"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	must(t, chromedp.Do(browser))
	return browser
}

// tab is an open report.
type tab struct {
	*testing.T
	ctx context.Context

	mutex  sync.Mutex
	faults []string
}

// open fails the test, at its end, for anything that the page logged or asked for.
func open(t *testing.T, browser context.Context, path string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	p := &tab{T: t, ctx: ctx}
	t.Cleanup(func() {
		for _, fault := range p.takeFaults() {
			t.Error(fault)
		}
		cancel()
		closeTab()
	})
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	must(t, chromedp.Listen(ctx, func(event any) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		switch e := event.(type) {
		case *log.EventEntryAdded:
			p.faults = append(p.faults, "logged: "+e.Entry.Text)
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
			p.faults = append(p.faults, fmt.Sprintf("%T", e))
		case *network.EventRequestWillBeSent:
			isReport := e.Type == network.ResourceTypeDocument && strings.HasPrefix(e.Request.URL, "file:")
			if !isReport && !strings.HasPrefix(e.Request.URL, "data:") {
				p.faults = append(p.faults, "requested: "+e.Request.URL)
			}
		}
	}))
	p.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	return p
}

func (p *tab) takeFaults() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	faults := p.faults
	p.faults = nil
	return faults
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	must(p.T, chromedp.Do(p.ctx, actions...))
}

func (p *tab) click(selector string) {
	p.Helper()
	p.value(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

func (p *tab) press(keys string) { p.do(chromedp.KeyEvent(keys)) }

// find searches by the shortcut. The driver types a slash that a browser would not, hence the Escape.
func (p *tab) find(text string) {
	p.Helper()
	p.press("/")
	p.want("document.activeElement.id", "search")
	p.press(kb.Escape + text)
}

// value evaluates an expression, waits for it if it is a promise, and returns it as text.
func (p *tab) value(expression string) string {
	p.Helper()
	await := func(params *runtime.EvaluateParams) { params.AwaitPromise = new(true) }
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", await))
	must(p.T, err)
	return text
}

func (p *tab) want(expression string, want any) {
	p.Helper()
	if got := p.value(expression); got != fmt.Sprint(want) {
		p.Errorf("%s is %s, want %v", expression, got, want)
	}
}

// visible is an expression for the number of matching elements that can be seen.
func visible(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length", selector)
}

func (p *tab) emulate(media emulation.SetEmulatedMediaParams) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media)
	must(p.T, err)
}

func (p *tab) print() { p.emulate(emulation.SetEmulatedMediaParams{Media: "print"}) }

func (p *tab) look(scheme string, width int64) {
	p.Helper()
	p.emulate(emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	p.do(chromedp.EmulateViewport(width, 900))
	p.want("document.documentElement.scrollWidth <= innerWidth", true)
	if *screenshots != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		must(p.T, err)
		name := fmt.Sprintf("%s-%s-%d.png", filepath.Base(p.Name()), scheme, width)
		must(p.T, os.WriteFile(filepath.Join(*screenshots, name), picture, 0o644))
	}
}
