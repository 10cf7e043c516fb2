package lists

import (
	"slices"

	"github.com/jostle/jostle/engine/internal/arrange"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

const distractorName = "add_distractor"

// NeedsOthers reports whether a perturbation takes passages from other rows.
func NeedsOthers(p sdk.Perturbation, params sdk.Params) bool {
	return p.List != "" && p.Name == distractorName && len(params.Strings("texts")) == 0
}

func addDistractor() perturbation {
	return perturbation{sdk.Perturbation{
		Name: distractorName, List: record.Passages, Doc: "Inserts a passage from another row.",
		Params: append(placeParams("inserted"), sdk.Param{Name: "texts", Kind: sdk.Strings, Doc: "Passages to choose from, in place of those of other rows."}),
	}, newDistractor}
}

func newDistractor(params sdk.Params, others Others) (Proposer, error) {
	count, place, err := placing(params)
	if err != nil {
		return nil, err
	}
	sample := &Sample{}
	for _, text := range params.Strings("texts") {
		sample.Add(record.Entry{Text: text})
	}
	if len(params.Strings("texts")) == 0 {
		sample, err = others()
	}
	return func(in *Input) (steps []arrange.Step) {
		present := slices.Concat(in.Own, in.Passages)
		for len(steps) < count {
			entry, found := sample.draw(in.Uint64(), present)
			if !found {
				break
			}
			entry = shapedLike(in.Own, entry)
			entry.From = in.Next + len(steps)
			to := place(len(in.Passages)+len(steps)+1, &in.Rand)
			steps, present = append(steps, arrange.Step{List: record.Passages, Kind: arrange.Insert, Entry: entry, To: to}), append(present, entry)
		}
		return steps
	}, err
}

// shapedLike makes an object of a bare text that is to stand among objects. It has their keys, so that a
// program can read it, and none of their values.
func shapedLike(own []record.Entry, entry record.Entry) record.Entry {
	if entry.Object != nil || len(own) == 0 || own[0].Object == nil {
		return entry
	}
	entry.Object = map[string]any{}
	for key, value := range own[0].WithText(entry.Text).Object {
		switch text, isText := value.(string); {
		case !isText:
			value = nil
		case text != entry.Text:
			value = ""
		}
		entry.Object[key] = value
	}
	return entry
}
