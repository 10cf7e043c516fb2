package task

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/jostle/jostle/engine/internal/mask"
)

// Redacted is shown for a name that redact keeps out of the reports.
const Redacted = "(redacted)"

// Name is a text from the rows or the answers by which totals count, such as a label.
type Name struct {
	// Key tells it from the others, and Text is what a report shows.
	Key, Text string
	// Open says that redact leaves it, as it does the data's own labels.
	Open bool
}

// Renamer returns, by their old keys, the names that change. Two that get one key are added up.
type Renamer func([]Name) map[string]Name

// Named is implemented by Totals that hold names.
type Named interface{ Rename(Renamer) }

// Privacy is what a suite keeps out of its reports.
type Privacy struct {
	Mask   func(string) string
	Redact bool
}

// Conceal is the Renamer for the end of a run. A name that may not be shown gets an alias as its key,
// so it is still counted apart and no metric changes.
func (p Privacy) Conceal(names []Name) map[string]Name {
	changed := map[string]Name{}
	for _, name := range names {
		if p.Redact && !name.Open {
			changed[name.Key] = Name{Key: Alias(name.Key), Text: Redacted}
		} else if masked := p.Mask(name.Text); masked != name.Text {
			changed[name.Key] = Name{Key: Alias(name.Key), Text: masked}
		}
	}
	return changed
}

// ConcealEcho returns the name under which an item's answer is counted. One that repeats the item's personal
// data in a form that the mask does not know is concealed at once, since only the item tells what that is.
func (c *Config) ConcealEcho(item *Item, key, text string) Name {
	if c.Mask != nil {
		forms := mask.Forms{Mask: c.Mask}
		item.AddInputs(&forms)
		if masked := forms.Masker()(text); masked != text && masked != c.Mask(text) {
			return Name{Key: Alias(key), Text: masked}
		}
	}
	return Name{Key: key, Text: text}
}

// Reunite is the Renamer for when totals have been added up: an answer that one item or shard concealed
// may be among the labels of another.
func Reunite(names []Name) map[string]Name {
	changed := map[string]Name{}
	for _, name := range names {
		if alias := Alias(name.Key); alias != name.Key {
			changed[alias] = name
		}
	}
	return changed
}

// aliasLead makes an alias sort last.
const aliasLead = "\U0010FFFF"

// Alias returns a key that stands for another without spelling it. An alias stands for itself. Shards store it.
func Alias(key string) string {
	if strings.HasPrefix(key, aliasLead) {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s%x", aliasLead, sum[:12])
}
