package html

import (
	"maps"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

func speechTotals(s *report.SpeechDetails, ls *links) table {
	t := table{Title: "Speech totals", Header: []string{"", "wrong", "error rate"}}
	add := func(name string, tally *report.Tally, wrong ...facet) {
		if tally == nil || tally.Count == 0 {
			return
		}
		failed := plain(show.Count(tally.Failed))
		if len(wrong) > 0 {
			failed = counted(ls, tally.Failed, inRows(), wrong[0])
		}
		failed.Text += " of " + show.Count(tally.Count)
		t.add(plain(name), failed, plain(show.Percent(tally.ErrorRate)))
	}
	add("transactions", &s.Transactions.Tally, withVerdict(report.Error))
	if s.Transcriptions != nil {
		add("transcriptions", &s.Transcriptions.Tally, wrongIn("transcript"))
	}
	add("intents", s.Intents, wrongIn("intent"))
	if s.Slots != nil {
		add("slot mentions", &s.Slots.Tally)
	}
	add("intent and slots", s.NLU, wrongIn("nlu"))
	add("of those, statistical", s.NLUStats, wrongIn("statistical nlu"))
	add("of those, by grammar", s.NLUGrammar, wrongIn("grammar nlu"))
	return t
}

func slotTable(totals *report.SlotTotals, ls *links) table {
	t := table{
		Title: "By slot", Header: []string{"slot", "mentions", "wrong", "missed", "spurious", "f1"},
		Note: "These count mentions. Each opens the rows that have them.",
	}
	if totals == nil {
		return t
	}
	for _, s := range firstOf(&t, totals.Slots) {
		with := func(count int, op string) *link { return mentions(ls, count, inRows(), withSlot(s.Name, op)) }
		t.add(plain(show.Name(s.Name)), plain(show.Count(s.Count)),
			with(s.Substitutions, report.OpSubstitution), with(s.Deletions, report.OpDeletion), with(s.Insertions, report.OpInsertion), score(s.F1))
	}
	return t
}

func speakerTable(r *report.Report, ls *links) table {
	speakers, all := r.Details.Speech.Speakers, report.Metrics{}
	for _, s := range speakers {
		maps.Copy(all, s.Metrics)
	}
	names, header := metricColumns(all)
	t := table{Title: "By speaker", Header: append([]string{"speaker", "rows"}, header...)}
	for _, s := range firstOf(&t, speakers) {
		t.add(append([]*link{plain(show.Name(s.Name)), counted(ls, s.Rows, inRows(), bySpeaker(s.Name))}, metricCells(r, s.Metrics, names)...)...)
	}
	return t
}

// mentions is counted for things of which a row may have several.
func mentions(ls *links, count int, facets ...facet) *link {
	if count == 0 {
		return plain("0")
	}
	return named(ls, show.Count(count), facets...)
}
