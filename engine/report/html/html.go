// Package html writes a run as one page that needs no network.
package html

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"iter"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

//go:embed assets
var assets embed.FS

// Options supply what a page shows beyond the report. All may be left unset.
type Options struct {
	// Cases are the lines of cases.jsonl. Without them, the page shows the report's samples.
	Cases iter.Seq2[report.Case, error]
	// Rows are the lines of rows.jsonl, if the run has one.
	Rows iter.Seq2[report.Case, error]
	// Audio opens a Speech's Clip or, where it has none, its Audio. The page embeds it if it is a WAV
	// file and there is room; a case whose recording cannot be opened is shown without it.
	Audio func(*report.Speech) (io.ReadCloser, error)
}

// Write writes the page. Its size is bounded, and it says how many cases it leaves out.
func Write(w io.Writer, r *report.Report, options Options) error {
	p, err := newPage(r, options)
	if err != nil {
		return err
	}
	return p.draw(w, "page.html", p)
}

// frame is what every page has around its content.
type frame struct {
	Policy string
	Style  template.CSS
	Script template.JS
}

// draw writes a template for a page that embeds the frame.
func (p *frame) draw(w io.Writer, name string, content any) error {
	style, err := concatenate("page.css", "cases.css", "figures.css")
	if err != nil {
		return err
	}
	script, err := concatenate("page.js", "texts.js", "list.js")
	if err != nil {
		return err
	}
	p.Style, p.Script = template.CSS(style), template.JS(script)
	p.Policy = fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; media-src data:; base-uri 'none'; form-action 'none'",
		policyHash(style), policyHash(script))
	layout, err := template.New(name).Funcs(template.FuncMap{
		"count": show.Count, "plural": show.Plural,
		"name": show.Name, "message": show.Message,
	}).ParseFS(assets, "assets/*.html")
	if err != nil {
		return err
	}
	return layout.Execute(w, content)
}

func concatenate(names ...string) (all []byte, err error) {
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return nil, err
		}
		all = append(all, text...)
	}
	return all, nil
}

// policyHash hashes text as a browser reads it, also from a checkout with Windows line endings.
func policyHash(text []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
