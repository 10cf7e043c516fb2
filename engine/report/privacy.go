package report

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/jostle/jostle/rules/suite"
)

// extraMask hides the kinds that one run masks and another may not have. It is nil if there are none.
type extraMask func(string) string

func maskBeyond(r, other *Report) extraMask {
	extra := slices.DeleteFunc(slices.Clone(r.Masks), func(kind string) bool { return slices.Contains(other.Masks, kind) })
	if len(extra) == 0 {
		return nil
	}
	return suite.MaskOf(extra)
}

// finds reports whether a case of the other run shows what the mask hides.
func (mask extraMask) finds(c *Case) bool {
	if mask == nil || c.Redacted {
		return false
	}
	texts := c.finite()
	texts.Test, texts.File = "", ""
	written, err := json.Marshal(texts)
	// The whole has the numbers, and the keys that give a secret away. Each text alone is free of escapes.
	if err != nil || mask(string(written)) != string(written) {
		return true
	}
	for tokens := json.NewDecoder(bytes.NewReader(written)); ; {
		token, err := tokens.Token()
		if err != nil {
			return false
		}
		if text, isText := token.(string); isText && mask(text) != text {
			return true
		}
	}
}

// privacy keeps out of a comparison what the later run keeps out of its own report, and the earlier did not.
type privacy struct {
	onlyEarlier, onlyLater extraMask
	// beganToRedact says that a test does. Its rows are not recorded if they pass, and other rows' cases may quote them.
	beganToRedact bool
	// redactedRows are those of which the later run has a failed or broken case without text.
	redactedRows map[int]bool
}

func newPrivacy(before, after *Report) *privacy {
	isNew := func(later Test) bool {
		return later.Redact && !slices.ContainsFunc(before.Tests, func(t Test) bool { return t.Name == later.Name && t.mayRedact() })
	}
	return &privacy{
		onlyEarlier: maskBeyond(before, after), onlyLater: maskBeyond(after, before),
		beganToRedact: slices.ContainsFunc(after.Tests, isNew), redactedRows: map[int]bool{},
	}
}

// mayRedact is true of any test of the first release, which does not say, and has no Definition.
func (t *Test) mayRedact() bool { return t.Redact || t.Definition == nil && t.Verdict != Skip }

func (p *privacy) noteLater(c *Case) {
	if c.Redacted && c.Verdict != Pass {
		p.redactedRows[c.Row] = true
	}
}

// hides reports whether a case of the earlier run must be shown without its text. Stars would not do, since
// only the run that perturbed a match knows its forms.
func (p *privacy) hides(c *Case) bool {
	return p.beganToRedact || p.redactedRows[c.Row] || p.onlyLater.finds(c)
}

// quote returns words of the earlier run's as the later may show them.
func (p *privacy) quote(text string) string {
	switch {
	case p.beganToRedact:
		return "its reason is redacted"
	case p.onlyLater != nil:
		return p.onlyLater(text)
	}
	return text
}
