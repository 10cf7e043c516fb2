package speech

import (
	"maps"
	"slices"

	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/task/text"
	"github.com/jostle/jostle/engine/report"
)

type totals struct {
	scorer                   *scorer
	All                      counts
	ServerFailed, ToolFailed int
	Statistical, Grammar     outcomes
	Speakers                 byName[counts]
	Slots                    byName[report.WordCounts]
	Intents                  intentPairs
	// An empty answer is right where no word, or no slot, is expected. These count the recorded outputs
	// of such rows that could not be read.
	UnreadSilent, UnreadSlotless int `json:",omitempty"`
}

func (s *scorer) NewTotals(func(string) bool) task.Totals { return &totals{scorer: s} }

// Add scores a row that got no answer as if the answer were empty, so that failures never flatter.
func (t *totals) Add(item *task.Item) {
	expected, r := t.scorer.view(item)
	row := counts{Rows: 1}
	switch failureOf(item.Answer.Err) {
	case serverFailure:
		t.ServerFailed++
	case toolFailure:
		t.ToolFailed++
	}
	if t.scorer.scoresWords {
		row.Words = r.alignment.compare(expected.reference, r.transcript, nil)
		row.CharacterErrors, row.Characters = compareCharacters(expected.reference, r.transcript)
		row.Transcripts, row.OracleErrors = outcome(row.Words.Errors() == 0), row.Words.Errors()
		if item.Recorded && r.unheard && row.Words.Errors() == 0 {
			row.Transcripts = outcome(false)
			t.UnreadSilent++
		}
		for _, other := range r.otherTranscripts {
			row.TranscriptLists, row.OracleErrors = 1, min(row.OracleErrors, compareWords(expected.reference, other).Errors())
		}
	}
	if expected.meaning != nil {
		t.addMeaning(&row, item, expected.meaning, r, t.scorer.grade(item, expected, r))
	}
	t.All.add(&row)
	if speaker := speakerOf(item); speaker != "" {
		t.Speakers.at(speaker).add(&row)
	}
}

func (t *totals) addMeaning(row *counts, item *task.Item, expected *meaning, r *reading, g *grade) {
	row.Meanings, row.Slots, row.MeaningLists = outcome(g.right()), countSlots(g.outcomes...), min(1, len(r.meanings)-1)
	if unread := item.Recorded && item.Answer.Err != nil; unread && t.scorer.scoresSlots && len(g.outcomes) == 0 {
		t.UnreadSlotless++
	}
	for _, o := range g.outcomes {
		addCounts(t.Slots.at(o.Name), new(countSlots(o)))
	}
	switch g.origin {
	case originStatistical:
		t.Statistical.add(row.Meanings)
	case originGrammar:
		t.Grammar.add(row.Meanings)
	}
	if expected.intent.Key != "" {
		row.Intents, row.TopIntents = outcome(g.intentRight), outcome(r.meanings[0].intent.Key == expected.intent.Key).Passed
		found := g.intent
		if found.Key != expected.intent.Key {
			name := t.scorer.config.ConcealEcho(item, found.Key, found.Shown)
			found.Key, found.Shown = name.Key, name.Text
		}
		t.Intents.add(expected.intent, found)
	}
}

func (t *totals) Merge(from task.Totals) {
	other := from.(*totals)
	t.All.add(&other.All)
	t.ServerFailed += other.ServerFailed
	t.ToolFailed += other.ToolFailed
	t.UnreadSilent += other.UnreadSilent
	t.UnreadSlotless += other.UnreadSlotless
	t.Statistical.add(other.Statistical)
	t.Grammar.add(other.Grammar)
	t.Speakers.merge(&other.Speakers, (*counts).add)
	t.Slots.merge(&other.Slots, addCounts)
	t.Intents.merge(&other.Intents)
}

func (t *totals) Rename(rename task.Renamer) {
	t.Speakers.rename(rename, func(*counts) bool { return false }, (*counts).add)
	t.Slots.rename(rename, func(c *report.WordCounts) bool { return c.Hits+c.Substitutions+c.Deletions > 0 }, addCounts)
	t.Intents.rename(rename)
}

func (t *totals) Metrics() report.Metrics {
	metrics := t.All.metrics()
	if scores := t.Intents.table().scores(); len(scores) > 0 {
		sum := 0.0
		for _, score := range scores {
			sum += score.F1
		}
		metrics["intent_f1"] = sum / float64(len(scores))
	}
	for _, o := range t.overlooked() {
		o.Undefine(metrics)
	}
	return metrics
}

// overlooked has the metrics that count what was added in error, which an unread output hides.
func (t *totals) overlooked() [2]text.Overlooked {
	return [...]text.Overlooked{
		{
			LeftOut: t.UnreadSilent, Rows: t.All.Transcripts.Count,
			Lacking: "expected word and no transcript that can be read", Metrics: []string{"wer", "cer", "insertions", "oracle_wer"},
		},
		{
			LeftOut: t.UnreadSlotless, Rows: t.All.Meanings.Count, MayAbstain: true,
			Lacking: "expected slot and no output that can be read", Metrics: []string{"slot_f1", "slot_error_rate"},
		},
	}
}

func (t *totals) Details() *report.Details {
	all := &t.All
	speech := &report.SpeechDetails{Transactions: report.Transactions{
		Tally:        outcomes{all.Rows, all.Rows - t.ServerFailed - t.ToolFailed}.tally(),
		ServerFailed: t.ServerFailed, ToolFailed: t.ToolFailed,
	}}
	if all.Transcripts.Count > 0 {
		speech.Transcriptions = &report.Transcriptions{Tally: all.Transcripts.tally(), WordErrorRate: all.Words.ErrorRate(), WordCounts: all.Words}
	}
	if all.Meanings.Count > 0 {
		speech.NLU, speech.Intents = new(all.Meanings.tally()), new(all.Intents.tally())
		speech.NLUStats, speech.NLUGrammar = new(t.Statistical.tally()), new(t.Grammar.tally())
		speech.Slots = &report.SlotTotals{Tally: scoreSlot("", all.Slots).Tally, Slots: []report.SlotScore{}}
		for _, name := range slices.Sorted(maps.Keys(t.Slots.Totals)) {
			speech.Slots.Slots = append(speech.Slots.Slots, scoreSlot(t.Slots.shown(name), *t.Slots.Totals[name]))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Speakers.Totals)) {
		speaker := t.Speakers.Totals[key]
		speech.Speakers = append(speech.Speakers, report.Speaker{Name: t.Speakers.shown(key), Rows: speaker.Rows, Metrics: speaker.metrics()})
	}
	intents := t.Intents.table()
	return &report.Details{Speech: speech, Labels: intents.scores(), Confusion: intents.confusion()}
}

func (t *totals) Warnings(general []string) []string {
	if words := t.All.Words; words.Deletions > 0 && words.Hits+words.Substitutions+words.Insertions == 0 {
		general = []string{"every transcript is empty; check that the recogniser gets the audio"}
	}
	for _, o := range t.overlooked() {
		general = o.Warn(general)
	}
	return general
}

func (t *totals) Check() error { return t.Intents.table().mismatch() }
