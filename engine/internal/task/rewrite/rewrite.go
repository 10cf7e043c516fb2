// Package rewrite has the perturbations that ask a helper model for a whole new text.
package rewrite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/engine/internal/digest"
	"github.com/jostle/jostle/engine/internal/predict"
	"github.com/jostle/jostle/engine/internal/task/internal/contrast"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// A reply whose length is this many times the text's, or a part that small, is taken for something other
// than a rewrite. The slack lets a short text grow.
const (
	maxGrowth   = 3
	lengthSlack = 20
)

// All returns the perturbations.
func All() []sdk.Perturbation { return []sdk.Perturbation{paraphrase(), backTranslate()} }

// Illustration is what a model might make of a perturbation's example, or "" for one that asks no model.
func Illustration(p sdk.Perturbation) string {
	return map[string]string{
		paraphraseDoc:    "Why has my order of 3 lamps not come yet?",
		backTranslateDoc: "Why have the 3 lamps that I ordered not arrived?",
	}[p.Doc]
}

const example = "Why haven't my 3 lamps arrived?"

func modelParam() sdk.Param {
	return sdk.Param{Name: "model", Kind: sdk.String, Required: true, Doc: "The NAME of the helper in [models.NAME] that writes the text."}
}

// CheckModels refuses a test that names a helper which the suite lacks, or which writes no text.
func CheckModels(s *suite.Suite) error {
	for _, t := range s.Tests {
		for _, step := range t.Steps {
			if t.Skip != "" || Illustration(step.Perturbation) == "" {
				continue
			}
			if err := checkModels(step.Params, s.Helpers); err != nil {
				return fmt.Errorf("%s: %s: %w", t.Place, step.Perturbation.Name, err)
			}
		}
	}
	return nil
}

func checkModels(params sdk.Params, helpers map[string]*suite.Model) error {
	for _, key := range []string{"model", "back_model"} {
		switch name, given := params[key].(string); {
		case !given:
		case name == predict.Embedder:
			return fmt.Errorf("%s is the embedder, which writes no text; name another helper", key)
		case helpers[name] == nil:
			return fmt.Errorf("%s is %q, and the suite has no [models.%s]", key, name, name)
		}
	}
	_, translates := params["via"]
	if translates && params["back_model"] == nil && helpers[params.String("model")].Prompt != nil {
		return errors.New("a model with a prompt of its own translates one way, so name the helper for the other in back_model")
	}
	return nil
}

// leg is one call of a helper on the way to a rewrite.
type leg struct {
	model string
	// instruct words the request, for a helper that has no prompt of its own, in one of several ways.
	instruct func(way int, text string) string
}

// draft is a text on its way through the legs.
type draft struct {
	// index is that of the input, or spare.
	index, way int
	text       string
	// unknown says that a dry run has put a stand-in in its place.
	unknown bool
}

// spare is the index of a draft that a dry run only counts.
const spare = -1

// spares has every way for each text that is wanted more than once, since the engine draws again when two
// ways give the same rewrite.
func spares(drafts []draft, ways int) (all []draft) {
	wanted := map[string]int{}
	for _, d := range drafts {
		wanted[d.text]++
		for way := 0; wanted[d.text] == 2 && way < ways; way++ {
			all = append(all, draft{index: spare, way: way, text: d.text})
		}
	}
	return all
}

// by makes a perturber that takes each text through the legs, a batch at a time. The seed picks one of the ways.
func by(ways int, legs ...leg) sdk.Perturber {
	return func(ctx context.Context, in []sdk.Input, out []sdk.Proposal) (err error) {
		var drafts []draft
		for i := range in {
			if strings.TrimSpace(in[i].Text) != "" {
				random := in[i].Rand()
				drafts = append(drafts, draft{index: i, way: random.IntN(ways), text: in[i].Text})
			}
		}
		if predict.IsDryRun(ctx) {
			drafts = append(drafts, spares(drafts, ways)...)
		}
		for _, l := range legs {
			if drafts, err = l.take(ctx, drafts, out); err != nil {
				return err
			}
		}
		for _, d := range slices.DeleteFunc(drafts, func(d draft) bool { return d.index == spare }) {
			switch original := in[d.index].Text; {
			case d.unknown:
				// An insertion, which a protected span does not stop.
				out[d.index].Replace(len(original), len(original), " "+d.text)
			case faithful(original, d.text):
				out[d.index].Rewrite(&in[d.index], strings.Replace(original, strings.TrimSpace(original), d.text, 1))
			}
		}
		return nil
	}
}

// take returns the drafts that the helper has rewritten whole. One that broke has its error in out.
func (l leg) take(ctx context.Context, drafts []draft, out []sdk.Proposal) (next []draft, err error) {
	helper, err := predict.HelperNamed(ctx, l.model)
	if err != nil {
		return nil, err
	}
	requests := make([]string, len(drafts))
	for i, d := range drafts {
		if requests[i] = d.text; !helper.Prompted() {
			requests[i] = l.instruct(d.way, d.text)
		}
	}
	answers, err := helper.Ask(ctx, requests)
	for i, a := range answers {
		d := drafts[i]
		text, isText := a.Output.(string)
		switch {
		case errors.Is(a.Err, predict.ErrNotAsked):
			next = append(next, draft{d.index, d.way, fmt.Sprintf("%x", digest.Text(0, requests[i])), true})
		case d.index == spare && (a.Err != nil || !isText):
		case a.Err != nil:
			out[d.index].Err = fmt.Errorf("[models.%s]: %w", l.model, a.Err)
		case !isText:
			out[d.index].Err = fmt.Errorf("the output of [models.%s] is not a text", l.model)
		case a.Meta["finish_reason"] != "length" && a.Meta["refusal"] == nil:
			if d.text = unwrap(text, d.text); d.text != "" {
				next = append(next, d)
			}
		}
	}
	return next, err
}

// unwrap takes off what a chat model puts round its text: reasoning, a line that announces it, and quotes.
func unwrap(reply, given string) string {
	text, _ := record.FinalAnswer(reply)
	text, given = strings.TrimSpace(text), strings.TrimSpace(given)
	if first, rest, found := strings.Cut(text, "\n"); found && strings.HasSuffix(strings.TrimSpace(first), ":") && !strings.Contains(given, "\n") {
		text = strings.TrimSpace(rest)
	}
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		inside, opens := strings.CutPrefix(text, quotes[0])
		inside, closes := strings.CutSuffix(inside, quotes[1])
		if opens && closes && !strings.HasPrefix(given, quotes[0]) && !strings.Contains(inside, quotes[1]) {
			return inside
		}
	}
	return text
}

const questionMarks = "?？؟"

var requestWords = []string{"tell", "name", "explain", "describe", "give", "list", "show", "say", "state", "please", "know", "wonder", "wondering"}

// asks reports whether a text is a question, or a request in its place.
func asks(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ContainsAny(text, questionMarks) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(requestWords, word) })
}

// faithful leaves protected and labelled spans to the engine, which drops any site that touches one.
func faithful(original, rewrite string) bool {
	before, after := utf8.RuneCountInString(original), utf8.RuneCountInString(rewrite)
	if after > maxGrowth*before+lengthSlack || before > maxGrowth*after {
		return false
	}
	// A helper that is given a question often answers it.
	if strings.ContainsAny(original, questionMarks) && !asks(rewrite) {
		return false
	}
	a, _ := contrast.Read(original)
	b, _ := contrast.Read(rewrite)
	return !contrast.Loses(a, b)
}
